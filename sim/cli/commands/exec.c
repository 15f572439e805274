/* `sim exec`, which also takes qemu-user's options and variables, so that it can replace qemu-user. */
#include "sim/cli/commands/exec.h"

#include <string.h>
#include <strings.h>

#include "sim/cli/commands/launch.h"
#include "sim/cli/options/message.h"
#include "sim/cli/options/qemu_options.h"
#include "sim/platform/page_size.h"
#include "support/base/alloc.h"
#include "support/text/parse.h"

#define BLANKS " \t\r\n"

/* Turns QEMU's name into that of the same core here, or of a near relative. Properties after a comma are ignored. */
static bool parse_cpu(const char *value, void *field, struct error *err)
{
    struct run_settings *settings = field;
    char *name = machine_options_keep(&settings->machine, value);

    (void)err;
    name[strcspn(name, ",")] = '\0';
    if (qemu_asks_for_list(name))
        ((struct exec_settings *)field)->answer = qemu_list_cpus;

    const char *known = strcasecmp(name, "any") == 0 ? "max" : core_by_other_name(name).core;
    settings->machine.core = known ? known : name;
    return true;
}

/* -E, which sets variables. */
static bool parse_assignments(const char *value, void *field, struct error *err)
{
    struct run_settings *settings = field;
    char *rest;

    for (char *word = strtok_r(machine_options_keep(&settings->machine, value), ",", &rest); word;
         word = strtok_r(NULL, ",", &rest)) {
        if (word[0] == '=' || !strchr(word, '='))
            return error_set(err, "'%.100s' is not NAME=VALUE; for a value with commas, use --env", word);
        *ARRAY_PUSH(&settings->machine.variables) = word;
    }
    return true;
}

/* -U, which removes variables, including any that an earlier -E has set. */
static bool parse_removals(const char *value, void *field, struct error *err)
{
    struct run_settings *settings = field;
    char *rest;

    (void)err;
    for (char *name = strtok_r(machine_options_keep(&settings->machine, value), ",", &rest); name;
         name = strtok_r(NULL, ",", &rest)) {
        size_t kept = 0;
        ARRAY_FOR_EACH (variable, &settings->machine.variables) {
            if (strcspn(*variable, "=") != strlen(name) || strncmp(*variable, name, strlen(name)) != 0)
                settings->machine.variables.items[kept++] = *variable;
        }
        settings->machine.variables.count = kept;
        *ARRAY_PUSH(&settings->machine.unset) = name;
    }
    return true;
}

/* Unlike -L, and even after it, this wants the root to exist. */
static bool parse_sysroot(const char *value, void *field, struct error *err)
{
    struct program_options *options = field;

    options->may_lack_sysroot = false;
    return option_text(value, &options->sysroot, err);
}

/* An empty release asks for the usual one. */
static bool parse_release(const char *value, void *field, struct error *err)
{
    return option_text(value[0] ? value : NULL, field, err);
}

static bool parse_stack_size(const char *value, void *field, struct error *err)
{
    static const struct quantity size = {
        "a size from 4K to 3G",
        1 << 12,
        3u << 30,
        .units = { { "", 1 }, { "K", 1 << 10 }, { "M", 1 << 20 }, { "G", 1 << 30 } },
    };
    unsigned bytes;

    if (!parse_quantity(&size, value, &bytes, err))
        return false;
    *(uint64_t *)field = bytes;
    return true;
}

#define FIELD(member) offsetof(struct run_settings, member)

/* An option whose offset is 0 gets the whole settings as its field. */
static const struct option options[] = {
    /* clang-format off */
    { "cpu",        0,   "NAME",           parse_cpu,         0,
      "The core, by QEMU's name; `help` lists them" },
    { "sysroot",    0,   "DIR",            parse_sysroot,     FIELD(machine.process),
      "The program's root file system, tried before yours" },
    { "set-env",    'E', "NAME=VALUE,...", parse_assignments, 0,
      "Set variables" },
    { "unset-env",  'U', "NAME,...",       parse_removals,    0,
      "Remove variables" },
    { "argv0",      '0', "NAME",           option_text,       FIELD(machine.process.first_argument),
      "The program's argv[0]" },
    { "uname",      'r', "RELEASE",        parse_release,     FIELD(machine.process.kernel_release),
      "The kernel release that it sees" },
    { "page-size",  'p', "4K|16K|64K",     page_size_parse,   FIELD(machine.process.page_size),
      "The size of its pages" },
    { "stack-size", 's', "SIZE",           parse_stack_size,  FIELD(machine.process.stack_size),
      "The limit on its stack" },
    { NULL },
    /* clang-format on */
};

