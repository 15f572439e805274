/* Names the columns of a profile's table of data, and orders its rows. */
#include "profile/model/data.h"

const char *const data_event_names[DATA_EVENT_COUNT] = {
    [DATA_MISS_CYCLES] = "data_miss_cycles",
    [DATA_L1D_MISSES] = "l1d_misses",
    [DATA_L2_MISSES] = "l2_misses",
    [DATA_PAGE_FAULTS] = "page_faults",
};

/* The only cycles that the data have are those of their misses. */
uint32_t profile_data_column(const struct profile *profile, size_t event)
{
    if (event == EVENT_CYCLES)
        return DATA_MISS_CYCLES;
    for (uint32_t column = 0; column < DATA_EVENT_COUNT; column++) {
        if (strcmp(profile->events.items[event], data_event_names[column]) == 0)
            return column;
    }
    return PROFILE_NONE;
}

static int compare_data(const void *left, const void *right)
{
    const struct profile_datum *a = left, *b = right;
    int order = COMPARE(a->object, b->object);

    if (order == 0)
        order = COMPARE(a->kind, b->kind);
    if (order == 0)
        order = COMPARE(a->address, b->address);
    if (order == 0)
        order = COMPARE(a->size, b->size);
    return order != 0 ? order : strcmp(a->name, b->name);
}

void profile_order_data(struct profile *profile)
{
    struct profile_datum *rows = profile->data.items;
    size_t kept = 0;

    ARRAY_SORT(&profile->data, compare_data);
    ARRAY_FOR_EACH (row, &profile->data) {
        if (kept > 0 && compare_data(&rows[kept - 1], row) == 0) {
            for (size_t column = 0; column < DATA_EVENT_COUNT; column++)
                rows[kept - 1].costs.counts[column] += row->costs.counts[column];
        } else if (!data_counts_are_zero(&row->costs)) {
            rows[kept++] = *row;
        }
    }
    profile->data.count = kept;
}

void profile_drop_data(struct profile *profile)
{
    profile->has_data = false;
    ARRAY_FREE(&profile->data);
}
