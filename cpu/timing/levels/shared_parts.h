/*
 * The parts of a core that remember what has run. Standard and detailed timing share them, so each finds the caches and
 * the predictor as the other has left them.
 */
#pragma once

#include "cpu/timing/front/predictor.h"
#include "cpu/timing/memory/data_tally.h"
#include "cpu/timing/memory/hierarchy.h"

/* The tables are members, and not allocations, so that compiled code reaches them from one register. */
struct shared_parts {
    struct hierarchy hierarchy;
    uint64_t mispredicts; /* Of all that has run, counted or not. */
    struct data_tally data;
    struct predictor predictor;
};

/* What a fetch or an access has counted, if it has lost so many cycles. */
static inline struct data_counts counts_of_outcome(struct memory_outcome outcome, uint64_t cycles)
{
    return (struct data_counts){ {
        [DATA_MISS_CYCLES] = cycles,
        [DATA_L1D_MISSES] = outcome.l1_misses,
        [DATA_L2_MISSES] = outcome.l2_misses,
        [DATA_PAGE_FAULTS] = outcome.page_faults,
    } };
}

/* Of what happens to a fetch, only a page fault is counted by data. */
static inline void shared_parts_tally_fetch(struct shared_parts *parts, uint64_t line, struct memory_outcome outcome)
{
    if (outcome.page_faults > 0)
        data_tally_add(&parts->data, line, &(struct data_counts){ { [DATA_PAGE_FAULTS] = outcome.page_faults } });
}
