/* What a sweep found, as a table, CSV, JSON and a plot. */
#pragma once

#include "profile/diff/compare.h"
#include "profile/text/terminal.h"
#include "sim/sweep/plan.h"

/* At least one point must be done. The first of those is the baseline. */
struct sweep_results {
    const struct sweep *sweep;
    size_t first, best, worst;
    struct profile *profiles[SIDE_COUNT];
    struct comparison comparison; /* Of the worst point with the best. */
    row_list gains;               /* Its functions that gain most. */
    struct terminal terminal;
};

bool sweep_results_init(struct sweep_results *results, const struct sweep *sweep, struct error *err);
void sweep_results_free(struct sweep_results *results);

static inline uint64_t sweep_cycles(const struct sweep *sweep, size_t point)
{
    return sweep->points.items[point].total.values[EVENT_CYCLES];
}

/* Each takes a struct sweep_results, as a file_writer does. */
void sweep_write_text(const void *content, FILE *out);
void sweep_write_csv(const void *content, FILE *out);
void sweep_write_json(const void *content, FILE *out);
void sweep_write_svg(const void *content, FILE *out);
