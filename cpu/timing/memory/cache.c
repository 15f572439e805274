/* Finds, touches and replaces the lines of a cache or TLB. */
#include "cpu/timing/memory/cache.h"

#include "support/base/alloc.h"

/* The tag of an empty way: a number that no line has, with the bit CACHE_PREFETCHED clear. */
#define NO_LINE (~CACHE_PREFETCHED)

void cache_init(struct cache *cache, uint64_t size, unsigned ways, unsigned line)
{
    *cache = (struct cache){ .line_shift = __builtin_ctz(line) };
    if (size == 0)
        return;

    cache->set_mask = size / line / ways - 1;
    /* A power of two of buckets, and more than two for each line. */
    cache->bucket_mask = low_mask(64 - __builtin_clzll(2 * size / line));
    cache->ways = alloc_zeroed(size / line, sizeof *cache->ways);
    cache->sets = alloc_zeroed(cache->set_mask + 1, sizeof *cache->sets);
    cache->buckets = alloc_zeroed(cache->bucket_mask + 1, sizeof *cache->buckets);

    /* Empty ways are the oldest, so they fill first. */
    for (uint64_t set = 0; set <= cache->set_mask; set++) {
        struct cache_way *ring = &cache->ways[set * ways];
        cache->sets[set] = (struct cache_set){ NO_LINE, ring };
        for (unsigned way = 0; way < ways; way++)
            ring[way] = (struct cache_way){
                .tag = NO_LINE,
                .older = &ring[(way + 1) % ways],
                .newer = &ring[(way + ways - 1) % ways],
            };
    }
}

void cache_free(struct cache *cache)
{
    free(cache->ways);
    free(cache->sets);
    free(cache->buckets);
}

/* The link to the line's way, which is null if it has none. */
static struct cache_way **find_link(const struct cache *cache, uint64_t line)
{
    struct cache_way **link = &cache->buckets[line & cache->bucket_mask];

    while (*link && ((*link)->tag & ~CACHE_PREFETCHED) != line)
        link = &(*link)->next_in_bucket;
    return link;
}

static void replace_oldest(struct cache *cache, uint64_t tag)
{
    struct cache_way *way = cache_set_of(cache, tag)->recent->newer;
    struct cache_way **bucket = &cache->buckets[tag & cache->bucket_mask];

    if (way->tag != NO_LINE)
        *find_link(cache, way->tag & ~CACHE_PREFETCHED) = way->next_in_bucket;
    way->tag = tag;
    way->next_in_bucket = *bucket;
    *bucket = way;
    cache_use_way(cache, way, tag);
}

enum cache_result cache_touch(struct cache *cache, uint64_t line, bool allocates)
{
    struct cache_way *way = *find_link(cache, line);

    if (!way) {
        if (allocates)
            replace_oldest(cache, line);
        return CACHE_MISS;
    }

    enum cache_result result = way->tag == line ? CACHE_HIT : CACHE_HIT_PREFETCHED;
    way->tag = line;
    cache_use_way(cache, way, line);
    return result;
}

bool cache_holds(const struct cache *cache, uint64_t line)
{
    return *find_link(cache, line) != NULL;
}

void cache_prefetch(struct cache *cache, uint64_t line)
{
    replace_oldest(cache, line | CACHE_PREFETCHED);
}
