/*
 * The counter registers, as on a board whose kernel has switched user access on. There is one set, for the one core, so
 * they count all threads. A register that perf_event_open has given to a thread shows that thread its event instead.
 */
#pragma once

#include "sim/linux/perf/events.h"

/* For CPU_EVENT_PMU_ACCESS. */
void pmu_perform_access(struct thread *thread, struct pmu_access access);

/* A `register_index` that none of the thread's events has, or 0. */
unsigned pmu_free_index(const struct thread *thread, count_set counts);
