/* The files that gprof reads. Each is about one of the profile's objects. */
#pragma once

#include <stdio.h>

#include "profile/model/profile.h"

/* Writes gmon.out: a histogram of cycles, and the counts of calls. */
void gmon_write(const struct profile *profile, uint32_t object, FILE *out);
/* Writes gmon.syms, the list of symbols for gprof's option -S. */
void gmon_write_symbols(const struct profile *profile, uint32_t object, FILE *out);
