/* The levels of timing, and what all but the first count for each instruction and call: cycles by cause, and misses. */
#pragma once

#include <stdint.h>

/* docs/timing.md describes each. A later level models all that an earlier one does, so they may be compared. */
enum timing_level {
    LEVEL_FAST,
    LEVEL_STANDARD,
    LEVEL_DETAILED,
};

enum timing_event {
    /*
     * Causes of cycles. Every cycle has exactly one, so they add up to the total. When two causes hold an instruction
     * up until the same cycle, the higher number is blamed.
     */
    CAUSE_ISSUE,
    CAUSE_DEPENDENCY,
    CAUSE_MULTIPLY_DIVIDE,
    CAUSE_FETCH_MISS,
    CAUSE_DATA_MISS,
    CAUSE_MISPREDICT,
    CAUSE_COUNT,

    /* Counts of things that happened, which are not cycles. */
    COUNT_L1I_MISSES = CAUSE_COUNT,
    COUNT_L1D_MISSES,
    COUNT_L2_MISSES,
    COUNT_MISPREDICTS,
    COUNT_PAGE_FAULTS, /* Their cycles are the kernel's, and have none of the causes. */
    TIMING_EVENT_COUNT,
};

struct timing_events {
    uint64_t counts[TIMING_EVENT_COUNT];
};

static inline void timing_events_add(struct timing_events *sum, const struct timing_events *more)
{
#pragma GCC unroll 16
    for (unsigned event = 0; event < TIMING_EVENT_COUNT; event++)
        sum->counts[event] += more->counts[event];
}

/* Adds cycles of the static schedule. Those that wait for no operand, multiply or divide count as issue. */
static inline void timing_events_add_schedule(struct timing_events *events, uint64_t cycles, uint64_t dependency_cycles,
                                              uint64_t mul_div_cycles)
{
    events->counts[CAUSE_ISSUE] += cycles - dependency_cycles - mul_div_cycles;
    events->counts[CAUSE_DEPENDENCY] += dependency_cycles;
    events->counts[CAUSE_MULTIPLY_DIVIDE] += mul_div_cycles;
}

static inline uint64_t timing_events_cycles(const struct timing_events *events)
{
    uint64_t cycles = 0;

#pragma GCC unroll 16
    for (unsigned cause = 0; cause < CAUSE_COUNT; cause++)
        cycles += events->counts[cause];
    return cycles;
}
