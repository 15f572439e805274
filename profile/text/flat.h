/* The flat tables of a text report, which have one row for each function, line or other unit. */
#pragma once

#include <stdio.h>

#include "profile/report/report.h"

/* The functions, ranked by their own cost or by their inclusive cost. */
void text_write_functions(const struct report *report, bool by_inclusive, FILE *out);
/* What each function's own cycles went on. The profile must have causes. */
void text_write_causes(const struct report *report, FILE *out);
/* A row for each inlined function, line, instruction, file or object, as the report's unit asks. */
void text_write_breakdown(const struct report *report, FILE *out);
/* The totals of each thread or process, and then the functions of each. Percentages are of the whole run. */
void text_write_split(const struct report *report, FILE *out);
