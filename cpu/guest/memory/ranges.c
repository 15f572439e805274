/* Sets of addresses on top of a range map: adding joins ranges, and removing splits them. */
#include "cpu/guest/memory/ranges.h"

#include "support/base/bits.h"

bool range_set_has_all(const struct range_set *set, uint64_t start, uint64_t end)
{
    const struct memory_range *range = range_map_at(&set->ranges, start);
    return range && range->end >= end;
}

bool range_set_has_any(const struct range_set *set, uint64_t start, uint64_t end)
{
    const struct memory_range *range = range_map_from(&set->ranges, start);
    return range && MAX(range->start, start) < end;
}

static void insert(struct range_set *set, uint64_t start, uint64_t end)
{
    range_map_add(&set->ranges, &(struct memory_range){ start, end }, sizeof(struct memory_range));
}

void range_set_remove(struct range_set *set, uint64_t start, uint64_t end)
{
    for (struct memory_range *range; (range = range_map_from(&set->ranges, start)) && range->start < end;) {
        uint64_t old_end = range->end;

        if (range->start < start)
            range_map_set_end(&set->ranges, range, start);
        else
            range_map_remove(&set->ranges, range);
        if (old_end > end)
            insert(set, end, old_end);
    }
}

void range_set_add(struct range_set *set, uint64_t start, uint64_t end)
{
    if (range_set_has_all(set, start, end))
        return;

    const struct memory_range *above = range_map_at(&set->ranges, end);
    if (above)
        end = above->end;
    range_set_remove(set, start, end);

    struct memory_range *below = range_map_at(&set->ranges, start - 1);
    if (below)
        range_map_set_end(&set->ranges, below, end);
    else
        insert(set, start, end);
}

struct range_set range_set_copy(const struct range_set *set)
{
    return (struct range_set){ range_map_copy(&set->ranges, sizeof(struct memory_range)) };
}

void range_set_free(struct range_set *set)
{
    range_map_free(&set->ranges);
}
