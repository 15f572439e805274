/* Process groups and sessions. */
#pragma once

#include "sim/os/base/kernel.h"

/* Any process in the group, or null if it has none. */
struct process *groups_find_member(const struct kernel *kernel, pid_t group);

/* Whether no member has a parent that could act as its shell: one in the same session, but in another group. */
bool groups_is_orphaned(const struct kernel *kernel, pid_t group);

/* As setpgid. `process` is null if the ID named none. A group of 0 is the process's own ID. */
int groups_move(struct process *caller, struct process *process, pid_t group);

/* As setsid. */
pid_t groups_start_session(struct process *process);
