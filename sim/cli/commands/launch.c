/* What `sim run` and `sim exec` share: running a program through the library, and telling the user how that went. */
#include "sim/cli/commands/launch.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "cpu/timing/core/loading.h"
#include "profile/model/runs.h"
#include "profile/store/store.h"
#include "sim/cli/commands/assumptions.h"
#include "sim/cli/commands/saving.h"
#include "sim/cli/commands/stats_report.h"
#include "sim/cli/commands/supervisor.h"
#include "sim/cli/options/message.h"
#include "sim/layer/outcome.h"
#include "sim/machine/library/entry.h"
#include "sim/machine/run/machine.h"
#include "sim/machine/run/running.h"
#include "sim/machine/run/verdict.h"
#include "sim/machine/sim.h"
#include "sim/machine/watch/duration.h"
#include "support/base/alloc.h"

/* How sim itself is to end. */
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

static void announce_time(const struct run_settings *settings, uint64_t instructions)
{
    char *duration = duration_text(settings->machine.process.verdict.run_for);

    message("the firmware ran for %s (--run-for), and %" PRIu64 " instructions", duration, instructions);
    free(duration);
}

/* Tells the user how the run ended, unless the program simply exited. Returns the exit status. */
static int announce_ending(const struct machine *machine, struct run_ending ending, const struct run_settings *settings)
{
    uint64_t instructions = engine_clock(machine->engine).instructions;
    int code = (int)ending.code;

    switch (ending.reason) {
    case ENDING_EXIT:
        if (machine->is_firmware && machine_postmortem(machine)) /* It has come to the loop in _exit. */
            print_lines(machine_postmortem(machine));
        return code;
    case ENDING_SIGNAL:
        if (code != SIGPIPE) /* As after `| head`, which a shell does not remark on either. */
            print_lines(machine_postmortem(machine));
        return EXIT_SIGNAL_BASE + code;
    case ENDING_INSTRUCTION_LIMIT:
        message("stopped at the limit of %" PRIu64 " instructions (--max-instructions)", instructions);
        return EXIT_LIMIT;
    case ENDING_TIMEOUT:
        message("stopped at the limit of %g s (--timeout), after %" PRIu64 " instructions",
                settings->supervision.timeout, instructions);
        return EXIT_LIMIT;
    case ENDING_STOP_SYMBOL:
        if (!settings->is_quiet)
            message("stopped at %s, after %" PRIu64 " instructions", settings->machine.stop_symbol, instructions);
        return EXIT_SUCCESS;
    case ENDING_INTERRUPTED:
        message("interrupted by SIG%s, after %" PRIu64 " instructions", sigabbrev_np(code), instructions);
        return EXIT_SIGNAL_BASE + code;
    case ENDING_EXPECTED_TEXT:
        if (!settings->is_quiet)
            message("the firmware printed the expected text, after %" PRIu64 " instructions", instructions);
        return EXIT_SUCCESS;
    case ENDING_RUN_FOR:
        if (!settings->is_quiet)
            announce_time(settings, instructions);
        return EXIT_SUCCESS;
    case ENDING_STOP_AFTER:
        if (!settings->is_quiet)
            message("stopped at the end of the window (--stop-after), after %" PRIu64 " instructions in all",
                    instructions);
        return EXIT_SUCCESS;
    case ENDING_FAIL_SYMBOL:
    case ENDING_ERROR_HANDLER:
    case ENDING_MASKED_LOOP:
        print_lines(machine_postmortem(machine));
        return EXIT_FAILURE;
    case ENDING_DEADLOCK:
    case ENDING_UNKNOWN_LOOP:
    case ENDING_RESET_LOOP:
        print_lines(machine_postmortem(machine));
        return EXIT_LIMIT;
    case ENDING_FINAL_LOOP:
        if (!settings->is_quiet)
            print_lines(machine_postmortem(machine));
        return EXIT_SUCCESS;
    case ENDING_MISSING_TEXT:
    case ENDING_NO_WINDOW:
    case ENDING_SHORT_WINDOW:
    case ENDING_DUMP:
    case ENDING_MERGED:
    case ENDING_OTHER:
    case ENDING_COUNT:
        break;
    }
    return EXIT_SIMULATOR_ERROR;
}

/* A text of --expect that is missing makes any run fail. One that has failed already keeps its status. */
static int announce_verdict(const struct machine *machine, const struct run_settings *settings)
{
    bool is_overruled = machine->ending.reason == ENDING_MISSING_TEXT;
    int status = announce_ending(machine, is_overruled ? machine->overruled : machine->ending, settings);
    char *missing = machine_report_missing_text(machine);

    if (!missing)
        return status;
    print_lines(missing);
    free(missing);
    return (uint8_t)status != EXIT_SUCCESS ? status : EXIT_FAILURE;
}

/*
 * Checks that --stop-at and --only have matched something, and that the window has opened. If not, a run that came to
 * its end fails. A run that was cut short only gets a message, and keeps its own status.
 */
