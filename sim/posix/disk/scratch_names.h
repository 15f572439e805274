/*
 * Which names a program has probably made up for itself. On a real machine no other process would choose such a name,
 * but all repeatable runs have the same process IDs, random numbers and clock.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* Whether it is in a directory such as /tmp, or has the word "tmp" or "temp" in its last name. */
bool scratch_name_is_temporary(const char *host_path);

/* ---- Tests of one name, with no slash in it ---- */

/* Whether a number in it is the ID of one of the run's processes or threads. */
bool scratch_name_has_id(const struct kernel *kernel, const char *name);
/* Whether part of it is a jumble of letters and digits, or a long number. */
bool scratch_name_looks_random(const char *name);
/* Whether it could be one of mkstemp's, which are now and then all letters. */
bool scratch_name_may_be_random(const char *name);
/* Whether it is written in the command line, the environment, the program or a file that is an argument. It is slow. */
bool scratch_name_is_spelt_out(const struct program_options *options, const char *name);
