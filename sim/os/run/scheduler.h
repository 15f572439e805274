/* The loop of a run: chooses a thread, runs its code, and hands whatever stopped it to the system. */
#pragma once

#include "sim/os/base/kernel.h"

enum step_outcome {
    SCHEDULER_GOES_ON,
    SCHEDULER_ALL_ENDED,
    SCHEDULER_DEADLOCK, /* Some threads are left, and nothing can wake them. */
    SCHEDULER_STOP_ADDRESS,
};

/*
 * Does a short piece of the run: some guest code and what it asks for, or a wait that a host signal cuts short. Guest
 * code stops at the first point of preemption once the engine's clock has reached the deadline.
 */
enum step_outcome scheduler_step(struct kernel *kernel, uint64_t deadline);
