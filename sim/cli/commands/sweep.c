/* `sim sweep`: its options and its messages. sim/sweep plans the points, runs them and formats the results. */
#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "cpu/timing/core/loading.h"
#include "profile/store/store.h"
#include "sim/cli/commands/command.h"
#include "sim/cli/options/message.h"
#include "sim/cli/options/run_options.h"
#include "sim/cli/options/shell_word.h"
#include "sim/layer/scope.h"
#include "sim/platform/environment.h"
#include "sim/sweep/collect.h"
#include "sim/sweep/formats.h"
#include "sim/sweep/inputs.h"
#include "sim/sweep/plot.h"
#include "sim/sweep/results.h"
#include "sim/sweep/runner.h"
#include "support/base/alloc.h"
#include "support/text/parse.h"

enum {
    MAX_FAILURES_SHOWN = 20,
};

enum sweep_format {
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_SVG,
};

static const char *const format_names[] = {
    [FORMAT_TEXT] = "text",
    [FORMAT_CSV] = "csv",
    [FORMAT_JSON] = "json",
    [FORMAT_SVG] = "svg",
};

static file_writer *const format_writers[] = {
    [FORMAT_TEXT] = sweep_write_text,
    [FORMAT_CSV] = sweep_write_csv,
    [FORMAT_JSON] = sweep_write_json,
    [FORMAT_SVG] = sweep_write_svg,
};

struct sweep_settings {
    struct run_settings run; /* The shared options, parsed to check them. Each point gets them as they were typed. */
    struct sweep sweep;
    enum timing_level needed_timing; /* The first level on which every --set has an effect. */
    unsigned format;
    uint64_t jobs, point;
    bool prints_jobs, only_collects;
};

static bool parse_cores(const char *value, void *field, struct error *err)
{
    return sweep_add_values(field, CORE_AXIS, strlen(CORE_AXIS), value, err);
}

/* One board is only passed on to the points, so that it is in neither their labels nor their directories' names. */
static bool parse_boards(const char *value, void *field, struct error *err)
{
    struct sweep_settings *settings = field;

    if (strchr(value, ','))
        return sweep_add_values(&settings->sweep, BOARD_AXIS, strlen(BOARD_AXIS), value, err);
    settings->run.machine.board = value;
    return true;
}

/* For an option of `sim run` whose value is a number. The values are checked before any point runs. */
static bool add_numbers(struct sweep *sweep, const char *name, const char *list, struct error *err)
{
    option_parser *parse = option_named(machine_option_table, name)->parse;
    unsigned number;

    if (!sweep_add_values(sweep, name, strlen(name), list, err))
        return false;
    ARRAY_FOR_EACH (axis, &sweep->axes)
        ARRAY_FOR_EACH (value, &axis->values)
            if (strcmp(axis->name, name) == 0 && !parse(*value, &number, err))
                return false;
    return true;
}

static bool parse_cpus(const char *value, void *field, struct error *err)
{
    return add_numbers(field, CPUS_AXIS, value, err);
}

static bool parse_page_sizes(const char *value, void *field, struct error *err)
{
    return add_numbers(field, PAGE_SIZE_AXIS, value, err);
}

static bool parse_values(const char *value, void *field, struct error *err)
{
    struct sweep_settings *settings = field;
    const char *equals = strchr(value, '=');

    if (!equals || !memchr(value, '.', equals - value))
        return error_set(err, "expected SECTION.KEY=VALUE,VALUE, such as l1d.size=8K,16K");
    settings->needed_timing = MAX(settings->needed_timing, core_override_level(value));
    return sweep_add_values(&settings->sweep, value, equals - value, equals + 1, err);
}

static bool parse_format(const char *value, void *field, struct error *err)
{
    return parse_choice("format", format_names, COUNT(format_names), value, field, err);
}

#define FIELD(name) offsetof(struct sweep_settings, name)

static const struct option options[] = {
    /* clang-format off */
    { "set",        0,   "SECTION.KEY=A,B", parse_values, 0,
      "The values to try; repeatable" },
    { "core",       0,   "A,B",             parse_cores,  FIELD(sweep),
      "The cores to try" },
    { "board",      0,   "A,B",             parse_boards, 0,
      "The board, or the boards to try" },
    { "cpus",       0,   "A,B",             parse_cpus,   FIELD(sweep),
      "The numbers of processors to tell it of" },
    { "page-size",  0,   "A,B",             parse_page_sizes, FIELD(sweep),
      "The sizes of pages to try" },
    { "jobs",       'j', "N",               option_count, FIELD(jobs),
      "Points at a time (default: one for each CPU)" },
    { "output",     'o', "DIR",             option_text,  FIELD(sweep.directory),
      "Where all results go (default: sim-sweep)" },
    { "format",     0,   "FORMAT",          parse_format, FIELD(format),
      "What to print: text, csv, json or svg" },
    { "print-jobs", 0,   NULL,              option_flag,  FIELD(prints_jobs),
      "Only print a shell command for each point" },
    { "point",      0,   "N",               option_count, FIELD(point),
      "Only run the Nth point, counting from 1" },
    { "collect",    0,   NULL,              option_flag,  FIELD(only_collects),
      "Run nothing, and report on what is there" },
    { "in-place",   0,   NULL,              option_flag,  FIELD(sweep.is_in_place),
      "Let the points change your files, one at a time" },
    { NULL },
    /* clang-format on */
};

