/* The table of a machine's options, and the parsers that only it needs. */
#include "sim/machine/run/options.h"

#include <sys/stat.h>
#include <unistd.h>

#include "sim/machine/run/verdict_values.h"
#include "sim/platform/page_size.h"
#include "support/base/alloc.h"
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

const char *const timing_level_names[] = {
    [LEVEL_FAST] = "fast",
    [LEVEL_STANDARD] = "standard",
    [LEVEL_DETAILED] = "detailed",
};

static bool parse_timing(const char *value, void *field, struct error *err)
{
    unsigned level;

    if (!parse_choice("timing level", timing_level_names, COUNT(timing_level_names), value, &level, err))
        return false;
    *(struct timing_choice *)field = (struct timing_choice){ .is_given = true, .level = level };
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

static bool parse_cpus(const char *value, void *field, struct error *err)
{
    static const struct quantity count = { "a whole number from 1 to 1024", 1, MAX_CPUS, .units = { { "", 1 } } };
    return parse_quantity(&count, value, field, err);
}

/* Parses yes or no, for a field that is true if the answer is no. */
static bool parse_no(const char *value, void *field, struct error *err)
{
    static const char *const names[] = { "yes", "no" };
    unsigned is_no;

    if (!parse_choice("answer", names, COUNT(names), value, &is_no, err))
        return false;
    *(bool *)field = is_no;
    return true;
}

static bool parse_start_after(const char *value, void *field, struct error *err)
{
    struct window_options *window = field;

    window->has_start_after = duration_parse_or_zero(value, &window->start_after, err);
    return window->has_start_after;
}

#define FIELD(member) offsetof(struct machine_options, member)

/* clang-format off */
const struct option machine_option_table[] = {
    /* name             letter  value               parser           field, and then the help */
    { "only",             0,   "FUNCTION",          option_list,     FIELD(only),
      "Count only in it and what it calls; globs; repeatable" },
    { "start-at",         0,   "FUNCTION",          option_list,     FIELD(window.start_at),
      "Count from when any process first enters it" },
    { "start-after",      0,   "TIME",              parse_start_after, FIELD(window),
      "Count after this much guest time, as 2s" },
    { "stop-after",       0,   "TIME",              duration_parse,  FIELD(window.stop_after),
      "End the run once it has counted for this long" },
    { "instr-atstart",    0,   "yes|no",            parse_no,        FIELD(engine.starts_uninstrumented),
      "No: wait for /proc/sim or Callgrind to start" },
    { "collect-atstart",  0,   "yes|no",            parse_no,        FIELD(engine.starts_uncollected),
      "No: wait for Callgrind's request to toggle" },
    { "max-stacks",       0,   "N",                 option_count,    FIELD(engine.max_stacks),
      "Fold light call stacks past N (default 131072)" },
    { "core",             0,   "NAME|FILE",         option_text,     FIELD(core),
      "The core model; `sim cores` lists them" },
    { "set",              0,   "SECTION.KEY=VALUE", option_list,     FIELD(overrides),
      "Change a figure of the core; repeatable" },
    { "timing",           0,   "LEVEL",             parse_timing,    FIELD(timing),
      "fast, standard (the default) or detailed" },
    { "board",            0,   "NAME|FILE",         option_text,     FIELD(board),
      "Its core, clock and memory; `sim boards` lists them" },
    { "cpus",             0,   "N",                 parse_cpus,      FIELD(process.cpus),
      "The processors that it is told of (default 4)" },
    { "svd",              0,   "FILE",              option_text,     FIELD(svd),
      "The chip's registers and interrupts, in CMSIS-SVD" },
    { "strict",           0,   NULL,                option_flag,     FIELD(process.is_strict),
      "Learn nothing about firmware's unknown registers" },
    { "input",            0,   "DEVICE=FILE",       option_list,     FIELD(inputs),
      "What a UART, SPI, I2C or ADC receives; repeatable" },
    { "load",             0,   "FILE[@ADDRESS]",    option_list,     FIELD(loads),
      "Add an image to the board's memory; repeatable" },
    { "symbols",          0,   "FILE",              option_list,     FIELD(symbol_files),
      "The ELF file that an image was made from; repeatable" },
    { "engine",           0,   "auto|jit|interp",   parse_engine,    FIELD(engine.kind),
      "What to compile; never changes a result" },
    { "max-code",         0,   "KIB",               option_count,    FIELD(engine.max_code_kib),
      "Flush generated code when it grows past this" },
    { "sysroot",          'L', "DIR",               option_text,     FIELD(process.sysroot),
      "The program's root file system, tried before yours" },
    { "write-root",       0,   NULL,                option_flag,     FIELD(process.writes_root),
      "Keep what it writes in the root's system folders" },
    { "debug-dir",        0,   "DIR",               parse_directory, FIELD(debug_directories),
      "Look for separate debug files here; repeatable" },
    { "env",              0,   "NAME[=VALUE]",      parse_variable,  FIELD(variables),
      "Set a variable, or pass yours on; repeatable" },
    { "inherit-env",      0,   NULL,                option_flag,     FIELD(inherits_environment),
      "Pass on your whole environment" },
    { "seed",             0,   "N",                 option_number,   FIELD(process.seed),
      "Of the program's randomness (default 0)" },
    { "page-size",        0,   "4K|16K|64K",        page_size_parse, FIELD(process.page_size),
      "Of a Linux program's pages, in the TLBs too" },
    { "address-bits",     0,   "N",                 option_count,    FIELD(process.address_bits),
      "Of a 64-bit program's address space, such as 48" },
    { "date",             0,   "DATE|now",          parse_date,      FIELD(date),
      "Start the clock then (default 2024-01-01, UTC)" },
    { "max-instructions", 0,   "N",                 option_count,    FIELD(engine.max_instructions),
      "Stop after exactly N, with status 124" },
    { "expect",           0,   "TEXT",              verdict_parse_text, FIELD(process.verdict.expected_texts),
      "Pass once firmware has printed it; repeatable" },
    { "fail-at",          0,   "SYMBOL",            option_list,     FIELD(process.verdict.fail_symbols),
      "Fail if firmware reaches SYMBOL; repeatable" },
    { "run-for",          0,   "TIME",              duration_parse,  FIELD(process.verdict.run_for),
      "Run firmware for this much of its time, as 2s" },
    { "skip",             0,   "FUNCTION[=N]",      verdict_parse_skip, FIELD(skips),
      "Make it return at once, in firmware; repeatable" },
    { NULL },
};
/* clang-format on */

struct machine_options machine_default_options(void)
{
    return (struct machine_options){
        .process = { .repeatable = true, .inherited.streams = { STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO } },
    };
}

char *machine_options_keep(struct machine_options *options, const char *text)
{
    return *ARRAY_PUSH(&options->texts) = alloc_string(text);
}

void machine_options_free(struct machine_options *options)
{
    text_list *lists[] = { &options->overrides, &options->loads,     &options->debug_directories,
                           &options->only,      &options->variables, &options->unset,
                           &options->inputs };

    for (size_t i = 0; i < COUNT(lists); i++)
        ARRAY_FREE(lists[i]);
    ARRAY_FREE(&options->skips);
    ARRAY_FREE(&options->window.start_at);
    ARRAY_FREE(&options->process.verdict.expected_texts);
    ARRAY_FREE(&options->process.verdict.fail_symbols);
    ARRAY_FREE(&options->symbol_files);
    ARRAY_FOR_EACH (text, &options->texts)
        free(*text);
    ARRAY_FREE(&options->texts);
}
