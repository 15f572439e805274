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
    data_tally_forget(tally);
}

void data_tally_look_up(struct data_tally *tally, uint64_t address, struct known_extent *known)
{
    struct data_extent extent = tally->map.find(tally->map.context, address);

    *known = (struct known_extent){ extent.start, extent.end - extent.start, extent.datum, tally->version };
    while (tally->counts.count <= extent.datum)
        (void)ARRAY_PUSH(&tally->counts);
}
