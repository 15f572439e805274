/* The events that a guest can ask to have counted, by each family's numbers, as sums of the engine's counts. */
#pragma once

#include "cpu/guest/state/pmu.h"
#include "sim/posix/path/virtual_files.h"

/* A set of enum pmu_count. */
typedef uint32_t count_set;

#define COUNT_BIT(name) ((count_set)1 << PMU_##name)
#define ALL_CYCLES (COUNT_BIT(USER_CYCLES) | COUNT_BIT(KERNEL_CYCLES))

/* What the core must have for an event to exist. */
enum core_part {
    PART_ANY,
    PART_KERNEL, /* Page faults, which every core has, but not under fast timing. */
    PART_PREDICTOR,
    PART_ITLB,
    PART_DTLB,
    PART_L1I,
    PART_L1D,
    PART_L2,
    PART_L3,
};

struct event_kind {
    struct virtual_file file; /* Its name, and what the file of that name in sysfs holds. */
    uint64_t number;
    count_set counts;
    enum core_part part;
    bool is_clock; /* It counts the thread's processor time, in nanoseconds. */
};

struct event_table {
    const struct event_kind *rows;
    size_t count;
};

enum {
    PERF_TYPE_OF_ARM_PMU = 8, /* Linux numbers a PMU as it registers it, from PERF_TYPE_MAX up. */
};

bool events_are_powers(const struct thread *thread);
/* The events that the thread's kind of processor has raw numbers for. */
struct event_table events_raw(const struct thread *thread);

/* By the `type` and `config` of a perf_event_attr. Null if sim has no such event on any core. */
const struct event_kind *event_find(const struct thread *thread, uint32_t type, uint64_t config);

/* Null if the run models the event, or else what would make it do so. */
const char *event_remedy(const struct thread *thread, const struct event_kind *kind);

/*
 * As event_find, but null also if the run does not model the event, with a warning that ends in `outcome`. It has the
 * engine count what the event needs.
 */
const struct event_kind *event_start(struct thread *thread, uint32_t type, uint64_t config, const char *outcome);

/* The part of a set that is counted in user mode, in the kernel, in both or in neither. */
count_set counts_in_modes(count_set set, bool in_user, bool in_kernel);
/* How far the sum of a set's counts has moved. */
uint64_t counts_between(count_set set, const struct pmu_counts *before, const struct pmu_counts *after);
