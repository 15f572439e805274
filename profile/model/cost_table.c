/* Allocates tables of costs. */
#include "profile/model/cost_table.h"

#include "support/base/alloc.h"

struct cost_table cost_table_create(size_t rows, size_t event_count)
{
    return (struct cost_table){ alloc_zeroed(rows, event_count * sizeof(uint64_t)), event_count };
}

void cost_table_append(struct cost_table *table, size_t rows, const uint64_t *costs)
{
    table->values = alloc_resize(table->values, rows + 1, table->event_count * sizeof *costs);
    memcpy(cost_row(table, rows), costs, table->event_count * sizeof *costs);
}
