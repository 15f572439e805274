/*
 * The processors that a guest is told of, and those that a thread may use. They are only reported: all threads take
 * turns on one simulated core.
 */
#pragma once

#include "sim/linux/abi/state.h"

static inline unsigned processor_count(const struct kernel *kernel)
{
    return kernel->options->cpus ? kernel->options->cpus : DEFAULT_CPUS;
}

cpu_set_t processors_all(const struct kernel *kernel);

cpu_set_t affinity_of(const struct thread *thread);

/* Leaves out processors that the machine lacks. If that is all of them, it gives -EINVAL and changes nothing. */
int affinity_set(struct thread *thread, const cpu_set_t *wanted);

/* The processor that the thread is said to run on. Threads are dealt out in turn over those that they may use. */
unsigned affinity_processor_of(const struct thread *thread);
