/* Compares the parameters of the cores that two profiles were made on. */
#pragma once

#include <stdbool.h>

/* Each points to the start of a line in the parameters. */
struct parameter_difference {
    const char *section, *old, *new;
};

/* Finds the first, if there is one. Letter case and the lines that are only prose make none. */
bool parameters_differ(const char *old, const char *new, struct parameter_difference *difference);
