/* Process groups and sessions. */
#pragma once

#include "sim/os/base/kernel.h"

/* Any one, or null. */
struct process *groups_find_member(const struct kernel *kernel, pid_t group);
/* Whether no member has a parent that could act as its shell: one in the same session, but in another group. */
bool groups_is_orphaned(const struct kernel *kernel, pid_t group);

/* From the kernel. The second sends SIGHUP and then SIGCONT. */
void groups_signal(struct kernel *kernel, pid_t group, int signal);
void groups_hang_up(struct kernel *kernel, pid_t group);
/* For a group that has lost a tie to its session. If that was the last, nobody could continue its stopped members. */
void groups_hang_up_if_stranded(struct kernel *kernel, pid_t group);
