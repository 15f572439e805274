/* Starts a report, and ranks the rows of its tables. */
#include "profile/report/report.h"

#include "support/base/alloc.h"

const char *const report_unit_names[BY_COUNT] = {
    [BY_FUNCTION] = "function", [BY_INLINE] = "inline", [BY_LINE] = "line",     [BY_PC] = "pc",
    [BY_FILE] = "file",         [BY_OBJECT] = "object", [BY_THREAD] = "thread", [BY_PROCESS] = "process",
    [BY_DATA] = "data",
};

void report_init(struct report *report, const struct profile *profile)
{
    *report = (struct report){ .profile = profile, .options.event = EVENT_CYCLES };
    graph_init(&report->graph, profile);
}

void report_free(struct report *report)
{
    graph_free(&report->graph);
}

void ranking_offer(struct ranking *ranking, const struct report *report, uint32_t row, double percent)
{
    const struct report_options *options = &report->options;

    if (percent < options->min_percent || (options->top > 0 && ranking->rows.count == options->top))
        ranking->left_out++;
    else
        *ARRAY_PUSH(&ranking->rows) = row;
}

struct ranking report_rank(const struct report *report, const struct cost_table *table, size_t rows,
                           const uint32_t *functions)
{
    const struct report_options *options = &report->options;
    uint32_t *order = rank_by_event(table, rows, options->event);
    struct ranking ranking = { 0 };

    for (const uint32_t *row = order; row < order + rows; row++) {
        if (functions && (functions[*row] == PROFILE_NONE || !report_shows_function(report, functions[*row])))
            continue;
        ranking_offer(&ranking, report, *row, percent_of(cost_row(table, *row)[options->event], report_total(report)));
    }
    free(order);
    return ranking;
}

struct ranking report_rank_functions(const struct report *report, const struct cost_table *table)
{
    size_t count = report->profile->functions.count;
    uint32_t *functions = alloc_zeroed(count, sizeof *functions);

    for (size_t row = 0; row < count; row++)
        functions[row] = report->graph.functions[row].has_run ? row : PROFILE_NONE;
    struct ranking ranking = report_rank(report, table, count, functions);
    free(functions);
    return ranking;
}
