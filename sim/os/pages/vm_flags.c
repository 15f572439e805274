/* Splits and joins the ranges that have flags. */
#include "sim/os/pages/vm_flags.h"

enum {
    MOST_NEW_MAPPINGS = 2, /* A change in the middle of one mapping makes three of it. */
};

unsigned vm_flags_at(const struct address_space *space, uint64_t address)
{
    const struct vm_flags_range *range = range_map_at(&space->vm_flags, address);
    return range ? range->flags : 0;
}

unsigned vm_flags_in(const struct address_space *space, uint64_t start, uint64_t end)
{
    unsigned flags = 0;

    RANGE_MAP_FOR_EACH_IN (const struct vm_flags_range, range, &space->vm_flags, start, end)
        flags |= range->flags;
    return flags;
}

uint64_t vm_flags_size(const struct address_space *space, uint64_t start, uint64_t end, enum vm_flag flag)
{
    uint64_t size = 0;

    RANGE_MAP_FOR_EACH_IN (const struct vm_flags_range, range, &space->vm_flags, start, end)
        size += range->flags & flag ? MIN(range->end, end) - MAX(range->start, start) : 0;
    return size;
}

/* The range must be free. */
static void add(struct range_map *map, struct vm_flags_range range)
{
    if (range.flags == 0 || range.start == range.end)
        return;

    struct vm_flags_range *above = range_map_at(map, range.end);
    if (above && above->flags == range.flags) {
        range.end = above->end;
        range_map_remove(map, above);
    }
    struct vm_flags_range *below = range_map_at(map, range.start - 1);
    if (below && below->flags == range.flags)
        range_map_set_end(map, below, range.end);
    else
        range_map_add(map, &range, sizeof range);
}

void vm_flags_change(struct address_space *space, uint64_t start, uint64_t end, unsigned cleared, unsigned set)
{
    struct range_map *map = &space->vm_flags;

    space->mappings_to_spare -= MIN(space->mappings_to_spare, MOST_NEW_MAPPINGS);
    for (uint64_t stop; start < end; start = stop) {
        struct vm_flags_range *next = range_map_from(map, start);
        if (!next || next->start > start) {
            stop = next ? MIN(next->start, end) : end;
            add(map, (struct vm_flags_range){ start, stop, set });
            continue;
        }

        struct vm_flags_range old = *next;
        stop = MIN(old.end, end);
        range_map_remove(map, next);
        add(map, (struct vm_flags_range){ old.start, start, old.flags });
        add(map, (struct vm_flags_range){ stop, old.end, old.flags });
        add(map, (struct vm_flags_range){ start, stop, (old.flags & ~cleared) | set });
    }
}
