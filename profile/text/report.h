/* The reports for people. Names come last on each line of a table, since C++ makes them long. */
#pragma once

#include <stdio.h>

#include "profile/report/report.h"

/* What `sim report` prints by default: a heading, and the sections that the options choose. */
void report_write_text(const struct report *report, FILE *out);

/* The totals and the few costliest functions, for the end of a run. Every line starts with the prefix. */
void report_write_summary(const struct profile *profile, const char *prefix, FILE *out);
