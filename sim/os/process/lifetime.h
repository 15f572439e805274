/*
 * The lives of threads, and the ends of processes. A thread or a process may be ended at any moment, even inside its
 * own system call, because nothing of it is freed until that call has returned.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* A thread with no cpu yet. Its ID is its process's, or comes from kernel_new_id. */
struct thread *thread_allocate(struct process *process, pid_t id);
/* Whether RLIMIT_NPROC and our own limit allow the process another thread or child. If not, a call gives EAGAIN. */
bool thread_has_room(const struct process *process);

/*
 * Lets the thread run, once its cpu is set up. It has the open calls of `parent`, or none if that is null. After an
 * execve, call it again.
 */
void thread_start(struct thread *thread, const struct thread *parent);
/* For execve, before the address space goes: ends the other threads, and gives this one the process's ID. */
void thread_leave_program(struct thread *thread);

/* The exit system call. The last thread takes its process with it. */
void thread_exit(struct thread *thread, int status);
/* Ends all its threads. When no call is under way, the scheduler hands it to children_bury. */
void process_finish(struct process *process, struct process_end end);

/* Frees the threads that have ended, and buries the processes. */
void threads_clear_away(struct kernel *kernel);
/* For a run that is over, or a thread that never started. It wakes nobody and leaves guest memory alone. */
void thread_free(struct thread *thread);
