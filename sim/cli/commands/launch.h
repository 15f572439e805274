/* What `run` and `exec` share: running a program, saying how it ended, and saving its profile. */
#pragma once

#include "sim/cli/commands/command.h"
#include "sim/cli/options/run_options.h"

/* Applies the options on top of the command's defaults, and returns the exit status. */
int launch(const struct command *command, const struct command_line *line, struct run_settings *settings);
