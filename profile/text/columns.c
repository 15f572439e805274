/* Adds the shared columns, and their cells, to a table. */
#include "profile/text/columns.h"

#include <string.h>

#include "support/base/alloc.h"
#include "support/text/strings.h"

char *text_event_title(const struct profile *profile, size_t event)
{
    char *title = alloc_string(profile->events.items[event]);

    replace_every(title, '_', ' ');
    return title;
}

void text_add_cost_columns(const struct report *report, struct table *table, const char *adjective)
{
    char *event = text_event_title(report->profile, report->options.event);
    char *title = alloc_printf("%s%s%s", adjective, adjective[0] ? " " : "", event);

    table_add_column(table, COLUMN_FIGURE, "");
    table_add_column(table, COLUMN_FIGURE, title);
    free(title);
    free(event);
}

void text_add_cost(const struct report *report, struct table *table, const uint64_t *costs, bool is_inexact)
{
    table_add_percent(table, costs[report->options.event], report_total(report));
    table_add_marked(table, costs[report->options.event], is_inexact);
}

bool text_is_worth_a_column(const struct report *report, size_t event)
{
    return !profile_event_is_cause(report->profile, event) && cost_row(&report->graph.total, 0)[event] > 0;
}

static bool has_own_column(const struct report *report, size_t event)
{
    return event != report->options.event && text_is_worth_a_column(report, event);
}

void text_add_event_columns(const struct report *report, struct table *table)
{
    for (size_t event = 0; event < report->profile->events.count; event++) {
        char *title = text_event_title(report->profile, event);
        if (has_own_column(report, event))
            table_add_column(table, COLUMN_SPARE_FIGURE, title);
        free(title);
    }
}

void text_add_events(const struct report *report, struct table *table, const uint64_t *costs, bool is_inexact)
{
    for (size_t event = 0; event < report->profile->events.count; event++) {
        if (has_own_column(report, event))
            table_add_marked(table, costs[event], is_inexact);
    }
}

char *text_cause_title(const struct profile *profile, size_t event)
{
    char *title = text_event_title(profile, event);

    *strrchr(title, ' ') = '\0';
    return title;
}