static bool check_names(struct machine *machine, enum profile_ending ending, struct error *err)
{
    if (machine_check_stop_symbol(machine, err) && machine_check_selection(machine, err))
        return true;
    if (ending_is_intended(ending))
        return false;
    message("%s", err->message);
    return true;
}

/* Reports the run's ending, and writes its files. */
static bool finish_run(struct machine *machine, const struct run_settings *settings, struct exit_plan *plan,
                       struct error *err)
{
    const struct machine_options *options = machine->options;
    struct run_ending ending = machine->ending;
    struct stats *stats = options->engine.stats;

    if (ending.reason != ENDING_EXIT && ending.reason != ENDING_SIGNAL)
        inheritance_restore_terminal(&options->process.inherited);
    assumptions_announce(machine, settings);
    plan->status = announce_verdict(machine, settings);
    window_warn_if_short(&machine->window, ending.reason);
    plan->signal = ending.reason == ENDING_SIGNAL || ending.reason == ENDING_INTERRUPTED ? (int)ending.code : 0;

    stats_enter(stats, PHASE_WRITING_PROFILE);
    bool ok = !options->engine.profile || save_final_profile(machine, settings, err);
    ok = assumptions_save(machine, settings, err) && ok;
    ok = layer_finish(machine->layer, print_lines, settings->is_quiet, err) && ok;
    if (stats)
        stats_write(stats, engine_clock(machine->engine).instructions, MESSAGE_PREFIX, stderr);
    return ok && check_names(machine, ending.reason, err);
}

static void warn_of_ineffective_options(const struct machine *machine)
{
    ARRAY_FOR_EACH (override, &machine->options->overrides) {
        enum timing_level needed = core_override_level(*override);
        if (machine->guest.timing < needed)
            message("--set %s changes nothing under %s timing; add --timing %s", *override,
                    timing_level_names[machine->guest.timing], timing_level_names[needed]);
    }
    if (machine->is_firmware && machine->options->process.strace)
        message("--strace shows nothing, since firmware makes no system calls; --trace shows its instructions");
}

static void complete_settings(struct run_settings *settings)
{
    struct machine_options *options = &settings->machine;

    options->process.warn = print_lines;
    options->on_part = save_profile_part;
    options->part_context = settings;
    options->code_watch.dump = stderr;
    options->engine.profile |= settings->directory || options->only.count > 0 || window_has_start(&options->window);
    options->engine.stats = settings->shows_stats ? &settings->stats : NULL;
    if (!settings->directory)
        settings->directory = ".";
    options->process.output_directory = settings->directory;
    settings->supervision.shows_progress =
        !settings->is_quiet && !options->trace && !options->process.strace && !settings->supervision.gdb.is_wanted;
}

/* A failure is described in `sim->error`. */
static bool load_and_run(struct sim *sim, struct supervisor *supervisor, char *const *words,
                         const struct run_settings *settings, struct exit_plan *plan)
{
    struct error *err = &sim->error;

    if (!supervisor_prepare(supervisor, sim->options, err) || !sim_load(sim, words[0], (const char *const *)words + 1))
        return false;
    warn_of_ineffective_options(sim->machine);
    if (!assumptions_prepare(sim->machine, settings, err))
        return false;
    if (sim->options->engine.profile && !(profile_prepare_directory(settings->directory, err) &&
                                          check_profile_spares_inputs(sim->options, settings->directory, err)))
        return false;
    if (!supervisor_run(supervisor, sim))
        return false;

    /* finish_run reaches into the machine without sim.h, so it has to enter the library by itself. */
    struct entry entry;
    if (setjmp(*entry_begin(&entry, sim)) != 0)
        return entry_end_out_of_memory(&entry);
    return entry_end(&entry, finish_run(sim->machine, settings, plan, err));
}

static bool run_program(char *const *words, struct run_settings *settings, struct exit_plan *plan, struct error *err)
{
    if (!words[0])
        return error_set(err, "name the program to run; --help shows the usage");
    if (!settings->machine.process.repeatable && settings->machine.date.offset != 0)
        return error_set(err, "--date needs `sim run`, since `sim exec` uses the host's clock");

    complete_settings(settings);
    stats_enter(settings->machine.engine.stats, PHASE_SYSTEM);

    struct supervisor supervisor = { .wanted = settings->supervision };
    struct sim *sim = sim_create();
    if (!sim)
        alloc_fail();
    sim->options = &settings->machine;

    bool ok = load_and_run(sim, &supervisor, words, settings, plan);
    *err = sim->error;
    sim_destroy(sim);
    supervisor_free(&supervisor);
    return ok;
}

/*
 * Ends sim by the signal that ended the program, with no core dump, which would be of the simulator. It uses prctl,
 * since RLIMIT_CORE does not stop a dump that the host pipes to a program.
 */
static void die_of_signal(int number)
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

    /* Only `sim exec` is not repeatable. Its caller must see the same death as if it had run the program itself. */
    bool stands_in_for_program = !process->repeatable;
    inheritance_free(&process->inherited);
    run_settings_free(settings);
    if (stands_in_for_program && plan.signal != 0)
        die_of_signal(plan.signal);
    return plan.status;
}
