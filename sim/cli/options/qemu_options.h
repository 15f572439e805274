/* The options of qemu-user that `sim exec` takes only so that a command line for qemu-user works. */
#pragma once

#include <stdio.h>

#include "sim/cli/options/run_options.h"

/* Start as for a struct run_settings. */
struct exec_settings {
    struct run_settings run; /* First, so that the options of `sim run` apply too. */
    const char *log_path;    /* Null, or where --strace and --trace print. */
    void (*answer)(void);    /* Null, or prints what was asked for in place of a run, as by `-cpu help`. */
};

/* They apply to a struct exec_settings. */
extern const struct option qemu_options[];

/* Describes them, for the help. */
void qemu_options_write_help(FILE *out);

/* Whether the value asks for a list of the values, as in `-cpu help`. */
bool qemu_asks_for_list(const char *value);
void qemu_list_cpus(void);

/* Opens the file of -D, and sends there what the settings would print on standard error. Close `*log` after the run. */
bool qemu_open_log(struct exec_settings *settings, FILE **log, struct error *err);
