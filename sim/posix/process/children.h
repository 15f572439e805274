/* What parents and their child processes do to each other. */
#pragma once

#include "sim/posix/base/signal_state.h"

/* The process has been stopped by the signal, or continued if that is SIGCONT. */
void children_note_job_change(struct process *process, int signal);

/* The process has ended, and its threads are gone. It stays a zombie until process_free. */
void children_make_zombie(struct process *process);
/* Takes a process that is being freed out of its family. */
void children_forget(struct process *process);

/* Its use of the processor, with that of the children that it has waited for. */
struct processor_use children_total_use(const struct process *process);
/* What SIGCHLD or waitid says of the child: its end, or else its last change. */
struct signal_info children_describe(const struct process *child);
/* Lets the parent go on, if it waits in vfork. */
void children_release_parent(struct process *process);
