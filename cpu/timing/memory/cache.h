/* A cache beyond the first level: set-associative, with only tags, and replacing the least recently used line. */
#pragma once

#include "cpu/timing/core/parts.h"
#include "support/base/bits.h"

struct cache {
    /* Set by set, each from its most recently used line on. Null if there is no such cache. */
    uint64_t *tags; /* A line's number plus 1, so that 0 is an empty way. */
    uint64_t set_mask;
    unsigned way_count, line_shift;
};

void cache_init(struct cache *cache, const struct cache_figures *figures);
void cache_free(struct cache *cache);

/* Makes the address's line the most recently used of its set, and gives whether the cache had it. */
static inline bool cache_touch(struct cache *cache, uint64_t address)
{
    uint64_t line = address >> cache->line_shift, tag = line + 1, newer = tag;
    uint64_t *set = &cache->tags[(line & cache->set_mask) * cache->way_count];

    /* Each line that is newer moves down one way. After a miss that is all of them, and the last drops out. */
    for (uint64_t *way = set; way < set + cache->way_count; way++) {
        uint64_t found = *way;
        *way = newer;
        if (found == tag)
            return true;
        newer = found;
    }
    return false;
}
