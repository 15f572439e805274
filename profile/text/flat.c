/* Writes the flat tables. */
#include "profile/text/flat.h"

#include <inttypes.h>

#include "profile/report/breakdown.h"
#include "profile/report/origin.h"
#include "profile/report/split.h"
#include "profile/text/columns.h"
#include "profile/text/heading.h"
#include "support/base/alloc.h"
#include "support/text/strings.h"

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

/* A title that begins with the name, as "nginx: worker process" does, stands in for it. */
static char *describe_process(const struct profile_process *process)
{
    const char *name = profile_process_name(process), *title = process->title;

    if (title && !starts_with(title, name))
        return alloc_printf("process %" PRIu32 " (%s, as %s)", process->id, name, title);
    return alloc_printf("process %" PRIu32 " (%s)", process->id, title ? title : name);
}

static char *part_name(const struct profile *profile, enum report_unit unit, size_t row)
{
    if (unit == BY_PROCESS)
        return describe_process(&profile->processes.items[row]);

    const struct profile_thread *thread = &profile->threads.items[row];
    char *process = describe_process(&profile->processes.items[thread->process]);
    char *name = alloc_printf("thread %" PRIu32 " (%s) of %s", thread->id, thread->name, process);
    free(process);
    return name;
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

/* The threads or processes that a report shows, and what it leaves out. */
struct shown_parts {
    ARRAY(uint32_t) rows; /* In the order of their starts. */
    size_t left_out;      /* By `top` and `min_percent`. */
    uint64_t left_out_cost;
};

/* Chooses the costliest. A part of which nothing was counted, as outside a window or a filter, is of no interest. */
static struct shown_parts choose_parts(const struct report *report, const struct split *split)
{
    size_t event = report->options.event;
    uint32_t *order = rank_by_event(&split->totals, split->count, event);
    bool *is_shown = alloc_zeroed(split->count, sizeof *is_shown);
    struct ranking ranking = { 0 };
    struct shown_parts shown = { 0 };

    for (const uint32_t *row = order; row < order + split->count; row++) {
        const uint64_t *costs = cost_row(&split->totals, *row);
        if (costs[EVENT_INSTRUCTIONS] > 0 || costs[EVENT_CYCLES] > 0)
            ranking_offer(&ranking, report, *row, percent_of(costs[event], report_total(report)));
    }
    ARRAY_FOR_EACH (row, &ranking.rows)
        is_shown[*row] = true;
    for (uint32_t row = 0; row < split->count; row++) {
        if (is_shown[row])
            *ARRAY_PUSH(&shown.rows) = row;
        else
            shown.left_out_cost += cost_row(&split->totals, row)[event];
    }
    shown.left_out = ranking.left_out;
    ARRAY_FREE(&ranking.rows);
    free(is_shown);
    free(order);
    return shown;
}

static void write_parts_left_out(const struct report *report, const struct shown_parts *shown, FILE *out)
{
    const struct report_options *options = &report->options;
    const char *plural = options->unit == BY_THREAD ? "s" : "es";

    if (shown->left_out > 0)
        terminal_paragraph(&options->terminal, "", STYLE_FAINT, out,
                           "... and %s more %s%s, with %.2f%% of the %s; %s shows all.", grouped(shown->left_out).text,
                           report_unit_names[options->unit], shown->left_out == 1 ? "" : plural,
                           percent_of(shown->left_out_cost, report_total(report)),
                           report->profile->events.items[options->event], text_option_for_all_rows(report));
}

void text_write_split(const struct report *report, FILE *out)
{
    enum report_unit unit = report->options.unit;
    struct table table = { 0 };
    struct split split;

    split_init(&split, report->profile, unit);
    struct shown_parts shown = choose_parts(report, &split);
    fputc('\n', out);
    text_add_cost_columns(report, &table, "");
    text_add_event_columns(report, &table);
    table_add_column(&table, COLUMN_NAME, "");
    ARRAY_FOR_EACH (row, &shown.rows) {
        char *name = part_name(report->profile, unit, *row);
        text_add_cost(report, &table, cost_row(&split.totals, *row), split.parts[*row].has_inexact_totals);
        text_add_events(report, &table, cost_row(&split.totals, *row), split.parts[*row].has_inexact_totals);
        table_add(&table, STYLE_PLAIN, "%s", name);
        free(name);
    }
    table_write(&table, &report->options.terminal, "", out);
    write_parts_left_out(report, &shown, out);

    ARRAY_FOR_EACH (row, &shown.rows) {
        char *name = part_name(report->profile, unit, *row);
        write_part(report, &split.parts[*row], name, out);
        free(name);
    }
    ARRAY_FREE(&shown.rows);
    split_free(&split);
}
