#include "sim/cli/commands/launch.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "profile/formats/report.h"
#include "profile/model/names.h"
#include "profile/store/store.h"
#include "sim/cli/commands/stats_report.h"
#include "sim/cli/options/message.h"
#include "sim/machine/library/environment.h"
#include "support/base/alloc.h"

struct exit_plan {
    int status;
    int signal; /* The one that ended the run, or 0. */
};

static void print_lines(const char *text)
{
    while (*text) {
        int length = (int)strcspn(text, "\n");
        message("%.*s", length, text);
        text += length + (text[length] == '\n');
    }
}

/* Returns the exit status. */
static int announce_ending(const struct machine *machine, const struct machine_outcome *outcome,
                           const struct run_settings *settings)
{
    uint64_t instructions = outcome->total.instructions;
    int code = (int)outcome->ending.code;

    switch (outcome->ending.reason) {
    case ENDING_EXIT:
        return code;
    case ENDING_SIGNAL:
        if (code != SIGPIPE) /* As after `| head`, which a shell does not remark on either. */
            print_lines(machine_postmortem(machine));
        return EXIT_SIGNAL_BASE + code;
    case ENDING_INSTRUCTION_LIMIT:
        message("stopped at the limit of %" PRIu64 " instructions (--max-instructions)", instructions);
        return EXIT_LIMIT;
    case ENDING_TIMEOUT:
        message("stopped at the limit of %g s (--timeout), after %" PRIu64 " instructions", settings->machine.timeout,
                instructions);
        return EXIT_LIMIT;
    case ENDING_STOP_SYMBOL:
        if (!settings->is_quiet)
            message("stopped at %s, after %" PRIu64 " instructions", settings->machine.stop_symbol, instructions);
        return EXIT_SUCCESS;
    case ENDING_INTERRUPTED:
        message("interrupted by SIG%s, after %" PRIu64 " instructions", sigabbrev_np(code), instructions);
        return EXIT_SIGNAL_BASE + code;
    case ENDING_DEADLOCK:
        print_lines(machine_postmortem(machine));
        return EXIT_LIMIT;
    case ENDING_FINAL_LOOP:
        if (!settings->is_quiet)
            print_lines(machine_postmortem(machine));
        return EXIT_SUCCESS;
    case ENDING_DUMP:
    case ENDING_MERGED:
    case ENDING_OTHER:
    case ENDING_COUNT:
        break;
    }
    return EXIT_SIMULATOR_ERROR;
}

static void suggest_next_command(const char *directory, const char *gmon)
{
    if (strcmp(directory, ".") == 0) {
        message("wrote sim.profile, %s and gmon.syms; for the call graph, try: sim report", gmon);
        return;
    }

    char *word = shell_word(directory);
    message("wrote sim.profile, %s and gmon.syms to %s; for the call graph, try: sim report %s", gmon, directory, word);
    free(word);
}

static void warn_of_outside_inputs(const struct profile *profile)
{
    ARRAY_FOR_EACH (input, &profile->outside_inputs)
        message("the next run may differ, because this one depended on %s", *input);
}

/* `exec` keeps earlier profiles, since a test suite runs it many times over. */
static struct profile_place place_for(const struct run_settings *settings, const char *gmon_name)
{
    return (struct profile_place){ settings->directory, !settings->machine.process.repeatable, gmon_name,
                                   settings->parts_written };
}

static bool save_profile(struct machine *machine, const struct run_settings *settings, struct error *err)
{
    struct profile *profile = machine_profile(machine);
    const char *prefix = getenv("GMON_OUT_PREFIX");
    char *gmon_name = prefix && prefix[0] ? alloc_printf("%s.%d", prefix, getpid()) : NULL;
    struct profile_place place = place_for(settings, gmon_name);
    bool saved = profile_save(profile, &place, err);

    if (!settings->is_quiet) {
        report_write_summary(profile, MESSAGE_PREFIX, stderr);
        if (settings->machine.process.repeatable)
            warn_of_outside_inputs(profile);
        if (settings->machine.process.repeatable && settings->date.was_read)
            message("the program read the date, which started at %s; --date sets another",
                    start_date_text(&settings->date).text);
        if (saved)
            suggest_next_command(settings->directory, gmon_name ? gmon_name : "gmon.out");
    }
    free(gmon_name);
    profile_free(profile);
    return saved;
}

static void save_part(void *context, const struct profile *part, const char *label)
{
    struct run_settings *settings = context;
    char *shown = display_text(label);
    struct profile_place place = place_for(settings, NULL);
    struct error err;

    settings->parts_written++;
    if (!profile_save_part(part, &place, &settings->parts_written, &err))
        message("%s", err.message);
    else if (!settings->is_quiet)
        message(label[0] ? "wrote sim.profile.%u (%s)" : "wrote sim.profile.%u%s", settings->parts_written, shown);
    free(shown);
}

/* A name that has matched nothing is an error if the run has come to its end. Any other ending keeps its own status. */
static bool check_names(const struct machine *machine, enum profile_ending ending, struct error *err)
{
    if (machine_check_stop_symbol(machine, err) && machine_check_selection(machine, err))
        return true;
    if (ending == ENDING_EXIT || ending == ENDING_STOP_SYMBOL || ending == ENDING_FINAL_LOOP)
        return false;
    message("%s", err->message);
    return true;
}