static char *option_as_word(const struct option_use *use)
{
    if (use->value)
        return alloc_printf("--%s=%s", use->option->name, use->value);
    return alloc_printf("--%s", use->option->name);
}

static bool is_named(const struct option_use *use, const char *name)
{
    return strcmp(use->option->name, name) == 0;
}

/* Collects the options for each point's `sim run`: all except the sweep's own and those that it sets itself. */
static void pass_on_options(struct sweep_settings *settings, const struct command_line *line)
{
    ARRAY_FOR_EACH (use, &line->options) {
        bool is_own = use->option >= options && use->option < options + COUNT(options);
        if (!is_own && !is_named(use, "quiet") && !is_named(use, "profile") && !is_named(use, "isolate")) {
            char *word = option_as_word(use);
            *ARRAY_PUSH(&settings->run.machine.texts) = word; /* That list owns the word, and frees it. */
            *ARRAY_PUSH(&settings->sweep.options) = word;
        }
        /* Each point would take `now` for a different moment, so all get the moment that was parsed here. */
        if (is_named(use, "date") && strcasestr(use->value, "now") && !settings->sweep.date_option)
            settings->sweep.date_option =
                alloc_printf("--date=@%" PRId64, start_date_seconds(&settings->run.machine.date));
    }

    struct machine_options *machine = &settings->run.machine;
    if (machine->board) {
        *ARRAY_PUSH(&settings->sweep.options) = "--board";
        *ARRAY_PUSH(&settings->sweep.options) = machine->board;
    }

    struct timing_choice timing = machine->timing;
    if (!timing.is_given && settings->needed_timing == LEVEL_DETAILED)
        *ARRAY_PUSH(&settings->sweep.options) = "--timing=detailed";
    if (timing.is_given && timing.level < settings->needed_timing)
        message("some of the figures of --set change nothing under %s timing; leave out --timing %s",
                timing_level_names[timing.level], timing_level_names[timing.level]);
}

static void print_word(const char *text)
{
    char *word = shell_word(text);

    printf(" %s", word);
    free(word);
}

static bool print_jobs(const struct sweep *sweep, const struct command_line *line, struct error *err)
{
    char directory[PATH_MAX], self[PATH_MAX];

    if (!getcwd(directory, sizeof directory) || !realpath("/proc/self/exe", self))
        return error_set(err, "cannot find the current directory, or sim itself; change to one that exists");
    for (size_t point = 0; point < sweep->points.count; point++) {
        fputs("cd", stdout);
        print_word(directory);
        fputs(" &&", stdout);
        print_word(self);
        printf(" sweep --point=%zu", point + 1);
        ARRAY_FOR_EACH (use, &line->options) {
            char *option = option_as_word(use);
            if (!is_named(use, "print-jobs") && !is_named(use, "point"))
                print_word(option);
            free(option);
        }
        fputs(" --", stdout);
        ARRAY_FOR_EACH (word, &line->operands)
            print_word(*word);
        putchar('\n');
    }
    return true;
}

/* Saves every format but text in the sweep's directory, and prints the one that was asked for. */
static bool write_results(const struct sweep_settings *settings, struct error *err)
{
    struct sweep_results results;
    bool ok = sweep_results_init(&results, &settings->sweep, err);

    for (size_t format = 0; ok && format < COUNT(format_names); format++) {
        if (format == FORMAT_TEXT)
            continue;

        char *path = alloc_printf("%s/sweep.%s", settings->sweep.directory, format_names[format]);
        ok = store_file(&results, format_writers[format], path, err);
        free(path);
    }
    results.terminal = terminal_behind(STDOUT_FILENO);
    if (ok)
        format_writers[settings->format](&results, stdout);
    if (ok && !settings->run.is_quiet && fflush(stdout) == 0)
        message("wrote sweep.csv, sweep.json, sweep.svg and each point's profile to %s", settings->sweep.directory);
    sweep_results_free(&results);
    return ok;
}

static void announce_failures(const struct sweep *sweep, size_t first, size_t end)
{
    unsigned shown = 0;

    for (size_t point = first; point < end && shown < MAX_FAILURES_SHOWN; point++) {
        char *label = sweep_label(sweep, point);
        if (sweep->points.items[point].failure) {
            message("%s failed: %s", label, sweep->points.items[point].failure);
            shown++;
        }
        free(label);
    }
}

static void announce_reuse(const struct sweep *sweep, size_t count)
{
    if (sweep->reused_count > 0)
        message("reused %zu of %zu points, since nothing that they read has changed", sweep->reused_count, count);
    if (sweep->outdated_count > 0)
        message("ran %zu of %zu points again, since %s", sweep->outdated_count, count, sweep->why_outdated);
}

