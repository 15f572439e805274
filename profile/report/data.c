/* Ranks and names the rows of a profile's table of data. */
#include "profile/report/data.h"

#include "profile/model/event_order.h"
#include "profile/names/names.h"

const char *const datum_kind_names[DATUM_KIND_COUNT] = {
    [DATUM_OTHER] = "other",     [DATUM_VARIABLE] = "variable", [DATUM_THREAD_LOCAL] = "thread-local",
    [DATUM_SECTION] = "section", [DATUM_STACK] = "stack",       [DATUM_HEAP] = "heap",
    [DATUM_FILE] = "file",
};

size_t data_ranked_column(const struct report *report)
{
    uint32_t column = profile_data_column(report->profile, report->options.event);
    return column == PROFILE_NONE ? DATA_MISS_CYCLES : column;
}

bool data_has_column(const struct profile *profile, size_t column)
{
    return profile_find_event(profile, data_event_names[column]) != PROFILE_NONE;
}

uint64_t data_total(const struct profile *profile, size_t column)
{
    uint64_t total = 0;

    ARRAY_FOR_EACH (datum, &profile->data)
        total += datum->costs.counts[column];
    return total;
}

static bool shows_datum(const struct report *report, const struct profile_datum *datum)
{
    const bool *objects = report->options.objects;
    return !objects || (datum->object != PROFILE_NONE && objects[datum->object]);
}

struct ranking data_rank(const struct report *report)
{
    const struct profile *profile = report->profile;
    size_t column = data_ranked_column(report), count = profile->data.count;
    uint64_t total = data_total(profile, column);
    struct cost_table costs = cost_table_create(count, 1);
    struct ranking ranking = { 0 };

    for (size_t row = 0; row < count; row++)
        costs.values[row] = profile->data.items[row].costs.counts[column];

    uint32_t *order = rank_by_event(&costs, count, 0);
    for (const uint32_t *row = order; row < order + count; row++) {
        if (shows_datum(report, &profile->data.items[*row]))
            ranking_offer(&ranking, report, *row, percent_of(costs.values[*row], total));
    }
    free(order);
    free(costs.values);
    return ranking;
}

char *datum_display_name(const struct profile_datum *datum)
{
    return datum_is_variable(datum) ? display_name(datum->name) : display_text(datum->name);
}
