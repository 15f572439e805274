#include "sim/cli/options/run_options.h"

#include <sys/stat.h>

#include "support/text/parse.h"

static bool parse_engine(const char *value, void *field, struct error *err)
{
    static const char *const names[] = { [ENGINE_AUTO] = "auto", [ENGINE_JIT] = "jit", [ENGINE_INTERP] = "interp" };
    unsigned kind;

    if (!parse_choice("engine", names, COUNT(names), value, &kind, err))
        return false;
    *(enum engine_kind *)field = (enum engine_kind)kind;
    return true;
}

static bool parse_timing(const char *value, void *field, struct error *err)
{
    static const char *const names[] = { "fast", "detailed" };
    unsigned level;

    if (!parse_choice("timing level", names, COUNT(names), value, &level, err))
        return false;
    *(enum timing_level *)field = LEVEL_FAST + level;
    return true;
}

static bool parse_variable(const char *value, void *field, struct error *err)
{
    if (value[0] == '=')
        return error_set(err, "'%.100s' has no name; give NAME=VALUE, or NAME to pass on your own value", value);
    return option_list(value, field, err);
}

static bool parse_directory(const char *value, void *field, struct error *err)
{
    struct stat status;

    if (stat(value, &status) != 0 || !S_ISDIR(status.st_mode))
        return error_set(err, "%s is not a directory; name the one that holds the debug files", value);
    return option_list(value, field, err);
}

static bool parse_date(const char *value, void *field, struct error *err)
{
    return start_date_parse(value, field, err);
}

static bool parse_stderr(const char *value, void *field, struct error *err)
{
    (void)value;
    (void)err;
    *(FILE **)field = stderr;
    return true;
}

static bool parse_port(const char *value, void *field, struct error *err)
{
    uint64_t port;

    if (!option_number(value, &port, err) || port > UINT16_MAX)
        return error_set(err, "'%.100s' is not a port; give a number up to 65535, or 0 for any free one", value);
    *(struct debugger_request *)field = (struct debugger_request){ true, port };
    return true;
}

/* For a field that holds the opposite of the answer. */
static bool parse_no(const char *value, void *field, struct error *err)
{
    static const char *const names[] = { "yes", "no" };
    unsigned is_no;

    if (!parse_choice("answer", names, COUNT(names), value, &is_no, err))
        return false;
    *(bool *)field = is_no;
    return true;
}

#define FIELD(member) offsetof(struct run_settings, member)

/* clang-format off */
const struct option run_options[] = {
    { "profile",          0,   NULL,                option_flag,     FIELD(machine.engine.profile),
      "Write sim.profile, gmon.out and gmon.syms" },
    { "output",           'o', "DIR",               option_text,     FIELD(directory),
      "Write them to DIR; implies --profile" },
    { "quiet",            'q', NULL,                option_flag,     FIELD(is_quiet),
      "Print no summary of the profile" },
    { "only",             0,   "FUNCTION",          option_list,     FIELD(only),
      "Count only in it and what it calls; globs; repeatable" },
    { "instr-atstart",    0,   "yes|no",            parse_no,        FIELD(machine.engine.starts_uninstrumented),
      "No: wait for Callgrind's request to start" },
    { "collect-atstart",  0,   "yes|no",            parse_no,        FIELD(machine.engine.starts_uncollected),
      "No: wait for Callgrind's request to toggle" },
    { "max-stacks",       0,   "N",                 option_count,    FIELD(machine.engine.max_stacks),
      "Fold light call stacks past N (default 131072)" },
    { "core",             0,   "NAME|FILE",         option_text,     FIELD(machine.core.name_or_path),
      "The core model; `sim cores` lists them" },
    { "set",              0,   "SECTION.KEY=VALUE", option_list,     FIELD(overrides),
      "Change a figure of the core; repeatable" },
    { "timing",           0,   "fast|detailed",     parse_timing,    FIELD(machine.timing),
      "Detailed adds caches and branch prediction" },
    { "board",            0,   "NAME|FILE",         option_text,     FIELD(machine.board),
      "Run it as firmware; `sim boards` lists them" },
    { "load",             0,   "FILE@ADDRESS",      option_list,     FIELD(machine.loads),
      "Put a raw image in the board's memory; repeatable" },
    { "engine",           0,   "auto|jit|interp",   parse_engine,    FIELD(machine.engine.kind),
      "What to compile; never changes a result" },
    { "max-code",         0,   "KIB",               option_count,    FIELD(machine.engine.max_code_kib),
      "Flush generated code when it grows past this" },
    { "sysroot",          'L', "DIR",               option_text,     FIELD(machine.process.sysroot),
      "The program's root file system, tried before yours" },
    { "write-root",       0,   NULL,                option_flag,     FIELD(machine.process.writes_root),
      "Keep what it writes in the root's system folders" },
    { "isolate",          0,   NULL,                option_flag,     FIELD(machine.process.is_isolated),
      "Change no file; put what it writes with the profile" },
    { "debug-dir",        0,   "DIR",               parse_directory, FIELD(debug_directories),
      "Look for separate debug files here; repeatable" },
    { "env",              0,   "NAME[=VALUE]",      parse_variable,  FIELD(variables),
      "Set a variable, or pass yours on; repeatable" },
    { "inherit-env",      0,   NULL,                option_flag,     FIELD(inherits_environment),
      "Pass on your whole environment" },
    { "seed",             0,   "N",                 option_number,   FIELD(machine.process.seed),
      "Of the program's randomness (default 0)" },
    { "date",             0,   "DATE|now",          parse_date,      FIELD(date),
      "Start the clock then (default 2024-01-01, UTC)" },
    { "max-instructions", 0,   "N",                 option_count,    FIELD(machine.engine.max_instructions),
      "Stop after exactly N, with status 124" },
    { "timeout",          0,   "SECONDS",           option_seconds,  FIELD(machine.timeout),
      "Stop after this much host time, with status 124" },
    { "stop-at",          0,   "SYMBOL",            option_text,     FIELD(machine.stop_symbol),
      "Stop on reaching SYMBOL, with status 0" },
    { "strace",           0,   NULL,                parse_stderr,    FIELD(machine.process.strace),
      "Print each system call on standard error" },
    { "trace",            0,   NULL,                parse_stderr,    FIELD(machine.trace),
      "Print each instruction there, as it retires" },
    { "gdb",              'g', "PORT",              parse_port,      FIELD(machine.gdb),
      "Wait for GDB to connect to this port of localhost" },
    { "stats",            0,   NULL,                option_flag,     FIELD(shows_stats),
      "Print what the simulator itself spent" },
    { "perf-map",         0,   NULL,                option_flag,     FIELD(machine.code_watch.wants_perf_map),
      "Name generated code for perf" },
    { "dump-code",        0,   "FUNCTION",          option_text,     FIELD(machine.code_watch.dumped_function),
      "Print its IR and host code as it is compiled" },
    { NULL },
};
/* clang-format on */

void run_settings_free(struct run_settings *settings)
{
    stats_free(&settings->stats);
    ARRAY_FREE(&settings->only);
    ARRAY_FREE(&settings->machine.loads);
    ARRAY_FOR_EACH (text, &settings->texts)
        free(*text);
    ARRAY_FREE(&settings->texts);
    ARRAY_FREE(&settings->unset);
    ARRAY_FREE(&settings->variables);
    ARRAY_FREE(&settings->overrides);
    ARRAY_FREE(&settings->debug_directories);
}
