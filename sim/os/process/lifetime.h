/*
 * Starts and ends threads and processes. One may be ended at any moment, even inside its own system call, because
 * nothing of it is freed until that call has returned.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* ---- Threads ---- */

/* A thread with no cpu yet. Its ID is its process's, or comes from kernel_new_id. */
struct thread *thread_allocate(struct process *process, pid_t id);

/* A thread in `process` with a copy of the parent's registers and name. It has yet to be started. */
struct thread *thread_copy(const struct thread *parent, struct process *process, pid_t id);

/*
 * Lets the thread run, once its cpu is set up. In the profile it is inside the calls that `parent` is in, or in none if
 * that is null. Call it again for a thread that has been given another program.
 */
void thread_start(struct thread *thread, const struct thread *parent);

/* Before the process gets another program: ends its other threads, and gives this one the process's ID. */
void thread_leave_program(struct thread *thread);

/* Ends one thread of a process that has others. */
void thread_end(struct thread *thread);

/* For a run that is over, or a thread that never started. It wakes nobody and leaves guest memory alone. */
void thread_free(struct thread *thread);

/* ---- Processes ---- */

/* A process with an ID and nothing else. */
struct process *process_allocate(struct kernel *kernel);

/* Ends the process and all its threads. The system's process_ended is called later, between system calls. */
void process_finish(struct process *process, struct process_end end);

void process_free(struct process *process);

/* Between system calls: frees the threads that have ended, and tells the system of the processes that have. */
void lifetime_clean_up(struct kernel *kernel);
