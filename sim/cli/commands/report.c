/* `sim report`, which shows a profile as tables, or converts it to another format. */
#include <unistd.h>

#include "profile/report/data.h"
#include "profile/store/store.h"
#include "sim/cli/commands/command.h"
#include "sim/cli/options/filters.h"
#include "support/text/parse.h"
#include "support/text/strings.h"

#define NOT_GIVEN UINT64_MAX
#define TEXT_FORMAT (&report_formats[0]) /* The table of formats starts with the default. */

enum {
    /* How many rows a terminal gets, unless --top or --min-percent chooses. */
    TERMINAL_ROWS = 20,
    TERMINAL_TREE_ROWS = 50,
};

struct report_settings {
    const struct report_format *format;
    const char *output; /* Null for standard output. */
    struct filters filters;
    enum report_unit unit;
    struct report_sections sections;
    uint64_t top;
    double min_percent;
    const struct report *report;
};

static bool parse_format(const char *value, void *field, struct error *err)
{
    const struct report_format **format = field;
    *format = report_format_find(value, err);
    return *format != NULL;
}

static bool parse_unit(const char *value, void *field, struct error *err)
{
    unsigned choice;

    if (!parse_choice("unit", report_unit_names, BY_COUNT, value, &choice, err))
        return false;
    *(enum report_unit *)field = choice;
    return true;
}

static bool parse_graph(const char *value, void *field, struct error *err)
{
    struct report_sections *sections = field;

    (void)value;
    (void)err;
    sections->callers = sections->callees = true;
    return true;
}

/* --callers sets both a section and a filter, so its field is the whole settings. */
static bool parse_callers(const char *value, void *field, struct error *err)
{
    struct report_settings *settings = field;

    settings->sections.callers = true;
    return option_list(value, &settings->filters.functions, err);
}

/* --callees sets both a section and a filter, so its field is the whole settings. */
static bool parse_callees(const char *value, void *field, struct error *err)
{
    struct report_settings *settings = field;

    settings->sections.callees = true;
    return option_list(value, &settings->filters.functions, err);
}

static bool chooses_functions(const struct report_settings *settings)
{
    return settings->top != NOT_GIVEN || settings->min_percent > 0 || settings->filters.functions.count > 0 ||
           settings->filters.files.count > 0;
}

static bool check_format(const struct report_settings *settings, struct error *err)
{
    const struct report_format *format = settings->format;
    const struct filters *filters = &settings->filters;
    bool chooses_rows = settings->unit != BY_FUNCTION || chooses_functions(settings);

    if (chooses_rows && !format->has_tables)
        return error_set(err,
                         "the %s format has no rows to choose; use text or json, or choose a part of the run with "
                         "--focus, --thread or --process",
                         format->name);
    if (filters->objects.count > 0 && !format->has_tables && !format->is_of_one_object)
        return error_set(err, "the %s format covers all objects; use --object with text, json or gmon", format->name);
    if (filters->objects.count > 1 && format->is_of_one_object)
        return error_set(err, "the %s format covers one object; give --object once", format->name);
    if (format->is_binary && !settings->output && isatty(STDOUT_FILENO))
        return error_set(err, "the %s format is not for a terminal; add -o FILE", format->name);
    return true;
}

/* Misses by data are counted for the whole run, and not for each function or thread. */
static bool check_filters_for_data(const struct filters *filters, struct error *err)
{
    if (filters->focus.count + filters->functions.count + filters->files.count > 0)
        return error_set(err, "--by data covers all functions, so it takes no --focus, --function, --file, --callers "
                              "or --callees; for one function's data, run the program with --only FUNCTION");
    if (filters->threads.count + filters->processes.count > 0)
        return error_set(err, "--by data covers all threads, so it takes no --thread or --process; for one thread's "
                              "data, run the program with --only and the function that the thread starts in");
    return true;
}

static bool was_run_with_only(const struct profile *profile)
{
    ARRAY_FOR_EACH (option, &profile->options) {
        if (starts_with(*option, "--only "))
            return true;
    }
    return false;
}

