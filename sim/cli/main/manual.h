/*
 * The man page and the completion for bash. The commands and their options come from the commands' own tables.
 */
#pragma once

#include "sim/cli/commands/command.h"

/* `commands` ends with a null pointer. */
void manual_write_page(const struct command *const *commands, FILE *out);
void manual_write_completion(const struct command *const *commands, FILE *out);
