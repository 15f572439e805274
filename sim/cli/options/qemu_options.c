/* qemu-user's options for its log, its root and its own workings, as of QEMU 7.2 to 10.0. */
#include "sim/cli/options/qemu_options.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "cpu/timing/core/loading.h"
#include "sim/cli/options/message.h"
#include "sim/machine/sim.h"
#include "support/base/alloc.h"
#include "support/text/parse.h"
#include "support/text/strings.h"

#define QEMU_LEVEL "10.0.0" /* The newest qemu-user whose options are all taken. */

/* ---- Questions ---- */

/* Under one of qemu-user's names the line has qemu-user's form, from which scripts take the third word. */
static void show_version(void)
{
    if (starts_with(program_invocation_short_name, "qemu-"))
        printf("%s version " QEMU_LEVEL " (sim " SIM_VERSION ")\n", program_invocation_short_name);
    else
        puts("sim " SIM_VERSION);
}

static bool parse_version(const char *value, void *field, struct error *err)
{
    (void)value, (void)err;
    ((struct exec_settings *)field)->answer = show_version;
    return true;
}

bool qemu_asks_for_list(const char *value)
{
    return strcmp(value, "help") == 0 || strcmp(value, "?") == 0;
}

void qemu_list_cpus(void)
{
    puts("Available CPUs:\n  any\n  max");
    for (const struct builtin_file *builtin = builtin_cores; builtin->name; builtin++)
        printf("  %s\n", builtin->name);
}

/* ---- The log ---- */

/* The items of -d. Those from FIRST_LACKING_ITEM on show what only QEMU has. */
static const char *const log_items[] = {
    "strace", "unimp",  "guest_errors", "invalid_mem", "nochain", "tid",       "in_asm", "out_asm",
    "op",     "op_opt", "op_ind",       "op_plugin",   "exec",    "cpu",       "fpu",    "vpu",
    "int",    "mmu",    "pcall",        "page",        "plugin",  "cpu_reset", "all",
};

enum {
    ITEM_STRACE = 0,
    FIRST_LACKING_ITEM = 6,
};

static void list_log_items(void)
{
    puts("Log items (comma separated):");
    for (size_t i = 0; i < COUNT(log_items); i++)
        printf("%-15s %s\n", log_items[i], i == ITEM_STRACE ? "log each system call" : "ignored");
}

static bool parse_log_items(const char *value, void *field, struct error *err)
{
    struct exec_settings *settings = field;
    const char *lacking = NULL;
    char *rest;

    for (char *name = strtok_r(machine_options_keep(&settings->run.machine, value), ",", &rest); name;
         name = strtok_r(NULL, ",", &rest)) {
        unsigned item;
        if (qemu_asks_for_list(name))
            settings->answer = list_log_items;
        else if (starts_with(name, "trace:"))
            continue;
        else if (!parse_choice("log item", log_items, COUNT(log_items), name, &item, err))
            return false;
        else if (item == ITEM_STRACE)
            settings->run.machine.process.strace = stderr;
        else if (item >= FIRST_LACKING_ITEM && !lacking)
            lacking = name;
    }
    if (lacking)
        message("-d %s logs nothing here; --trace prints each instruction, and --dump-code the code for it", lacking);
    return true;
}

/* A %d stands for the process's ID. */
static char *name_log(const char *pattern)
{
    const char *mark = strstr(pattern, "%d");

    if (!mark)
        return alloc_string(pattern);
    return alloc_printf("%.*s%d%s", (int)(mark - pattern), pattern, getpid(), mark + strlen("%d"));
}

bool qemu_open_log(struct exec_settings *settings, FILE **log, struct error *err)
{
    struct machine_options *machine = &settings->run.machine;

    *log = NULL;
    if (!settings->log_path || !settings->log_path[0])
        return true;

    char *path = name_log(settings->log_path);
    int fd = inheritance_keep_apart(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0666));
    *log = fd < 0 ? NULL : fdopen(fd, "a");
    if (!*log)
        error_set(err, "-D: cannot write %s (%s); name a file in a folder that you may write", path, strerror(errno));
    free(path);
    if (!*log)
        return false;

    setlinebuf(*log);
    if (machine->process.strace)
        machine->process.strace = *log;
    if (machine->trace)
        machine->trace = *log;
    return true;
}

/* ---- The rest ---- */

static bool parse_prefix(const char *value, void *field, struct error *err)
{
    struct program_options *options = field;

    (void)err;
    options->sysroot = value;
    options->may_lack_sysroot = true;
    return true;
}

static bool parse_plugin(const char *value, void *field, struct error *err)
{
    (void)field, (void)err;
    message("-plugin %s is ignored, since sim has no plugins; --profile counts instructions and calls", value);
    return true;
}

static bool ignore(const char *value, void *field, struct error *err)
{
    (void)value, (void)field, (void)err;
    return true;
}

#define FIELD(member) offsetof(struct exec_settings, member)

/* An option whose offset is 0 gets the whole settings as its field. */
const struct option qemu_options[] = {
    /* clang-format off */
    { "ld-prefix",       'L', "DIR",      parse_prefix,    FIELD(run.machine.process),
      "As --sysroot, but if it is missing, the host's files" },
    { "log",             'd', "ITEM,...", parse_log_items, 0,
      "What to log; `-d help` lists the items" },
    { "log-file",        'D', "FILE",     option_text,     FIELD(log_path),
      "Where --strace and --trace print" },
    { "perfmap",         0,   NULL,       option_flag,     FIELD(run.machine.code_watch.wants_perf_map),
      "As --perf-map" },
    { "version",         0,   NULL,       parse_version,   0,
      "Print the version" },

    { "guest-base",      'B', "ADDRESS",  .parse = ignore },
    { "reserved-va",     'R', "SIZE",     .parse = ignore },
    { "rtsig-map",       't', "MAP",      .parse = ignore },
    { "dfilter",         0,   "RANGES",   .parse = ignore },
    { "jitdump",         0,   NULL,       .parse = ignore },
    { "one-insn-per-tb", 0,   NULL,       .parse = ignore },
    { "plugin",          0,   "FILE",     .parse = parse_plugin },
    { "singlestep",      0,   NULL,       .parse = ignore },
    { "tb-size",         0,   "SIZE",     .parse = ignore },
    { "trace",           0,   "PATTERN",  .parse = ignore },
    { NULL },
    /* clang-format on */
};

void qemu_options_write_help(FILE *out)
{
    fputs("\nMore of qemu-user's options:\n", out);
    for (const struct option *option = qemu_options; option->name; option++) {
        if (!option->help)
            continue;
        if (option->letter)
            fprintf(out, "  -%c %-26s %s\n", option->letter, option->value_name, option->help);
        else
            fprintf(out, "  -%-28s %s\n", option->name, option->help);
    }

    fputs("It ignores", out);
    for (const struct option *option = qemu_options; option->name; option++) {
        if (option->help)
            continue;
        if (option->letter)
            fprintf(out, " -%c", option->letter);
        else
            fprintf(out, " -%s", option->name);
    }
    fputs(".\n", out);
}
