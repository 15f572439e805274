/*
 * Makes a child process or another thread. A system calls fork_process if it wants a process, then fork_copy_thread,
 * then sets the child's registers as its ABI says, and then calls fork_start_thread.
 */
#pragma once

#include "sim/posix/signal/actions.h"

/* A zeroed one with an exit_signal of SIGCHLD asks for what fork does. */
struct fork_request {
    int exit_signal;
    bool shares_memory, shares_descriptors;
    bool shares_context; /* The current directory and the umask. */
    enum action_inheritance actions;
    bool is_sibling;   /* The child's parent is the caller's parent, as for CLONE_PARENT. */
    bool holds_parent; /* The caller waits until the child ends or runs another program, as for vfork. */
};

/* A child that is complete but for threads. Null if there is no room, which is EAGAIN to the guest. */
struct process *fork_process(struct thread *thread, const struct fork_request *request);

/* A copy of the thread, in its own process or in a new one. `stack` is its stack pointer, or 0 for the parent's. */
struct thread *fork_copy_thread(const struct thread *parent, struct process *process, uint64_t stack);

void fork_start_thread(const struct thread *parent, struct thread *child);

/* Gives the child's ID, but parks while the child holds its parent. It keeps the ID in parent->call.progress. */
int fork_await_child(struct thread *parent, pid_t id);

/* Gives the process a directory and a umask of its own, if it shares them. */
void fork_unshare_context(struct process *process);
