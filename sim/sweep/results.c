/* Finds the best and the worst point of a sweep, and the functions that gain most between them. */
#include "sim/sweep/results.h"

#include "profile/store/store.h"

enum {
    GAINS_SHOWN = 10,
};

bool sweep_results_init(struct sweep_results *results, const struct sweep *sweep, struct error *err)
{
    size_t first = 0;

    while (sweep->points.items[first].failure)
        first++;
    *results = (struct sweep_results){ .sweep = sweep, .first = first, .best = first, .worst = first };
    for (size_t point = first; point < sweep->points.count; point++) {
        if (sweep->points.items[point].failure)
            continue;
        results->best = sweep_cycles(sweep, point) < sweep_cycles(sweep, results->best) ? point : results->best;
        results->worst = sweep_cycles(sweep, point) > sweep_cycles(sweep, results->worst) ? point : results->worst;
    }

    results->profiles[OLD] = profile_load(sweep->points.items[results->worst].directory, err);
    if (!results->profiles[OLD])
        return false;
    results->profiles[NEW] = profile_load(sweep->points.items[results->best].directory, err);
    if (!results->profiles[NEW])
        return false;
    comparison_init(&results->comparison, results->profiles[OLD], results->profiles[NEW]);

    row_list changed = comparison_rank(&results->comparison, EVENT_CYCLES);
    ARRAY_FOR_EACH (row, &changed) {
        if (change_in(results->comparison.self, *row, EVENT_CYCLES) < 0 && results->gains.count < GAINS_SHOWN)
            *ARRAY_PUSH(&results->gains) = *row;
    }
    ARRAY_FREE(&changed);
    return true;
}

void sweep_results_free(struct sweep_results *results)
{
    ARRAY_FREE(&results->gains);
    comparison_free(&results->comparison);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        profile_free(results->profiles[side]);
}
