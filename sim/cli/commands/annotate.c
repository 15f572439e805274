/* `sim annotate`, which shows a function's source and instructions with their costs. */
#include <string.h>
#include <unistd.h>

#include "profile/analysis/match.h"
#include "profile/text/annotate.h"
#include "sim/cli/commands/command.h"
#include "sim/cli/options/filters.h"
#include "support/base/alloc.h"

struct annotate_settings {
    struct filters filters;
    text_list source_directories;
};

static bool annotate_function(struct filtered_report *opened, const char *pattern,
                              const struct annotate_settings *settings, struct error *err)
{
    const struct profile *profile = opened->profile;
    bool *functions = alloc_zeroed(profile->functions.count, sizeof *functions);
    bool *symbols = alloc_zeroed(profile->lines.symbols.count, sizeof *symbols);
    bool is_found = match_functions_or_inlined(&opened->report.graph, pattern, functions, symbols, err);

    if (is_found) {
        for (size_t row = 0; row < profile->functions.count; row++)
            opened->functions[row] &= functions[row];
        opened->report.options.terminal = terminal_behind(STDOUT_FILENO);
        annotate_write(&opened->report, symbols, &settings->source_directories, stdout);
    }
    free(symbols);
    free(functions);
    return is_found;
}

static bool annotate(const struct command_line *line, const struct annotate_settings *settings, struct error *err)
{
    if (line->operands.count == 0)
        return error_set(err, "name a function to annotate; `sim report --flat` lists them");

    struct filtered_report opened;
    const char *path = line->operands.count > 1 ? line->operands.items[1] : "sim.profile";
    bool ok = filters_open(&settings->filters, path, &opened, err) &&
              annotate_function(&opened, line->operands.items[0], settings, err);
    filtered_report_free(&opened);
    return ok;
}

static int annotate_main(const struct command *command, const struct command_line *line)
{
    struct annotate_settings settings = { 0 };
    struct error err;
    bool ok = command_line_apply(line, &settings, &err) && annotate(line, &settings, &err);

    filters_free(&settings.filters);
    ARRAY_FREE(&settings.source_directories);
    return ok ? EXIT_SUCCESS : command_fail(command, &err);
}

#define FIELD(name) offsetof(struct annotate_settings, name)

static const struct option options[] = {
    /* clang-format off */
    { "source-dir", 0, "DIR",   option_list, FIELD(source_directories), "Where the source files are now" },
    { "object",     0, "GLOB",  option_list, FIELD(filters.objects),    "Look only in this program or library" },
    { "sort",       0, "EVENT", option_text, FIELD(filters.event),      "Show shares of this, and not of cycles" },
    { NULL },
    /* clang-format on */
};

static const struct example examples[] = {
    { "sim annotate main", "Show what each line and instruction of main cost in the last run here." },
    { "sim annotate 'Index::*' out --source-dir src", "The same for a class, with a profile and sources elsewhere." },
    { NULL },
};

const struct command annotate_command = {
    .name = "annotate",
    .usage = "FUNCTION [PROFILE] [OPTIONS]",
    .summary = "Show a function's source and instructions with their costs",
    .details = "FUNCTION is a name or a glob. An inlined function is shown wherever it ran.\n"
               "PROFILE is a file, or a directory whose profiles are added up. The default is\n"
               "./sim.profile.\n",
    .examples = examples,
    .syntax = { options, OPERANDS_FOR_SIM, .max_operands = 2 },
    .error_status = EXIT_ERROR,
    .main = annotate_main,
};
