#include "profile/formats/report.h"

#include <strings.h>

#include "profile/store/gmon.h"
#include "support/base/alloc.h"

const char *const report_unit_names[BY_COUNT] = {
    [BY_FUNCTION] = "function", [BY_INLINE] = "inline", [BY_LINE] = "line",     [BY_PC] = "pc",
    [BY_FILE] = "file",         [BY_OBJECT] = "object", [BY_THREAD] = "thread", [BY_PROCESS] = "process",
};

static void write_gmon(const struct report *report, FILE *out)
{
    gmon_write(report->profile, report->options.object, out);
}

static void write_gmon_symbols(const struct report *report, FILE *out)
{
    gmon_write_symbols(report->profile, report->options.object, out);
}

const struct report_format report_formats[] = {
    /* clang-format off */
    { "text",                                 "tables for people",
      .write = report_write_text,             .has_tables = true },
    { "json",                                 "the same figures, for scripts",
      .write = report_write_json,             .has_tables = true },
    { "gmon",                                 "gmon.out, for gprof",
      .write = write_gmon,                    .is_of_one_object = true, .is_binary = true },
    { "gmon-syms",                            "gmon.syms, for gprof's option -S",
      .write = write_gmon_symbols,            .is_of_one_object = true },
    { "callgrind",                            "for KCachegrind and callgrind_annotate",
      .write = report_write_callgrind },
    { "pprof",                                "for `go tool pprof`",
      .write = report_write_pprof,            .is_binary = true },
    { "folded",                               "a line for each stack, for flame graphs",
      .write = report_write_folded },
    { "svg",                                  "a flame graph that opens in a browser",
      .write = report_write_svg },
    { "trace",                                "the timeline, for Perfetto",
      .write = report_write_trace,            .needs_timeline = true },
    { "bencher",                              "totals, for Bencher's adapter `json`",
      .write = report_write_bencher,          .has_tables = true },
    { "github-action-benchmark",              "totals, for its tool `customSmallerIsBetter`",
      .write = report_write_github_benchmark, .has_tables = true },
    { 0 },
    /* clang-format on */
};

const struct report_format *report_format_find(const char *name, struct error *err)
{
    for (const struct report_format *format = report_formats; format->name; format++) {
        if (strcasecmp(format->name, name) == 0)
            return format;
    }
    error_set(err, "there is no format '%s'; choose one of", name);
    for (const struct report_format *format = report_formats; format->name; format++)
        error_append(err, "%s %s", format == report_formats ? "" : ",", format->name);
    return NULL;
}

void report_init(struct report *report, const struct profile *profile)
{
    *report = (struct report){ .profile = profile, .options.event = EVENT_CYCLES };
    graph_init(&report->graph, profile);
}

void report_free(struct report *report)
{
    graph_free(&report->graph);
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
        bool is_small = percent_of(cost_row(table, *row)[options->event], report_total(report)) < options->min_percent;
        if (is_small || (options->top > 0 && ranking.rows.count == options->top))
            ranking.left_out++;
        else
            *ARRAY_PUSH(&ranking.rows) = *row;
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
