/* Puts the text report and the summary together from their sections. */
#include "profile/text/report.h"

#include "profile/text/calls.h"
#include "profile/text/columns.h"
#include "profile/text/data.h"
#include "profile/text/firmware.h"
#include "profile/text/flat.h"
#include "profile/text/heading.h"

enum {
    SUMMARY_FUNCTIONS = 5,
    SUMMARY_WIDTH = 150,
};

static struct report_sections chosen_sections(const struct report *report)
{
    struct report_sections chosen = report->options.sections;
    bool is_by_function = report->options.unit == BY_FUNCTION;

    if (chosen.flat || chosen.inclusive || chosen.causes || chosen.tree || chosen.callers || chosen.callees) {
        /* Only the flat table follows the unit, so asking for another unit implies that table. */
        chosen.flat |= !is_by_function;
        return chosen;
    }
    return (struct report_sections){
        .flat = true,
        .causes = is_by_function && profile_count_causes(report->profile) > 0,
        .callers = is_by_function,
        .callees = is_by_function,
    };
}

static void write_flat(const struct report *report, FILE *out)
{
    enum report_unit unit = report->options.unit;

    if (unit == BY_FUNCTION)
        text_write_functions(report, false, out);
    else if (unit == BY_THREAD || unit == BY_PROCESS)
        text_write_split(report, out);
    else if (unit == BY_DATA)
        text_write_data(report, out);
    else
        text_write_breakdown(report, out);
}

void report_write_text(const struct report *report, FILE *out)
{
    struct report_sections sections = chosen_sections(report);

    text_write_ending(report, out);
    text_write_totals(report, "", out);
    ARRAY_FOR_EACH (input, &report->profile->outside_inputs)
        terminal_paragraph(&report->options.terminal, "", STYLE_PLAIN, out,
                           "Another run may differ, because this one depended on %s.", *input);

    if (sections.flat) {
        write_flat(report, out);
        text_write_firmware(report, out);
    }
    if (sections.inclusive)
        text_write_functions(report, true, out);
    if (sections.causes && profile_count_causes(report->profile) > 0)
        text_write_causes(report, out);
    else if (sections.causes)
        text_write_title(report, out, "The profile has no causes of cycles; run the program with --timing standard.");
    if (sections.callers || sections.callees)
        text_write_call_graph(report, sections, out);
    if (sections.tree)
        text_write_call_tree(report, out);
}

void report_write_summary(const struct profile *profile, const char *prefix, FILE *out)
{
    struct table table = { 0 };
    struct report report;

    report_init(&report, profile);
    report.options.top = SUMMARY_FUNCTIONS;
    text_write_totals(&report, prefix, out);

    struct ranking ranking = report_rank_functions(&report, &report.graph.self);
    text_add_cost_columns(&report, &table, "self");
    table_add_column(&table, COLUMN_FIGURE, "calls");
    table_add_column(&table, COLUMN_NAME, "function");
    ARRAY_FOR_EACH (row, &ranking.rows) {
        text_add_cost(&report, &table, cost_row(&report.graph.self, *row), false);
        table_add_count(&table, report.graph.functions[*row].calls);
        table_add(&table, STYLE_PLAIN, "%s", report.graph.functions[*row].label);
    }
    table_write(&table, &(struct terminal){ .width = SUMMARY_WIDTH }, prefix, out);
    ARRAY_FREE(&ranking.rows);
    report_free(&report);
}
