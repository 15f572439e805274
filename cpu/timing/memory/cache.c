/* Sets up a cache beyond the first level. */
#include "cpu/timing/memory/cache.h"

#include "support/base/alloc.h"

void cache_init(struct cache *cache, const struct cache_figures *figures)
{
    *cache = (struct cache){ .way_count = figures->ways, .line_shift = __builtin_ctz(figures->line) };
    if (figures->size == 0)
        return;
    cache->set_mask = figures->size / figures->line / figures->ways - 1;
    cache->tags = alloc_zeroed(figures->size / figures->line, sizeof *cache->tags);
}

void cache_free(struct cache *cache)
{
    free(cache->tags);
}