/* Gives the words that the environment stands for. The command line's own are applied later, and so win. */
static char **words_from_environment(struct run_settings *settings)
{
    static const struct {
        const char *variable, *option;
    } variables[] = {
        { "QEMU_LD_PREFIX", "-L" },  { "QEMU_CPU", "--cpu" },       { "QEMU_SET_ENV", "-E" },
        { "QEMU_UNSET_ENV", "-U" },  { "QEMU_ARGV0", "-0" },        { "QEMU_UNAME", "-r" },
        { "QEMU_STACK_SIZE", "-s" }, { "QEMU_GDB", "-g" },          { "QEMU_RAND_SEED", "--seed" },
        { "QEMU_LOG", "-d" },        { "QEMU_LOG_FILENAME", "-D" }, { "QEMU_PLUGIN", "-plugin" },
        { "QEMU_PAGESIZE", "-p" },
    };
    ARRAY(char *) words = { 0 };
    const char *own = getenv("SIM_OPTIONS");
    char *rest;

    for (size_t i = 0; i < COUNT(variables); i++) {
        char *value = getenv(variables[i].variable);
        if (value && value[0]) {
            *ARRAY_PUSH(&words) = (char *)variables[i].option;
            *ARRAY_PUSH(&words) = value;
        }
    }
    if (getenv("QEMU_STRACE"))
        *ARRAY_PUSH(&words) = (char *)"--strace";
    if (getenv("QEMU_PERFMAP"))
        *ARRAY_PUSH(&words) = (char *)"--perf-map";
    for (char *word = strtok_r(machine_options_keep(&settings->machine, own ? own : ""), BLANKS, &rest); word;
         word = strtok_r(NULL, BLANKS, &rest))
        *ARRAY_PUSH(&words) = word;
    *ARRAY_PUSH(&words) = NULL;
    return words.items;
}

static bool apply_environment(const struct command *command, struct run_settings *settings, struct error *err)
{
    char **words = words_from_environment(settings);
    struct command_line line;
    struct error cause;
    bool ok = command_line_parse(&line, &command->syntax, words, &cause) &&
              command_line_apply(&line, settings, &cause) &&
              (line.operands.count == 0 || error_set(&cause, "'%.100s' is not an option", line.operands.items[0]));

    command_line_free(&line);
    free(words);
    return ok || error_set(err, "in SIM_OPTIONS or a QEMU_ variable: %s", cause.message);
}

static int exec_program(const struct command_line *line, const struct kernel_handover *handover)
{
    struct exec_settings settings = { .run.machine = machine_default_options() };
    struct machine_options *machine = &settings.run.machine;
    struct error err;
    FILE *log = NULL;

    machine->process.repeatable = false;
    machine->process.handover = handover;
    machine->process.first_argument = handover ? handover->first_argument : NULL;
    machine->inherits_environment = true;

    bool ok = apply_environment(&exec_command, &settings.run, &err) && command_line_apply(line, &settings, &err) &&
              (settings.answer || qemu_open_log(&settings, &log, &err));
    if (!ok || settings.answer) {
        if (ok)
            settings.answer();
        run_settings_free(&settings.run);
        return ok ? EXIT_SUCCESS : command_fail(&exec_command, &err);
    }

    int status = launch(&exec_command, &(struct command_line){ .operands = line->operands }, &settings.run);
    if (log && (ferror(log) | fclose(log)) != 0) {
        message("-D: could not write all of %s; make room on its disk", settings.log_path);
        return EXIT_SIMULATOR_ERROR;
    }
    return status;
}

static int exec_main(const struct command *command, const struct command_line *line)
{
    (void)command;
    return exec_program(line, NULL);
}

int exec_for_kernel(const struct kernel_handover *handover)
{
    /* The caller's variables could make sim, or the program's loader, read and write any file with those rights. */
    if (handover->gives_privileges) {
        message("%s is set-user-ID or the like, and sim does not run with more rights than its caller; "
                "register sim without the flag C",
                handover->words[0]);
        return EXIT_CANNOT_RUN;
    }
    return exec_program(&(struct command_line){ .operands.items = handover->words }, handover);
}

static const struct example examples[] = {
    { "sim exec ./tests --verbose", "Run a cross-compiled program; --verbose is its own option." },
    { "sim exec --profile -q -o out ./tests", "Profile it as well. Earlier profiles in `out` are kept." },
    { "sim exec -L rootfs -cpu cortex-a53 -E LANG=C ./app", "Use it as you would qemu-user." },
    { NULL },
};

const struct command exec_command = {
    .name = "exec",
    .usage = "[OPTIONS] PROGRAM [ARGS]",
    .summary = "Run a program in your real environment, as qemu-user does",
    .details = "All that follows PROGRAM is the program's. It sees your environment, paths, time\n"
               "and randomness, so its profile may vary. If a signal kills it, sim writes the\n"
               "profile and dies of that signal. Other exit statuses are as for `sim run`.\n\n"
               "One dash will do for a long option. Further options come from SIM_OPTIONS, and\n"
               "from QEMU_LD_PREFIX and qemu-user's other variables. A link to sim that is named\n"
               "qemu-arm, qemu-ppc64le or the like is `sim exec`. So is sim when the kernel starts it\n"
               "for a foreign program, by the rules that `sim --binfmt` prints.\n",
    .write_more_help = qemu_options_write_help,
    .examples = examples,
    .syntax = { options, OPERANDS_FOR_GUEST_ONLY, .shared = run_options, .borrowed = qemu_options },
    .error_status = EXIT_SIMULATOR_ERROR,
    .main = exec_main,
};
