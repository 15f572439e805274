/* What the user can choose about a machine, and the table that gives each choice its name. */
#pragma once

#include "cpu/timing/core/choice.h"
#include "sim/machine/watch/code_watch.h"
#include "sim/machine/watch/window.h"
#include "sim/platform/options.h"
#include "support/text/option.h"

/* By enum timing_level, as --timing and a profile have them. */
extern const char *const timing_level_names[];

/* The value of --timing. */
struct timing_choice {
    bool is_given;
    enum timing_level level;
};

/* Start from machine_default_options. The lists own none of their text, unless it is also in `texts`. */
struct machine_options {
    struct program_options process; /* The machine fills in its environment and its date. */
    struct engine_options engine;
    const char *core;    /* A name or a file. Null for the board's core, or else the program's. */
    text_list overrides; /* Of the core's figures, as SECTION.KEY=VALUE. */
    struct timing_choice timing;
    const char *board; /* Null, or a name or a file. */
    const char *svd;   /* Null, or the path of a CMSIS-SVD file. */
    text_list inputs;  /* For the board's devices, as DEVICE=FILE. */
    text_list loads;   /* Further images, as FILE or FILE@ADDRESS. */
    text_list symbol_files;
    text_list debug_directories;
    text_list only;  /* Globs that name the functions to count in. */
    text_list skips; /* Functions that return at once, as FUNCTION[=VALUE]. */
    struct window_options window;
    struct start_date date;

    /* The program's environment; see environment.h. */
    bool inherits_environment;
    text_list variables, unset;

    owned_texts texts; /* The copies that machine_options_keep has made. */

    /* ---- Only the command line sets the rest ---- */

    const char *stop_symbol; /* Or null. */
    FILE *trace;             /* Null, or where to print each instruction. */
    struct code_watch_request code_watch;

    /* Null, or called with the counts so far when the guest asks for a dump. The guest's label may be empty. */
    void (*on_part)(void *context, const struct profile *part, const char *label);
    void *part_context;

    /* Null, or called between the steps of a run. It returns false, with the ending, to end the run. */
    bool (*supervise)(void *context, struct cost now, struct run_ending *ending);
    void *supervisor;
};

/* The options that `sim run` and sim_set have in common. They apply to a struct machine_options. */
extern const struct option machine_option_table[];

/* A repeatable run on our own standard streams, with no profile. */
struct machine_options machine_default_options(void);

/* Gives a copy of the text that lasts as long as the options do. */
char *machine_options_keep(struct machine_options *options, const char *text);

void machine_options_free(struct machine_options *options);
