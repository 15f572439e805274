/* `sim diff`, which compares two profiles, and fails if the new one exceeds a limit. */
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "profile/analysis/match.h"
#include "profile/diff/diff.h"
#include "profile/model/event_order.h"
#include "profile/store/store.h"
#include "sim/cli/commands/command.h"
#include "sim/cli/options/message.h"
#include "sim/cli/options/profiles.h"
#include "support/text/parse.h"

#define NOT_GIVEN UINT64_MAX

enum {
    EXIT_FAILED = 1,
    DEFAULT_ROWS = 20,
};

static const struct diff_format formats[] = {
    { "text", "tables for people", diff_write_text },
    { "markdown", "the same, for a pull request", diff_write_markdown },
    { "json", "every change, for scripts", diff_write_json },
    { "junit", "a test case for each limit", diff_write_junit },
    { "svg", "a flame graph, coloured by change", diff_write_svg },
};

struct diff_settings {
    unsigned format;
    const char *output, *event;
    text_list limits;
    uint64_t top;
    bool is_forced;
    struct diff diff;
};

static bool parse_format(const char *value, void *field, struct error *err)
{
    const char *names[COUNT(formats)];

    for (size_t i = 0; i < COUNT(formats); i++)
        names[i] = formats[i].name;
    return parse_choice("format", names, COUNT(names), strcasecmp(value, "md") == 0 ? "markdown" : value, field, err);
}

static void write_in_format(const void *content, FILE *out)
{
    const struct diff_settings *settings = content;
    formats[settings->format].write(&settings->diff, out);
}

static bool prints_text(const struct diff_settings *settings)
{
    return !settings->output && formats[settings->format].write == diff_write_text;
}

/*
 * A limit that cannot be judged is an error, unless a run has ended badly. The limit's function may then not have run
 * at all, so the error is only printed, and the diff fails for the bad ending.
 */
static bool judge_limits(struct diff_settings *settings, struct error *err)
{
    struct diff *diff = &settings->diff;

    if (!judge_endings(&diff->comparison, settings->is_forced, &diff->bad_endings, err))
        return false;
    ARRAY_FOR_EACH (text, &settings->limits) {
        struct limit limit;
        if (limit_judge(&limit, *text, &diff->comparison, settings->is_forced, err)) {
            *ARRAY_PUSH(&diff->limits) = limit;
            continue;
        }
        limit_free(&limit);
        if (diff->bad_endings.count == 0)
            return false;
        message("%s", err->message);
    }
    return true;
}

static bool prepare_diff(struct diff_settings *settings, struct error *err)
{
    struct diff *diff = &settings->diff;
    uint64_t default_top = formats[settings->format].write == diff_write_json ? 0 : DEFAULT_ROWS;
    uint64_t top = settings->top == NOT_GIVEN ? default_top : settings->top;

    diff->event = EVENT_CYCLES;
    if (settings->event && !match_event(diff->comparison.profiles[NEW], settings->event, &diff->event, err))
        return false;
    if (diff->event >= diff->comparison.event_count)
        return error_set(err, "only the new profile counts %s; make both with the same sim and --timing",
                         settings->event);
    if (settings->limits.count > 0 && !judge_limits(settings, err))
        return false;
    diff->changed = comparison_rank(&diff->comparison, diff->event);
    diff->shown = top == 0 ? diff->changed.count : MIN(top, diff->changed.count);
    if (prints_text(settings))
        diff->terminal = terminal_behind(STDOUT_FILENO);
    return true;
}

/* The log of a failed job should say why, also when the report went elsewhere. */
static void announce_failures(const struct diff *diff)
{
    ARRAY_FOR_EACH (sentence, &diff->bad_endings)
        message("%s", *sentence);
    ARRAY_FOR_EACH (limit, &diff->limits) {
        if (limit->is_exceeded)
            message("--limit %s is exceeded: %s changed by %s (%s)", limit->text, limit->subject,
                    change_amount(limit->values[OLD], limit->values[NEW]).text,
                    change_percent(limit->values[OLD], limit->values[NEW]).text);
    }
}

static bool compare(struct diff_settings *settings, struct profile *old, struct profile *new, int *status,
                    struct error *err)
{
    struct diff *diff = &settings->diff;

