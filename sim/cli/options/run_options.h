/* The options of the commands that run a program. */
#pragma once

#include "sim/cli/options/options.h"
#include "sim/machine/run/machine.h"

/* A zeroed one holds the defaults. */
struct run_settings {
    struct machine_options machine; /* Less the program, its arguments, its environment and the core's overrides. */
    const char *directory;          /* For the profile. Null for the current one. */
    bool is_quiet;
    bool shows_stats;
    struct start_date date;
    struct stats stats;
    bool inherits_environment;
    text_list variables; /* Each is NAME or NAME=VALUE. */
    text_list unset;
    text_list overrides;
    text_list only;
    unsigned parts_written;
    text_list debug_directories;
    ARRAY(char *) texts; /* Those of the above that were made, and not given. */
};

/* These apply to a struct run_settings. */
extern const struct option run_options[];

void run_settings_free(struct run_settings *settings);
