/*
 * The costs of the rows of some other table, such as a profile's instructions. A row has one value for each event, in
 * the order of the profile's `events`. The other table knows how many rows there are.
 */
#pragma once

#include <stdint.h>
#include <string.h>

struct cost_table {
    uint64_t *values; /* Row by row. */
    size_t event_count;
};

/* A table of zeros. Release its `values` with free. */
struct cost_table cost_table_create(size_t rows, size_t event_count);

/* Adds a row with these costs to a table that has `rows` rows. */
void cost_table_append(struct cost_table *table, size_t rows, const uint64_t *costs);

static inline uint64_t *cost_row(const struct cost_table *table, size_t row)
{
    return table->values + row * table->event_count;
}

static inline void cost_row_add(struct cost_table *table, size_t row, const uint64_t *costs)
{
    for (size_t event = 0; event < table->event_count; event++)
        cost_row(table, row)[event] += costs[event];
}

static inline void cost_row_clear(struct cost_table *table, size_t row)
{
    memset(cost_row(table, row), 0, table->event_count * sizeof *table->values);
}

static inline void cost_row_move(struct cost_table *table, size_t to, size_t from)
{
    memmove(cost_row(table, to), cost_row(table, from), table->event_count * sizeof *table->values);
}