static bool explain_missing_data(const struct profile *profile, const char *path, struct error *err)
{
    error_set(err, "%s has no misses by data, because ", path);
    if (strcmp(profile->run.timing, "fast") == 0)
        return error_append(err, "fast timing has no caches; run the program again with --timing standard");
    if (was_run_with_only(profile))
        return error_append(err, "--only named an inlined function or an earlier release of sim made it; run the "
                                 "program again, with --only of a function that is not inlined");
    return error_append(err, "an earlier release of sim made %s; run the program again",
                        profile->run.ending == ENDING_MERGED ? "a part of it" : "it");
}

static bool check_report_by_data(const struct report *report, const char *path, struct error *err)
{
    const struct profile *profile = report->profile;

    if (!profile->has_data)
        return explain_missing_data(profile, path, err);
    if (profile_data_column(profile, report->options.event) != PROFILE_NONE)
        return true;
    error_set(err, "--by data cannot rank by %s; choose one of", profile->events.items[report->options.event]);
    for (size_t column = 0; column < DATA_EVENT_COUNT; column++) {
        if (data_has_column(profile, column))
            error_append(err, "%s %s", column == 0 ? "" : ",", data_event_names[column]);
    }
    return false;
}

static void apply_settings(const struct report_settings *settings, struct report_options *options)
{
    options->unit = settings->unit;
    options->sections = settings->sections;
    options->min_percent = settings->min_percent;
    options->chooses_functions = chooses_functions(settings);
    if (!settings->output && settings->format == TEXT_FORMAT)
        options->terminal = terminal_behind(STDOUT_FILENO);
    if (settings->top != NOT_GIVEN)
        options->top = settings->top;
    else if (options->terminal.width > 0 && settings->min_percent == 0)
        options->top = settings->sections.tree ? TERMINAL_TREE_ROWS : TERMINAL_ROWS;
}

static void write_in_format(const void *content, FILE *out)
{
    const struct report_settings *settings = content;
    settings->format->write(settings->report, out);
}

/* The formats of other tools cannot mark a figure as inexact, so the user gets a warning instead. */
static void warn_of_inexact_figures(const struct profile *profile)
{
    bool is_inexact = profile->has_inexact_totals;

    ARRAY_FOR_EACH (function, &profile->functions)
        is_inexact |= function->precision != EXACT;
    if (is_inexact)
        fputs("sim: warning: some figures are inexact, because stacks were lost; the text format marks them\n", stderr);
}

static bool write_report(const char *path, struct report_settings *settings, struct error *err)
{
    struct filtered_report opened;
    bool ok = filters_open(&settings->filters, path, &opened, err);

    if (ok && settings->format->needs_timeline && opened.profile->timeline.mhz == 0)
        ok = error_set(err, "%s has no timeline; a sum of profiles has none, so name the file of one run", path);
    if (ok && settings->unit == BY_DATA)
        ok = check_report_by_data(&opened.report, path, err);
    if (ok && settings->output)
        ok = profile_check_report_path(settings->output, settings->format->is_of_one_object ? opened.profile : NULL,
                                       err);
    if (ok) {
        apply_settings(settings, &opened.report.options);
        settings->report = &opened.report;
        if (!settings->format->has_tables)
            warn_of_inexact_figures(opened.profile);
        if (settings->output)
            ok = store_file(settings, write_in_format, settings->output, err);
        else
            write_in_format(settings, stdout);
        settings->report = NULL;
    }
    filtered_report_free(&opened);
    return ok;
}

static int report_main(const struct command *command, const struct command_line *line)
{
    struct report_settings settings = { .format = TEXT_FORMAT, .top = NOT_GIVEN };
    const char *path = line->operands.count > 0 ? line->operands.items[0] : "sim.profile";
    struct error err;
    bool ok = command_line_apply(line, &settings, &err) && check_format(&settings, &err) &&
              (settings.unit != BY_DATA || check_filters_for_data(&settings.filters, &err)) &&
              write_report(path, &settings, &err);

    filters_free(&settings.filters);
    return ok ? EXIT_SUCCESS : command_fail(command, &err);
}

