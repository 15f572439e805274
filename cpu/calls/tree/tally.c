/* Finds and adds the rows of a table of tallies. */
#include "cpu/calls/tree/tally.h"

#include <assert.h>

#include "support/base/alloc.h"

void tally_table_clear(struct tally_table *table)
{
    free(table->rows);
    map_free(&table->by_key);
    *table = (struct tally_table){ .width = table->width };
}

uint32_t tally_table_find(struct tally_table *table, struct tally_key key)
{
    uint64_t bits;

    static_assert(sizeof key == sizeof bits, "a key has no padding");
    memcpy(&bits, &key, sizeof bits);

    uint32_t number = map_get(&table->by_key, bits);
    if (number)
        return number - 1;
    table->rows = array_grow(table->rows, table->count, &table->capacity, tally_size(table));
    tally_at(table, table->count)->key = key;
    map_put(&table->by_key, bits, ++table->count);
    return table->count - 1;
}
