/* What the reports by data share: which rows and columns they show, and what they call the rows. */
#pragma once

#include "profile/model/data.h"
#include "profile/report/report.h"

extern const char *const datum_kind_names[DATUM_KIND_COUNT];

/* The column that rows are ranked by. It is that of the cycles if the data lack the report's event. */
size_t data_ranked_column(const struct report *report);
/* Whether the profile counts the column's event. Firmware has no page faults. */
bool data_has_column(const struct profile *profile, size_t column);
uint64_t data_total(const struct profile *profile, size_t column);

/* Ranks the rows of the profile's `data`. Release the result's `rows` with ARRAY_FREE. */
struct ranking data_rank(const struct report *report);

/* The datum's name, safe to show and demangled. Release it with free. */
char *datum_display_name(const struct profile_datum *datum);
