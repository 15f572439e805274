/* Writes the flat tables. */
#include "profile/text/flat.h"

#include <inttypes.h>

#include "profile/report/breakdown.h"
#include "profile/report/origin.h"
#include "profile/report/split.h"
#include "profile/text/columns.h"
#include "profile/text/heading.h"
#include "support/base/alloc.h"

static void add_function_columns(const struct report *report, struct table *table)
{
    text_add_cost_columns(report, table, "self");
    table_add_column(table, COLUMN_FIGURE, "");
    table_add_column(table, COLUMN_SPARE_FIGURE, "inclusive");
    text_add_event_columns(report, table);
    table_add_column(table, COLUMN_FIGURE, "calls");
    table_add_column(table, COLUMN_NAME, "function");
}

static void add_function(const struct report *report, struct table *table, struct split_function function,
                         const uint64_t *self, const uint64_t *inclusive)
{
    bool is_all_inexact = function.precision == INEXACT_ALL;

    text_add_cost(report, table, self, is_all_inexact);
    text_add_cost(report, table, inclusive, function.precision != EXACT);
    text_add_events(report, table, self, is_all_inexact);
    table_add_marked(table, function.calls, is_all_inexact);
    table_add(table, STYLE_PLAIN, "%s", report->graph.functions[function.function].label);
}

void text_write_functions(const struct report *report, bool by_inclusive, FILE *out)
{
    const struct graph *graph = &report->graph;
    struct ranking ranking = report_rank_functions(report, by_inclusive ? &graph->inclusive : &graph->self);
    struct table table = { 0 };

    text_write_title(report, out, by_inclusive ? "Functions with their callees" : "Flat profile");
    add_function_columns(report, &table);
    ARRAY_FOR_EACH (row, &ranking.rows) {
        struct split_function function = { *row, profile_precision_of(report->profile, *row),
                                           graph->functions[*row].calls };
        add_function(report, &table, function, cost_row(&graph->self, *row), cost_row(&graph->inclusive, *row));
    }
    text_write_ranked(report, &table, &ranking, out);
}

static void add_causes(const struct report *report, struct table *table, const uint64_t *costs, const char *label,
                       bool is_inexact)
{
    table_add_marked(table, costs[EVENT_CYCLES], is_inexact);
    for (size_t event = 0; event < report->profile->events.count; event++) {
        if (profile_event_is_cause(report->profile, event))
            table_add_percent(table, costs[event], costs[EVENT_CYCLES]);
    }
    table_add(table, STYLE_PLAIN, "%s", label);
}

/* A narrow terminal shows only the run's few largest causes. */
static enum column_kind kind_of_cause(const struct report *report, size_t event)
{
    const unsigned always_shown = 4;
    const uint64_t *totals = cost_row(&report->graph.total, 0);
    unsigned ahead = 0;

    for (size_t other = 0; other < report->profile->events.count; other++) {
        bool is_larger = totals[other] > totals[event] || (totals[other] == totals[event] && other < event);
        ahead += is_larger && profile_event_is_cause(report->profile, other);
    }
    return ahead < always_shown ? COLUMN_FIGURE : COLUMN_SPARE_FIGURE;
}

void text_write_causes(const struct report *report, FILE *out)
{
    const struct graph *graph = &report->graph;
    struct ranking ranking = report_rank_functions(report, &graph->self);
    struct table table = { 0 };

    text_write_title(report, out, "Self cycles by cause");
    table_add_column(&table, COLUMN_SPARE_FIGURE, "cycles");
    for (size_t event = 0; event < report->profile->events.count; event++) {
        if (!profile_event_is_cause(report->profile, event))
            continue;
        char *title = text_cause_title(report->profile, event);
        table_add_column(&table, kind_of_cause(report, event), title);
        free(title);
    }
    table_add_column(&table, COLUMN_NAME, "function");

    add_causes(report, &table, cost_row(&graph->total, 0), "(all)", report->profile->has_inexact_totals);
    ARRAY_FOR_EACH (row, &ranking.rows)
        add_causes(report, &table, cost_row(&graph->self, *row), graph->functions[*row].label,
                   profile_precision_of(report->profile, *row) == INEXACT_ALL);
    text_write_ranked(report, &table, &ranking, out);
}

static void add_line(struct table *table, struct origin origin)
{
    if (origin.file)
        table_add(table, STYLE_SOURCE, "%s:%" PRIu32, origin.file->name, origin.line);
    else
        table_add(table, STYLE_FAINT, "(no line)");
}

static void add_unit_columns(struct table *table, enum report_unit unit)
{
    if (unit == BY_PC)
        table_add_column(table, COLUMN_FIGURE, "address");
    if (unit == BY_PC || unit == BY_LINE)
        table_add_column(table, COLUMN_NAME, "line");
    table_add_column(table, COLUMN_NAME, unit == BY_FILE || unit == BY_OBJECT ? report_unit_names[unit] : "function");
}

