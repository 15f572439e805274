/* What a sweep found. formats.h and plot.h write it out. */
#pragma once

#include "profile/diff/compare.h"
#include "profile/text/terminal.h"
#include "sim/sweep/plan.h"

/* At least one point must be done. The first of those is the baseline. */
struct sweep_results {
    const struct sweep *sweep;
    size_t first, best, worst;            /* Points: the baseline, and those with the fewest and the most cycles. */
    struct profile *profiles[SIDE_COUNT]; /* OLD is the worst point's, and NEW the best point's. */
    struct comparison comparison;         /* Of the worst point with the best. */
    row_list gains;                       /* The comparison's rows for the functions that gain most. */
    struct terminal terminal;
};

bool sweep_results_init(struct sweep_results *results, const struct sweep *sweep, struct error *err);
void sweep_results_free(struct sweep_results *results);

static inline uint64_t sweep_cycles(const struct sweep *sweep, size_t point)
{
    return sweep->points.items[point].total.values[EVENT_CYCLES];
}
