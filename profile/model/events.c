/* The names of events, and the column that each of the engine's counts goes to. */
#include "profile/model/events.h"

/* The events of standard and detailed timing, in the order of a profile's columns. */
static const struct {
    enum timing_event event;
    const char *name;
} timing_columns[TIMING_EVENT_COUNT] = {
    { COUNT_L1I_MISSES, "l1i_misses" },
    { COUNT_L1D_MISSES, "l1d_misses" },
    { COUNT_L2_MISSES, "l2_misses" },
    { COUNT_MISPREDICTS, "mispredicts" },
    { CAUSE_ISSUE, "issue_cycles" },
    { CAUSE_DEPENDENCY, "dependency_cycles" },
    { CAUSE_MULTIPLY_DIVIDE, "mul_div_cycles" },
    { CAUSE_FETCH_MISS, "fetch_miss_cycles" },
    { CAUSE_DATA_MISS, "data_miss_cycles" },
    { CAUSE_MISPREDICT, "mispredict_cycles" },
    { COUNT_PAGE_FAULTS, "page_faults" },
};

/* Only a program with a kernel has page faults, which are the last of the columns. */
static size_t timing_column_count(bool has_kernel)
{
    return COUNT(timing_columns) - !has_kernel;
}

/* The kernel's events come last, so that every other event has the same column with them as without. */
static const char *const kernel_events[KERNEL_EVENT_COUNT] = {
    [KERNEL_CYCLES] = "kernel_cycles",
    [KERNEL_SYSCALLS] = "syscalls",
    [KERNEL_CONTEXT_SWITCHES] = "context_switches",
};

void profile_name_events(struct profile *profile, bool has_timing_events, bool has_kernel)
{
    *ARRAY_PUSH(&profile->events) = "instructions";
    *ARRAY_PUSH(&profile->events) = "cycles";
    for (size_t i = 0; has_timing_events && i < timing_column_count(has_kernel); i++)
        *ARRAY_PUSH(&profile->events) = timing_columns[i].name;
    for (size_t i = 0; has_kernel && i < COUNT(kernel_events); i++)
        *ARRAY_PUSH(&profile->events) = kernel_events[i];
}

void profile_add_costs(uint64_t *row, struct cost cost, const struct timing_events *events, bool has_kernel)
{
    row[EVENT_INSTRUCTIONS] += cost.instructions;
    /* With events, the cycles are the sum of their causes, and `cost.cycles` is not used. */
    if (!events) {
        row[EVENT_CYCLES] += cost.cycles;
    } else {
        row[EVENT_CYCLES] += timing_events_cycles(events);
        for (size_t i = 0; i < timing_column_count(has_kernel); i++)
            row[EVENT_BASIC_COUNT + i] += events->counts[timing_columns[i].event];
    }
}

void profile_add_kernel_cost(const struct profile *profile, uint64_t *row, const struct kernel_cost *cost)
{
    size_t first = profile->events.count - KERNEL_EVENT_COUNT;

    row[EVENT_CYCLES] += cost->counts[KERNEL_CYCLES];
    for (size_t event = 0; event < KERNEL_EVENT_COUNT; event++)
        row[first + event] += cost->counts[event];
}
