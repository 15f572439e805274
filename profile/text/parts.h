/* What the text reports are made of. Names come last on each line, since C++ makes them long. */
#pragma once

#include "profile/formats/report.h"
#include "profile/text/table.h"

/* heading.c. Every line starts with the prefix. */
void text_write_ending(const struct report *report, FILE *out);
void text_write_totals(const struct report *report, const char *prefix, FILE *out);
void text_write_title(const struct report *report, FILE *out, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Writes the table, says what the ranking left out of it, and releases both. */
void text_write_ranked(const struct report *report, struct table *table, struct ranking *ranking, FILE *out);

/* columns.c. A share of the total and a count, for the event that rows are ranked by. */
void text_add_cost_columns(const struct report *report, struct table *table, const char *adjective);
void text_add_cost(const struct report *report, struct table *table, const uint64_t *costs, bool is_inexact);
/* Causes have a table of their own, and what never happened needs none. */
bool text_is_worth_a_column(const struct report *report, size_t event);
/* A count for each other event that is. */
void text_add_event_columns(const struct report *report, struct table *table);
void text_add_events(const struct report *report, struct table *table, const uint64_t *costs, bool is_inexact);
/* An event's name, in words. Release it with free. */
char *text_event_title(const struct profile *profile, size_t event);
/* The same for a cause, without the word "cycles". */
char *text_cause_title(const struct profile *profile, size_t event);

/* flat.c */
void text_write_functions(const struct report *report, bool by_inclusive, FILE *out);
void text_write_causes(const struct report *report, FILE *out);
void text_write_breakdown(const struct report *report, FILE *out);
void text_write_split(const struct report *report, FILE *out);

/* calls.c */
void text_write_call_graph(const struct report *report, struct report_sections sections, FILE *out);
void text_write_call_tree(const struct report *report, FILE *out);

/* firmware.c */
void text_write_firmware(const struct report *report, FILE *out);