static void add_unit(const struct report *report, struct table *table, const struct profile_pc *pc)
{
    enum report_unit unit = report->options.unit;
    struct origin origin = origin_of(report->profile, pc->place);
    const char *object = profile_object_of(report->profile, pc->function)->name;

    if (unit == BY_PC)
        table_add(table, STYLE_PLAIN, "0x%" PRIx64, pc->address);
    if (unit == BY_PC || unit == BY_LINE)
        add_line(table, origin);

    if (unit == BY_OBJECT) {
        table_add(table, STYLE_PLAIN, "%s", object);
    } else if (unit == BY_FILE && origin.file) {
        table_add(table, STYLE_SOURCE, "%s", origin.file->name);
    } else if (unit == BY_FILE) {
        table_add(table, STYLE_FAINT, "(no lines in %s)", object);
    } else {
        char *name = origin_function_name(&report->graph, pc);
        table_add(table, STYLE_PLAIN, "%s%s", name, origin.symbol != LINES_NONE ? " (inlined)" : "");
        free(name);
    }
}

void text_write_breakdown(const struct report *report, FILE *out)
{
    enum report_unit unit = report->options.unit;
    struct breakdown breakdown;
    struct table table = { 0 };

    breakdown_init(&breakdown, report);
    struct ranking ranking = report_rank(report, &breakdown.costs, breakdown.rows.count, NULL);
    text_write_title(report, out, "Flat profile by %s",
                     unit == BY_INLINE ? "inlined function" : report_unit_names[unit]);
    text_add_cost_columns(report, &table, "self");
    text_add_event_columns(report, &table);
    add_unit_columns(&table, unit);
    ARRAY_FOR_EACH (row, &ranking.rows) {
        text_add_cost(report, &table, cost_row(&breakdown.costs, *row), breakdown.is_inexact[*row]);
        text_add_events(report, &table, cost_row(&breakdown.costs, *row), breakdown.is_inexact[*row]);
        add_unit(report, &table, breakdown.rows.items[*row]);
    }
    text_write_ranked(report, &table, &ranking, out);
    if (unit != BY_PC && unit != BY_OBJECT && report->profile->lines.places.count == 0)
        terminal_paragraph(
            &report->options.terminal, "", STYLE_PLAIN, out,
            "The profile has no source lines; build the program with -g, or give --debug-dir to sim run.");
    breakdown_free(&breakdown);
}

static char *part_name(const struct profile *profile, enum report_unit unit, size_t row)
{
    const struct profile_thread *thread = unit == BY_THREAD ? &profile->threads.items[row] : NULL;
    const struct profile_process *process = &profile->processes.items[thread ? thread->process : row];

    if (!thread)
        return alloc_printf("process %" PRIu32 " (%s)", process->id, process->program);
    return alloc_printf("thread %" PRIu32 " (%s) of process %" PRIu32 " (%s)", thread->id, thread->name, process->id,
                        process->program);
}

static void write_part(const struct report *report, const struct split_part *part, const char *name, FILE *out)
{
    struct ranking ranking = split_rank(report, part);
    struct table table = { 0 };

    text_write_title(report, out, "Flat profile of %s", name);
    add_function_columns(report, &table);
    ARRAY_FOR_EACH (row, &ranking.rows)
        add_function(report, &table, part->functions.items[*row], cost_row(&part->self, *row),
                     cost_row(&part->inclusive, *row));
    text_write_ranked(report, &table, &ranking, out);
}

void text_write_split(const struct report *report, FILE *out)
{
    enum report_unit unit = report->options.unit;
    struct table table = { 0 };
    struct split split;

    split_init(&split, report->profile, unit);
    fputc('\n', out);
    text_add_cost_columns(report, &table, "");
    text_add_event_columns(report, &table);
    table_add_column(&table, COLUMN_NAME, "");
    for (size_t row = 0; row < split.count; row++) {
        char *name = part_name(report->profile, unit, row);
        text_add_cost(report, &table, cost_row(&split.totals, row), split.parts[row].has_inexact_totals);
        text_add_events(report, &table, cost_row(&split.totals, row), split.parts[row].has_inexact_totals);
        table_add(&table, STYLE_PLAIN, "%s", name);
        free(name);
    }
    table_write(&table, &report->options.terminal, "", out);

    for (size_t row = 0; row < split.count; row++) {
        char *name = part_name(report->profile, unit, row);
        if (cost_row(&split.totals, row)[EVENT_INSTRUCTIONS] > 0)
            write_part(report, &split.parts[row], name, out);
        free(name);
    }
    split_free(&split);
}
