/* A profile's events, and their values in the engine's counts. */
#pragma once

#include "cpu/guest/cpu.h"
#include "cpu/guest/events.h"
#include "cpu/guest/kernel_cost.h"
#include "profile/model/profile.h"

enum {
    EVENT_MAX_COUNT = EVENT_BASIC_COUNT + TIMING_EVENT_COUNT + KERNEL_EVENT_COUNT,
};

/* Tables show the cycles before the instructions, and then the other events in their own order. */
static inline size_t event_in_column(size_t column)
{
    return column < EVENT_BASIC_COUNT ? EVENT_CYCLES - column : column;
}

void profile_name_events(struct profile *profile, bool is_detailed, bool has_kernel);

/* Adds to a row of the profile's. `events` is null under fast timing. */
void profile_add_costs(uint64_t *row, struct cost cost, const struct timing_events *events);
/* Adds to a row of a profile that has the kernel's events. Its cycles also count as cycles. */
void profile_add_kernel_cost(const struct profile *profile, uint64_t *row, const struct kernel_cost *cost);
