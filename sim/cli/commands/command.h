/* The commands. Each has a file of its own, and a row in the table in main.c. */
#pragma once

#include <stdio.h>

#include "sim/cli/options/options.h"

enum exit_status {
    EXIT_ERROR = 2, /* Any failure of a command other than `run` and `exec`. */

    /* `run` and `exec` pass on the program's status, so their own are high, as those of `timeout` and the shell are. */
    EXIT_LIMIT = 124,
    EXIT_SIMULATOR_ERROR = 125,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_SIGNAL_BASE = 128,
};

struct example {
    const char *command_line;
    const char *purpose;
};

struct command {
    const char *name;
    const char *usage;                  /* What follows the name. */
    const char *summary;                /* One line, for the list of commands. */
    const char *details;                /* Whole lines, for its own help. */
    void (*write_more_help)(FILE *out); /* Null, or writes what follows the options in the help. */
    const struct example *examples;     /* Ending with a null command line. */
    struct syntax syntax;
    enum exit_status error_status;
    /* Returns the exit status. */
    int (*main)(const struct command *command, const struct command_line *line);
};

extern const struct command run_command, exec_command, report_command, annotate_command, diff_command, merge_command,
    view_command, sweep_command, cores_command, boards_command;

/* Prints the error, and returns the exit status that goes with it. */
int command_fail(const struct command *command, const struct error *err);
