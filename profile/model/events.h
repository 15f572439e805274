/* A profile's events, and their values in the engine's counts. */
#pragma once

#include "cpu/guest/state/cpu.h"
#include "cpu/guest/state/events.h"
#include "cpu/guest/state/kernel_cost.h"
#include "profile/model/profile.h"

enum {
    EVENT_MAX_COUNT = EVENT_BASIC_COUNT + TIMING_EVENT_COUNT + KERNEL_EVENT_COUNT,
};

/* The event that tables show in a column: cycles, then instructions, then the other events in their own order. */
static inline size_t event_in_column(size_t column)
{
    static const size_t basic[EVENT_BASIC_COUNT] = { EVENT_CYCLES, EVENT_INSTRUCTIONS };
    return column < EVENT_BASIC_COUNT ? basic[column] : column;
}

/* Fills in a new profile's `events`: the basic ones, then those of timing, then the kernel's. */
void profile_name_events(struct profile *profile, bool has_timing_events, bool has_kernel);

/* Adds the engine's counts to a row of costs. `events` is null under fast timing. */
void profile_add_costs(uint64_t *row, struct cost cost, const struct timing_events *events, bool has_kernel);
/* Adds to a row of costs of a profile that has the kernel's events. The kernel's cycles also count as cycles. */
void profile_add_kernel_cost(const struct profile *profile, uint64_t *row, const struct kernel_cost *cost);