static bool spares_inputs(const struct run_settings *settings, struct error *err)
{
    const struct machine_options *options = &settings->machine;
    const char *files[] = { options->process.path, options->core.name_or_path, options->board, "/dev/stdin" };
    bool ok = true;

    for (size_t i = 0; ok && i < COUNT(files); i++)
        ok = !files[i] || profile_spares(settings->directory, files[i], err);
    for (char *const *word = options->process.arguments; ok && *word; word++) {
        const char *equals = strchr(*word, '='); /* As in --input=FILE. */
        ok = profile_spares(settings->directory, *word, err) &&
             (!equals || profile_spares(settings->directory, equals + 1, err));
    }
    return ok;
}

static bool run_machine(struct machine *machine, const struct run_settings *settings, struct exit_plan *plan,
                        struct error *err)
{
    bool profiles = settings->machine.engine.profile;
    if (profiles && !(profile_prepare_directory(settings->directory, err) && spares_inputs(settings, err)))
        return false;

    /* A file that grows past the user's limit must fail the write, and not end the simulator. */
    signal(SIGXFSZ, SIG_IGN);

    struct machine_outcome outcome = machine_run(machine);
    enum profile_ending reason = outcome.ending.reason;
    if (reason != ENDING_EXIT && reason != ENDING_SIGNAL)
        inheritance_restore_terminal(&settings->machine.process.inherited);
    plan->status = announce_ending(machine, &outcome, settings);
    plan->signal = reason == ENDING_SIGNAL || reason == ENDING_INTERRUPTED ? (int)outcome.ending.code : 0;

    struct stats *stats = settings->machine.engine.stats;
    stats_enter(stats, PHASE_WRITING_PROFILE);
    bool ok = !profiles || save_profile(machine, settings, err);
    ok = machine_finish_files(machine, settings->is_quiet, err) && ok;
    if (stats)
        stats_write(stats, outcome.total.instructions, MESSAGE_PREFIX, stderr);
    return ok && check_names(machine, outcome.ending.reason, err);
}

static void warn_of_idle_options(const struct machine *machine, const struct run_settings *settings)
{
    ARRAY_FOR_EACH (override, &settings->overrides) {
        if (!machine_has_detailed_timing(machine) && core_override_is_detailed(*override))
            message("--set %s changes nothing under fast timing; add --timing detailed", *override);
    }
    if (machine_is_firmware(machine) && settings->machine.process.strace)
        message("--strace shows nothing, since firmware makes no system calls; --trace shows its instructions");
}

static void complete_machine_options(struct run_settings *settings, char *const *words, char **environment)
{
    struct machine_options *options = &settings->machine;

    options->process.path = words[0];
    options->process.arguments = words + 1;
    options->process.environment = environment;
    options->process.warn = print_lines;
    options->core.overrides = settings->overrides.items;
    options->core.override_count = settings->overrides.count;
    options->debug_directories = settings->debug_directories.items;
    options->debug_directory_count = settings->debug_directories.count;
    options->only = settings->only.items;
    options->only_count = settings->only.count;
    options->on_part = save_part;
    options->part_context = settings;
    options->engine.profile |= settings->directory || settings->only.count > 0;
    if (!settings->directory)
        settings->directory = ".";
    options->process.output_directory = settings->directory;
    options->process.profiles = options->engine.profile;
    options->process.date = &settings->date;

    options->shows_progress =
        !settings->is_quiet && !options->trace && !options->process.strace && !options->gdb.is_wanted;
    options->engine.stats = settings->shows_stats ? &settings->stats : NULL;
}

static bool run_program(char *const *words, struct run_settings *settings, struct exit_plan *plan, struct error *err)
{
    if (!words[0])
        return error_set(err, "name the program to run; --help shows the usage");
    if (!settings->machine.process.repeatable && settings->date.offset != 0)
        return error_set(err, "--date needs `sim run`, since `sim exec` uses the host's clock");

    char **environment = environment_create(settings->inherits_environment, &settings->variables, &settings->unset);
    complete_machine_options(settings, words, environment);
    stats_enter(settings->machine.engine.stats, PHASE_SYSTEM);

    struct machine *machine = machine_create(&settings->machine, err);
    bool ok = false;
    if (machine) {
        warn_of_idle_options(machine, settings);
        ok = run_machine(machine, settings, plan, err);
        machine_destroy(machine);
    }
    free(environment);
    return ok;
}

/* A core dump would be of the simulator. A limit of 0 would not stop one that the host pipes to a program. */
static void die_of(int number)
{
    sigset_t only;

    fflush(NULL);
    prctl(PR_SET_DUMPABLE, 0);
    signal(number, SIG_DFL);
    sigemptyset(&only);
    sigaddset(&only, number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    kill(getpid(), number);
}

int launch(const struct command *command, const struct command_line *line, struct run_settings *settings)
{
    struct program_options *process = &settings->machine.process;
    struct exit_plan plan = { .status = EXIT_SIMULATOR_ERROR };
    struct error err;

    inheritance_capture(&process->inherited);
    if (!command_line_apply(line, settings, &err) || !run_program(line->operands.items, settings, &plan, &err))
        plan = (struct exit_plan){ .status = command_fail(command, &err) };

    bool stands_in_for_program = !process->repeatable;
    inheritance_free(&process->inherited);
    run_settings_free(settings);
    if (stands_in_for_program && plan.signal != 0)
        die_of(plan.signal);
    return plan.status;
}
