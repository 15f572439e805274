/*
 * What ties a thread to the process that traces it. Signals and wait treat such a thread differently; the stops and the
 * requests are each system's own.
 */
#pragma once

#include "sim/os/base/kernel.h"
#include "sim/posix/base/signal_state.h"

/* It belongs to the tracer, and outlives its thread until the tracer has waited for the end. */
struct tracee {
    struct process *tracer;
    struct list_link link; /* Among the tracer's tracees. */
    struct thread *thread; /* Null once it has ended. */
    pid_t id;

    /* What the tracer has yet to wait for, or nothing if its code is 0. */
    struct signal_info change;
    pid_t group_id;           /* At the time of the change. */
    struct processor_use use; /* At the time of the change. */

    /* The signal that has stopped the thread's process, or SIGCONT, until the thread has told the tracer. */
    int job_change;
    int exit_status; /* Of a thread that ends before its process does. */
};
