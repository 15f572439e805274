/* The entry point of clone, fork and vfork, and what a new thread gets from the one that made it. */
#pragma once

#include "sim/os/base/kernel.h"

struct clone_request {
    uint64_t flags; /* The host's CLONE_ values, without the signal. */
    int exit_signal;
    uint64_t stack; /* The child's stack pointer, or 0 for the parent's. */
    uint64_t thread_pointer;
    uint64_t parent_id_address, child_id_address;
    uint64_t descriptor_address; /* For CLONE_PIDFD. */
};

/*
 * Starts a copy of the thread in `process`, which is its own or a new one that is complete but for threads. It sees to
 * the registers, the signal mask and alternate stack, and the flags SETTLS, PARENT_SETTID, CHILD_SETTID and CLEARTID.
 */
struct thread *clone_thread(struct thread *parent, struct process *process, const struct clone_request *request);
