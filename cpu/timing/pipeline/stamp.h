/*
 * A *stamp* is a time at which something will be ready, together with the cause that is to blame if an instruction has
 * to wait until then. The cycle lies above the cause, so the later of two stamps is simply their maximum, and it brings
 * its cause with it.
 */
#pragma once

#include "cpu/guest/state/events.h"

typedef uint64_t stamp;

enum {
    STAMP_CAUSE_BITS = 3,
    STAMP_CYCLE = 1 << STAMP_CAUSE_BITS, /* Add this to make a stamp one cycle later. */
};

_Static_assert((int)CAUSE_COUNT <= STAMP_CYCLE, "every cause fits below the cycle");
_Static_assert(CAUSE_ISSUE == 0, "any other cause wins a tie, and a cause can be added to a stamp that has none");

static inline stamp stamp_at(uint64_t cycle, enum timing_event cause)
{
    return cycle << STAMP_CAUSE_BITS | cause;
}

static inline uint64_t stamp_cycle(stamp time)
{
    return time >> STAMP_CAUSE_BITS;
}

static inline enum timing_event stamp_cause(stamp time)
{
    return time & (STAMP_CYCLE - 1);
}

/* The first of the earliest among some stamps, such as those of the copies of a unit. */
static inline stamp *earliest_of(stamp *times, unsigned count)
{
    stamp *earliest = times;

    for (stamp *time = times + 1; time < times + count; time++)
        earliest = *time < *earliest ? time : earliest;
    return earliest;
}
