/* Keeps the table of extents by which misses find their data. */
#include "cpu/timing/memory/data_tally.h"

#include <string.h>

void data_tally_forget(struct data_tally *tally)
{
    /* Once the version wraps around, old entries could pass for new ones. */
    if (++tally->version == 0)
        memset(tally->known, 0, sizeof tally->known);
}

void data_tally_clear_counts(struct data_tally *tally)
{
    ARRAY_FREE(&tally->counts);
    ARRAY_FREE(&tally->unplaced);
    data_tally_forget(tally);
}

static void look_up(struct data_tally *tally, uint64_t address, struct known_extent *known)
{
    struct data_extent extent = tally->map.find(tally->map.context, address);

    *known = (struct known_extent){ extent.start, extent.end - extent.start, extent.datum, tally->version };
    while (tally->counts.count <= extent.datum)
        (void)ARRAY_PUSH(&tally->counts);
}

void data_tally_settle(struct data_tally *tally)
{
    ARRAY_FOR_EACH (added, &tally->unplaced) {
        struct known_extent *known = data_tally_slot(tally, added->address);
        if (!data_tally_knows(tally, known, added->address))
            look_up(tally, added->address, known);
        data_counts_add(&tally->counts.items[known->datum], &added->counts);
    }
    tally->unplaced.count = 0;
}