static void write_formats(FILE *out)
{
    fputs("\nFormats:\n", out);
    for (const struct report_format *format = report_formats; format->name; format++)
        fprintf(out, "  %-25s%s\n", format->name, format->description);
}

#define FIELD(name) offsetof(struct report_settings, name)

static const struct option options[] = {
    /* clang-format off */
    { "format",      0,   "FORMAT",   parse_format,   FIELD(format),
      "One of those below" },
    { "output",      'o', "FILE",     option_text,    FIELD(output),
      "Write to FILE" },
    { "flat",        0,   NULL,       option_flag,    FIELD(sections.flat),
      "Show functions by their own cost" },
    { "inclusive",   0,   NULL,       option_flag,    FIELD(sections.inclusive),
      "Show them by that and their callees'" },
    { "causes",      0,   NULL,       option_flag,    FIELD(sections.causes),
      "Show what their cycles went on" },
    { "graph",       0,   NULL,       parse_graph,    FIELD(sections),
      "Show their callers and callees" },
    { "callers",     0,   "FUNCTION", parse_callers,  0,
      "Show what calls it" },
    { "callees",     0,   "FUNCTION", parse_callees,  0,
      "Show what it calls" },
    { "tree",        0,   NULL,       option_flag,    FIELD(sections.tree),
      "Show the tree of call stacks" },
    { "by",          0,   "UNIT",     parse_unit,     FIELD(unit),
      "What a row of the flat profile is" },
    { "sort",        0,   "EVENT",    option_text,    FIELD(filters.event),
      "Rank by this, and not by cycles" },
    { "top",         0,   "N",        option_number,  FIELD(top),
      "Show N rows of each table; 0 for all" },
    { "min-percent", 0,   "P",        option_percent, FIELD(min_percent),
      "Hide the rows below P% of the total" },
    { "function",    0,   "GLOB",     option_list,    FIELD(filters.functions),
      "Show only these functions" },
    { "file",        0,   "GLOB",     option_list,    FIELD(filters.files),
      "Show only these source files" },
    { "object",      0,   "GLOB",     option_list,    FIELD(filters.objects),
      "Show only this program or library" },
    { "focus",       0,   "FUNCTION", option_list,    FIELD(filters.focus),
      "Count only it and what it calls" },
    { "thread",      0,   "ID|NAME",  option_list,    FIELD(filters.threads),
      "Count only this thread or task" },
    { "process",     0,   "ID|NAME",  option_list,    FIELD(filters.processes),
      "Count only this process, or all of this name" },
    { NULL },
    /* clang-format on */
};

static const struct example examples[] = {
    { "sim report", "Show the flat profile and the call graph of the last run here." },
    { "sim report --by line --top 10", "Show the ten costliest source lines." },
    { "sim report --by data", "Show which variables, stacks and files miss the caches." },
    { "sim report --callers malloc", "Show what calls malloc, and what that costs." },
    { "sim report out --format svg -o flame.svg", "Draw the profile in the directory `out`." },
    { "sim report --format gmon --object libz.so.1 -o libz.gmon", "Write a gmon.out for one library." },
    { NULL },
};

const struct command report_command = {
    .name = "report",
    .usage = "[PROFILE] [OPTIONS]",
    .summary = "Show a profile as tables, or in another format",
    .details = "PROFILE is a file, or a directory whose profiles are added up. The default is\n"
               "./sim.profile. The program itself is not needed. A UNIT is function, inline,\n"
               "line, pc, file, object, thread, process or data.\n",
    .write_more_help = write_formats,
    .examples = examples,
    .syntax = { options, OPERANDS_FOR_SIM, .max_operands = 1 },
    .error_status = EXIT_ERROR,
    .main = report_main,
};