static void announce_files(const struct sweep *sweep, size_t first, size_t end)
{
    static const char *const kept[] = { KEPT_FILES, KEPT_OTHER_FILES };

    for (size_t i = 0; i < COUNT(kept); i++) {
        bool is_found = false;
        for (size_t point = first; point < end && !is_found; point++) {
            char *path = point_path(&sweep->points.items[point], kept[i]);
            is_found = access(path, F_OK) == 0;
            if (is_found)
                message("your files are unchanged; each point keeps what it wrote, as in %s", path);
            free(path);
        }
    }
}

static unsigned count_processors(void)
{
    cpu_set_t processors;
    return sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) : 1;
}

static bool run_and_report(struct sweep_settings *settings, struct error *err)
{
    struct sweep *sweep = &settings->sweep;
    size_t first = settings->point ? settings->point - 1 : 0;
    size_t end = settings->point ? settings->point : sweep->points.count;
    unsigned default_jobs = sweep->is_in_place ? 1 : count_processors();
    unsigned jobs = MIN(settings->jobs ? settings->jobs : default_jobs, end - first);
    bool shows_progress = !settings->run.is_quiet && !settings->point && terminal_behind(STDERR_FILENO).can_move_cursor;

    if (end > sweep->points.count)
        return error_set(err, "--point: the sweep has no such point; give a number from 1 to %zu", sweep->points.count);
    if (settings->only_collects)
        sweep_find_done(sweep, first, end);
    else if (!profile_prepare_directory(sweep->directory, err) ||
             !sweep_run(sweep, first, end, jobs, shows_progress, err))
        return false;

    size_t done = sweep_collect(sweep, first, end);
    if (done > 0 && !settings->point && !write_results(settings, err))
        return false;
    if (!settings->run.is_quiet) {
        announce_reuse(sweep, end - first);
        announce_files(sweep, first, end);
    }
    announce_failures(sweep, first, end);
    return done == end - first || error_set(err, "%zu of %zu points failed; the same command tries only those again",
                                            end - first - done, end - first);
}

static bool run_sweep(struct sweep_settings *settings, const struct command_line *line, struct error *err)
{
    if (line->operands.count == 0)
        return error_set(err, "name the program to run; --help shows the usage");
    if (settings->run.supervision.gdb.is_wanted)
        return error_set(err, "--gdb is for one run; use it with sim run");
    if (settings->run.saved_board)
        return error_set(err, "--save-board is for one run; use it with sim run, and give the sweep that --board");
    if (settings->run.machine.process.writes_root && !settings->sweep.is_in_place)
        return error_set(err, "--write-root would let the points see each other's writes; use it once with sim run");

    const struct machine_options *run = &settings->run.machine;
    char **environment = environment_create(run->inherits_environment, &run->variables, &run->unset);
    settings->sweep.program = line->operands.items;
    settings->sweep.inputs = sweep_describe_inputs(line->operands.items[0], run, environment);
    free(environment);
    pass_on_options(settings, line);
    return sweep_plan(&settings->sweep, err) &&
           (settings->prints_jobs ? print_jobs(&settings->sweep, line, err) : run_and_report(settings, err));
}

static int sweep_main(const struct command *command, const struct command_line *line)
{
    struct sweep_settings settings = {
        .run.machine = machine_default_options(),
        .sweep.directory = "sim-sweep",
        .format = FORMAT_TEXT,
    };
    struct error err;

    shared_stdin_init(&settings.sweep.standard_input);
    bool ok = command_line_apply(line, &settings, &err) && run_sweep(&settings, line, &err);

    sweep_free(&settings.sweep);
    run_settings_free(&settings.run);
    return ok ? EXIT_SUCCESS : command_fail(command, &err);
}

static const struct example examples[] = {
    { "sim sweep ./app --set l1d.size=8K,16K,32K", "Ask what a smaller cache would cost, and where." },
    { "sim sweep ./app --core cortex-a7,cortex-a53 --set latency.mul=2,4", "Try all four combinations." },
    { "sim sweep ./app --board raspberry-pi-3,raspberry-pi-4", "Compare two boards." },
    { "sim sweep ./app --set l2.size=256K,1M --print-jobs | parallel",
      "Leave the running to GNU parallel; then --collect." },
    { NULL },
};

const struct command sweep_command = {
    .name = "sweep",
    .usage = "PROGRAM [ARGS] [OPTIONS] [-- ARGS]",
    .summary = "Run a program on every combination of boards, cores and parameters",
    .details = "Each point is a `sim run`, with detailed timing if only that has one of the figures.\n"
               "It finds your files as they are, and keeps what it writes in its own directory.\n"
               "Points that are done are not run again, unless something that they read has\n"
               "changed. If a point fails, the others are kept, and the exit status is 2.\n",
    .examples = examples,
    .syntax = { options, OPERANDS_FOR_GUEST_AMONG_OPTIONS, .shared = run_options },
    .error_status = EXIT_ERROR,
    .main = sweep_main,
};
