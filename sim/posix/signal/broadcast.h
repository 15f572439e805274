/* Signals for more than one process. */
#pragma once

#include "sim/os/base/kernel.h"
#include "sim/posix/base/signal_state.h"

/*
 * As kill: to the process with this ID, to the sender's group (0), to all others (-1), or to the group whose ID is
 * negated. A guest's signals never reach the host's other processes.
 */
int signal_kill(struct thread *sender, pid_t id, const struct signal_info *info);

/* Signals each member of the group, with the kernel as the sender. */
void signal_send_to_group(struct kernel *kernel, pid_t group, int signal);

/* Sends SIGHUP and then SIGCONT. */
void signal_hang_up_group(struct kernel *kernel, pid_t group);

/*
 * Call it when a group may have become orphaned. If it has, no shell could continue its stopped members, so POSIX has
 * the group sent SIGHUP and SIGCONT.
 */
void signal_hang_up_if_orphaned(struct kernel *kernel, pid_t group);
