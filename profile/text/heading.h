/* The sentences around the tables of a text report. */
#pragma once

#include "profile/report/report.h"
#include "profile/text/table.h"

/* Names the program, and says how it ended. */
void text_write_ending(const struct report *report, FILE *out);
/* The totals, and whatever a reader must know to trust them. Every line starts with the prefix. */
void text_write_totals(const struct report *report, const char *prefix, FILE *out);
/* The title of a section, between blank lines. */
void text_write_title(const struct report *report, FILE *out, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Writes the table, says what the ranking left out of it, and releases both. */
void text_write_ranked(const struct report *report, struct table *table, struct ranking *ranking, FILE *out);
/* What the user has to give to see the rows that a ranking has left out. */
const char *text_option_for_all_rows(const struct report *report);
