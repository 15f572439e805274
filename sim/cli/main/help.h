/* The help texts, made from the tables of commands and options. */
#pragma once

#include <stdio.h>

#include "sim/cli/commands/command.h"

/* `commands` ends with a null pointer. */
void help_write_overview(const struct command *const *commands, FILE *out);
void help_write_command(const struct command *command, FILE *out);
