/* Writes the heading of a text report, and the titles and footers of its tables. */
#include "profile/text/heading.h"

#include "profile/model/runs.h"
#include "support/base/alloc.h"

void text_write_ending(const struct report *report, FILE *out)
{
    const struct profile_run *run = &report->profile->run;

    terminal_paragraph(&report->options.terminal, "", STYLE_HEADING, out, "Profile of %s, which %s%s%s",
                       report->profile->objects.items[0].name, ending_in_words(run->ending, run->ending_code).text,
                       run->label ? ": " : "", run->label ? run->label : "");
}

static void write_lost_stacks(const struct report *report, const char *prefix, FILE *out)
{
    const struct terminal *terminal = &report->options.terminal;
    uint64_t total = cost_row(&report->graph.total, 0)[EVENT_CYCLES];
    uint64_t folded = cost_row(&report->graph.folded, 0)[EVENT_CYCLES];
    uint64_t truncated = cost_row(&report->graph.truncated, 0)[EVENT_CYCLES];

    if (folded > 0)
        terminal_paragraph(terminal, prefix, STYLE_PLAIN, out,
                           "Light stacks with %s cycles (%.2f%%) were folded. Every figure is exact unless it has a ~.",
                           grouped(folded).text, percent_of(folded, total));
    if (truncated > 0)
        terminal_paragraph(terminal, prefix, STYLE_PLAIN, out,
                           "The call tree filled up, so %s cycles (%.2f%%) are missing from callers' inclusive costs. "
                           "Those have a ~; profile the program again for exact ones.",
                           grouped(truncated).text, percent_of(truncated, total));
}

void text_write_totals(const struct report *report, const char *prefix, FILE *out)
{
    const struct profile *profile = report->profile;
    const struct terminal *terminal = &report->options.terminal;
    const uint64_t *total = cost_row(&report->graph.total, 0);

    terminal_paragraph(terminal, prefix, STYLE_PLAIN, out,
                       "%s cycles, %s instructions (core %s, model version %u, %s timing)",
                       marked(total[EVENT_CYCLES], profile->has_inexact_totals).text,
                       marked(total[EVENT_INSTRUCTIONS], profile->has_inexact_totals).text,
                       model_in_words(&profile->run).text, profile->run.model_version, profile->run.timing);
    if (profile->run.core_remark)
        terminal_paragraph(terminal, prefix, STYLE_PLAIN, out, "%s", profile->run.core_remark);
    if (strcmp(profile->run.timing, "fast") == 0)
        terminal_paragraph(terminal, prefix, STYLE_PLAIN, out,
                           "Fast timing leaves out cache misses, mispredicted branches and page faults.");
    if (profile->idle_cycles > 0)
        terminal_paragraph(terminal, prefix, STYLE_PLAIN, out, "It also slept for %s cycles, %.2f%% of the time.",
                           grouped(profile->idle_cycles).text,
                           percent_of(profile->idle_cycles, profile->idle_cycles + total[EVENT_CYCLES]));
    if (profile->resets > 0)
        terminal_paragraph(terminal, prefix, STYLE_PLAIN, out, "It was reset %s time%s.", grouped(profile->resets).text,
                           profile->resets == 1 ? "" : "s");
    /* Only the profile of firmware has `stacks`. */
    if (profile->threads.count > 1 && profile->stacks.count > 0)
        terminal_paragraph(terminal, prefix, STYLE_PLAIN, out,
                           "%s tasks and handlers; `sim report --by thread` tells them apart.",
                           grouped(profile->threads.count).text);
    else if (profile->threads.count > 1)
        terminal_paragraph(terminal, prefix, STYLE_PLAIN, out,
                           "%s threads in %s process%s; `sim report --by thread` or `--by process` tells them apart.",
                           grouped(profile->threads.count).text, grouped(profile->processes.count).text,
                           profile->processes.count == 1 ? "" : "es");
    if (profile->uncounted_in_waits[EVENT_CYCLES] > 0)
        terminal_paragraph(terminal, prefix, STYLE_PLAIN, out,
                           "While the counted code waited, other threads ran about %s cycles that are not counted. If "
                           "they do its work, add their functions to --only.",
                           grouped(profile->uncounted_in_waits[EVENT_CYCLES]).text);
    if (profile->guesses > 0)
        terminal_paragraph(terminal, prefix, STYLE_PLAIN, out,
                           "The call tracker had to guess which calls had ended %s time%s.",
                           grouped(profile->guesses).text, profile->guesses == 1 ? "" : "s");
    write_lost_stacks(report, prefix, out);
}

void text_write_title(const struct report *report, FILE *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *title = alloc_vprintf(format, arguments);
    va_end(arguments);

    fputc('\n', out);
    terminal_paragraph(&report->options.terminal, "", STYLE_HEADING, out, "%s", title);
    fputc('\n', out);
    free(title);
}

const char *text_option_for_all_rows(const struct report *report)
{
    return report->options.min_percent > 0 ? "--top 0 --min-percent 0" : "--top 0";
}

void text_write_ranked(const struct report *report, struct table *table, struct ranking *ranking, FILE *out)
{
    table_write(table, &report->options.terminal, "", out);
    if (ranking->left_out > 0)
        terminal_paragraph(&report->options.terminal, "", STYLE_FAINT, out, "... and %s more; %s shows all.",
                           grouped(ranking->left_out).text, text_option_for_all_rows(report));
    ARRAY_FREE(&ranking->rows);
}
