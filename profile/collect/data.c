/* Joins the engine's counts by datum with the names in the catalog of data. */
#include "profile/collect/data.h"

#include "profile/model/data.h"
#include "profile/model/event_order.h"
#include "support/base/alloc.h"

/* A profile's objects start with those of the catalog, in their order. Gives each one's row plus 1, by its address. */
static struct map map_object_rows(const struct catalog *catalog)
{
    struct map rows = { 0 };

    for (size_t row = 0; row < catalog->objects.count; row++)
        map_put(&rows, (uintptr_t)catalog->objects.items[row], row + 1);
    return rows;
}

/* Whether one of firmware's stacks has reached into a slice of the board's memory. */
static bool is_slice_of_stack(const struct profile *profile, const struct datum *datum)
{
    if (datum->object || datum->size == 0)
        return false;
    ARRAY_FOR_EACH (stack, &profile->stacks) {
        if (datum->address < stack->top && stack->top - stack->peak_bytes < datum->address + datum->size)
            return true;
    }
    return false;
}

/* A variable that a program copies from a library has a version after its symbol, as in stdout@GLIBC_2.17. */
static const char *keep_name(struct profile *profile, const struct datum *datum)
{
    size_t length = datum->kind == DATUM_VARIABLE ? strcspn(datum->name, "@") : strlen(datum->name);

    return *ARRAY_PUSH(&profile->strings) = alloc_printf("%.*s", (int)length, datum->name);
}

static struct profile_datum convert_datum(struct profile *profile, const struct datum *datum,
                                          const struct map *object_rows)
{
    struct profile_datum row = { .kind = datum->kind, .name = keep_name(profile, datum), .object = PROFILE_NONE };

    if (datum->object) {
        row.object = map_get(object_rows, (uintptr_t)datum->object) - 1;
        row.address = datum->address;
        row.size = datum->size;
    }
    return row;
}

static uint64_t total_miss_cycles(const struct profile *profile)
{
    uint32_t event = profile_find_event(profile, data_event_names[DATA_MISS_CYCLES]);
    uint64_t total = 0;

    for (size_t row = 0; row < profile->pcs.count; row++)
        total += cost_row(&profile->pc_costs, row)[event];
    return total;
}

/*
 * Divides the profile's data_miss_cycles among the data, in proportion to what timing has counted for each, which may
 * be latencies that overlapped. Each row takes its share of what is left, so nothing is lost to rounding. Gives the
 * cycles that no datum has taken, which are all of them if timing has counted none.
 */
static uint64_t divide_miss_cycles(struct profile *profile)
{
    uint64_t cycles_left = total_miss_cycles(profile), weight_left = 0;

    ARRAY_FOR_EACH (row, &profile->data)
        weight_left += row->costs.counts[DATA_MISS_CYCLES];
    ARRAY_FOR_EACH (row, &profile->data) {
        uint64_t weight = row->costs.counts[DATA_MISS_CYCLES];
        uint64_t share = weight_left == 0 ? 0 : (uint128)cycles_left * weight / weight_left;

        row->costs.counts[DATA_MISS_CYCLES] = share;
        cycles_left -= share;
        weight_left -= weight;
    }
    return cycles_left;
}

void profile_add_data(struct profile *profile, const struct engine_counts *counts, const struct data_catalog *data,
                      const struct catalog *catalog)
{
    struct map object_rows = map_object_rows(catalog);

    for (size_t number = 0; number < MIN(counts->data_count, data->data.count); number++) {
        const struct datum *datum = &data->data.items[number];
        if (data_counts_are_zero(&counts->data[number]))
            continue;
        if (is_slice_of_stack(profile, datum))
            datum = &data->data.items[DATUM_OF_STACK];

        struct profile_datum row = convert_datum(profile, datum, &object_rows);
        row.costs = counts->data[number];
        *ARRAY_PUSH(&profile->data) = row;
    }
    /* The rows are ordered before the cycles are divided, so that rounding does not depend on the data's numbers. */
    profile_order_data(profile);

    struct profile_datum rest = convert_datum(profile, &data->data.items[DATUM_OF_OTHER_MEMORY], &object_rows);
    rest.costs.counts[DATA_MISS_CYCLES] = divide_miss_cycles(profile);
    *ARRAY_PUSH(&profile->data) = rest;
    profile_order_data(profile);
    profile->has_data = true;
    map_free(&object_rows);
}
