/*
 * The clock of a run, which all its threads share. The engine and the code that it runs move it on. The call tracker
 * only reads it, to divide the time among calls.
 */
#pragma once

#include "cpu/guest/state/cpu.h"

#define CYCLE_NEVER UINT64_MAX

struct cycle_clock {
    /*
     * The instructions that have retired, and the cycles that the static schedule gives them. Deadlines are set on this
     * at every level of timing, since it is known as soon as a block ends.
     */
    struct cost now;
    uint64_t kernel_cycles; /* Spent by the operating system for the guest. */
    uint64_t idle_cycles;   /* Passed while no guest code ran. */
    /* Null, or an outside clock in nanoseconds, which the guest's counter registers then follow. */
    uint64_t (*counter_source)(void);
};

static inline void cycle_clock_advance(struct cycle_clock *clock, struct cost cost)
{
    clock->now = cost_add(clock->now, cost);
}

/* What the guest's counter registers count, on a core of `mhz` that has been busy for `busy_cycles`. */
static inline uint64_t cycle_clock_counter(const struct cycle_clock *clock, uint64_t busy_cycles, unsigned mhz)
{
    const unsigned nanoseconds_per_microsecond = 1000;

    if (clock->counter_source)
        return (uint128)clock->counter_source() * mhz / nanoseconds_per_microsecond;
    return busy_cycles + clock->idle_cycles;
}
