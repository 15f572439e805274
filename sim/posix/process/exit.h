/* How many threads there may be, how one exits, and what a process gives up when it has ended. */
#pragma once

#include "sim/os/base/kernel.h"

/* Whether RLIMIT_NPROC and our own limit allow the process another thread or child. If not, a call gives EAGAIN. */
bool thread_has_room(const struct process *process);

/* The last thread takes its process with it. */
void thread_exit(struct thread *thread, int status);

/* Lets go of all that a zombie does not need: memory, descriptors, directory and signal actions. */
void process_release(struct process *process);
