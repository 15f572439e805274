/* Makes the index of a table of idioms, when that is first used. */
#include "cpu/lift/idioms.h"

#include <assert.h>

#include "support/base/alloc.h"

static void add_row(struct idiom_index *index, const struct decode_set *set, unsigned number)
{
    const struct decode_row *row = decode_table_row(set->tables[0], number);
    struct decode_encoding encoding;

    decode_parse(set, row, &encoding);
    index->extractors[number] = decode_make_extractor(set, &encoding, &index->arena);
    for (unsigned position = 0; position < sizeof(uint32_t); position++) {
        uint8_t fixed_bits = encoding.mask >> 8 * position;
        uint8_t match = encoding.match >> 8 * position;

        /* Setting the fixed bits before adding one carries across them, which counts through the other bits alone. */
        for (unsigned others = 0; others <= UINT8_MAX; others = ((others | fixed_bits) + 1) & ~fixed_bits)
            index->rows_by_byte[position][match | others] |= (uint64_t)1 << number;
    }
}

const struct idiom_index *idioms_make_index(struct idioms *idioms)
{
    const struct decode_set *set = &idioms->set;
    struct idiom_index *index = NEW(struct idiom_index);
    struct idiom_index *earlier = NULL;

    assert(!set->tables[1] && set->tables[0]->count <= IDIOMS_MAX_ROWS);
    for (unsigned i = 0; i < set->tables[0]->count; i++)
        add_row(index, set, i);
    if (atomic_compare_exchange_strong(&idioms->index, &earlier, index))
        return index;

    /* Another thread made one meanwhile. */
    arena_free(&index->arena);
    free(index);
    return earlier;
}
