/* A set-associative cache or TLB that replaces the least recently used line. It holds tags, and no data. */
#pragma once

#include "support/base/bits.h"

#define CACHE_PREFETCHED ((uint64_t)1 << 63) /* In the tag of a line that has not been used since it was fetched. */

/*
 * One way of a set. A set's ways form a ring: from the most recent, `older` leads on to the least recent and then round
 * again.
 */
struct cache_way {
    uint64_t tag;
    struct cache_way *older, *newer;
    struct cache_way *next_in_bucket;
};

struct cache_set {
    uint64_t recent_tag; /* A copy of the tag of `recent`, the most recently used way. */
    struct cache_way *recent;
};

struct cache {
    struct cache_way *ways; /* Null if there is no such cache. */
    struct cache_set *sets;
    /* A hash table of the ways by their line's low bits, so that no set has to be searched. */
    struct cache_way **buckets;
    uint64_t set_mask, bucket_mask;
    unsigned line_shift;
};

enum cache_result {
    CACHE_MISS,
    CACHE_HIT,
    CACHE_HIT_PREFETCHED,
};

void cache_init(struct cache *cache, uint64_t size, unsigned ways, unsigned line);
void cache_free(struct cache *cache);

/* Makes the line the most recent, unless it is missing and not to be allocated. */
enum cache_result cache_touch(struct cache *cache, uint64_t line, bool allocates);
bool cache_holds(const struct cache *cache, uint64_t line);
void cache_prefetch(struct cache *cache, uint64_t line);

static inline uint64_t cache_line_of(const struct cache *cache, uint64_t address)
{
    return address >> cache->line_shift;
}

static inline struct cache_set *cache_set_of(const struct cache *cache, uint64_t line)
{
    return &cache->sets[line & cache->set_mask];
}

/* Whether the line is the most recent of its set, so that touching it would change nothing. */
static inline bool cache_is_most_recent(const struct cache *cache, uint64_t line)
{
    return cache_set_of(cache, line)->recent_tag == line;
}

/* Touches a line with no search, for a caller that knows its way. */
static inline void cache_use_way(struct cache *cache, struct cache_way *way, uint64_t tag)
{
    struct cache_set *set = cache_set_of(cache, tag);
    struct cache_way *recent = set->recent, *oldest = recent->newer;

    *set = (struct cache_set){ tag, way };
    /* The oldest way is next to the most recent in the ring, so it becomes the most recent with no relinking. */
    if (way == recent || way == oldest)
        return;
    way->older->newer = way->newer;
    way->newer->older = way->older;
    way->older = recent;
    way->newer = oldest;
    recent->newer = oldest->older = way;
}
