/* The columns of figures that the tables of text reports share. */
#pragma once

#include "profile/report/report.h"
#include "profile/text/table.h"

/*
 * Two columns for the event that rows are ranked by: a share of the total, and a count. The adjective, such as "self",
 * goes before the event's name in the title, and may be empty.
 */
void text_add_cost_columns(const struct report *report, struct table *table, const char *adjective);
void text_add_cost(const struct report *report, struct table *table, const uint64_t *costs, bool is_inexact);

/* False for a cause of cycles, since causes have a table of their own, and for an event that never happened. */
bool text_is_worth_a_column(const struct report *report, size_t event);
/* A column for each event that is worth one, apart from the event that rows are ranked by. */
void text_add_event_columns(const struct report *report, struct table *table);
void text_add_events(const struct report *report, struct table *table, const uint64_t *costs, bool is_inexact);

/* An event's name with spaces for underscores. Release it with free. */
char *text_event_title(const struct profile *profile, size_t event);
/* The title of a cause of cycles, without the word "cycles". Release it with free. */
char *text_cause_title(const struct profile *profile, size_t event);