    profiles_align_events(old, new);
    comparison_init(&diff->comparison, old, new);
    bool ok = prepare_diff(settings, err) &&
              (!settings->output || store_file(settings, write_in_format, settings->output, err));
    if (ok && !settings->output)
        write_in_format(settings, stdout);
    if (ok && !prints_text(settings))
        announce_failures(diff);
    *status = diff_has_passed(diff) ? EXIT_SUCCESS : EXIT_FAILED;

    ARRAY_FOR_EACH (limit, &diff->limits)
        limit_free(limit);
    ARRAY_FREE(&diff->limits);
    ARRAY_FOR_EACH (sentence, &diff->bad_endings)
        free(*sentence);
    ARRAY_FREE(&diff->bad_endings);
    ARRAY_FREE(&diff->changed);
    comparison_free(&diff->comparison);
    return ok;
}

static bool load_and_compare(const struct command_line *line, struct diff_settings *settings, int *status,
                             struct error *err)
{
    if (line->operands.count != SIDE_COUNT)
        return error_set(err, "name two profiles, as in: sim diff OLD NEW");
    if (settings->output && !profile_check_report_path(settings->output, NULL, err))
        return false;

    struct profile *before = open_profiles(line->operands.items[OLD], err);
    struct profile *after = before ? open_profiles(line->operands.items[NEW], err) : NULL;
    bool ok = after && compare(settings, before, after, status, err);
    profile_free(after);
    profile_free(before);
    return ok;
}

static int diff_main(const struct command *command, const struct command_line *line)
{
    struct diff_settings settings = { .top = NOT_GIVEN };
    struct error err;
    int status = EXIT_ERROR;
    bool ok = command_line_apply(line, &settings, &err) && load_and_compare(line, &settings, &status, &err);

    ARRAY_FREE(&settings.limits);
    return ok ? status : command_fail(command, &err);
}

static void write_formats(FILE *out)
{
    fputs("\nFormats:\n", out);
    for (size_t i = 0; i < COUNT(formats); i++)
        fprintf(out, "  %-12s%s\n", formats[i].name, formats[i].description);
}

#define FIELD(name) offsetof(struct diff_settings, name)

static const struct option options[] = {
    /* clang-format off */
    { "limit",  0,   "LIMIT",  option_list,   FIELD(limits), "The most that a figure may grow; repeatable" },
    { "force",  0,   NULL,     option_flag,   FIELD(is_forced), "Judge limits though the runs are not alike" },
    { "format", 0,   "FORMAT", parse_format,  FIELD(format), "One of those below" },
    { "output", 'o', "FILE",   option_text,   FIELD(output), "Write to FILE" },
    { "sort",   0,   "EVENT",  option_text,   FIELD(event),  "Show this, and not cycles" },
    { "top",    0,   "N",      option_number, FIELD(top),    "Show N functions (default 20); 0 for all" },
    { NULL },
    /* clang-format on */
};

static const struct example examples[] = {
    { "sim diff old new --limit cycles=1%", "Show what changed, and fail if the run got more than 1% slower." },
    { "sim diff old new --limit parse:instructions=5000", "Hold one function, with all that it calls, to a limit." },
    { "sim diff old new --format markdown -o comment.md", "Write a comment for a pull request." },
    { NULL },
};

const struct command diff_command = {
    .name = "diff",
    .usage = "OLD NEW [OPTIONS]",
    .summary = "Show what changed between two profiles, and gate on it",
    .details = "A LIMIT is [FUNCTION:]FIGURE=AMOUNT, where the amount is a number or a percentage.\n"
               "A FIGURE is an event, such as cycles or instructions; calls; or for firmware,\n"
               "stack (peak bytes) or interrupt (worst cycles).\n\n"
               "OLD and NEW are files, or directories whose profiles are added up. The exit\n"
               "status is 1 if a limit is exceeded, or if there is a limit and a new run\n"
               "crashed, was cut short, has another status or is missing; 2 on an error.\n",
    .write_more_help = write_formats,
    .examples = examples,
    .syntax = { options, OPERANDS_FOR_SIM, .max_operands = 2 },
    .error_status = EXIT_ERROR,
    .main = diff_main,
};
