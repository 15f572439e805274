/*
 * All that lies beyond the first level: any number of caches, and memory.
 *
 * The caches are independent, and each takes in whatever passes through it. A line that is written is dirty in the
 * second level, and goes on to the next when it drops out. Writing it to memory takes bandwidth, but no latency.
 */
#pragma once

#include "cpu/timing/core/core.h"
#include "cpu/timing/memory/cache.h"

enum {
    MOST_UNMATCHED_READS = 1024, /* A cache writes lines back in bursts, even if it reads them evenly. */
};

/* The caches that code, or data, passes through, from the second level on. It ends with a null pointer. */
typedef struct cache *cache_path[CORE_OUTER_LEVELS + 1];

struct outer_levels {
    struct cache caches[CORE_OUTER_LEVELS];
    cache_path code_path, data_path;
    struct channel reads, writes; /* Of memory. */
    uint64_t hindrance;           /* How long writing a line takes from `reads`. */
    unsigned unmatched_reads;     /* Lines lately read from memory, for which none has been written yet. */
    unsigned cache_latency;       /* Of all the caches together. */
};

struct line_request {
    uint64_t address; /* With the address space on top. */
    uint64_t clock;   /* A cycle that no later request comes before. */
    unsigned memory_latency;
    bool writes;
    bool is_streamed; /* All of it is written, so it is not read. */
};

struct line_route {
    uint64_t start;   /* The first cycle at which there is bandwidth for it. That may have passed. */
    unsigned latency; /* From then, or from when it is asked for, until it comes. */
    unsigned levels_missed;
};

void outer_levels_init(struct outer_levels *outer, const struct core *core);
void outer_levels_free(struct outer_levels *outer);

/* Makes every channel idle, so that the requests that follow can be timed by another clock. */
void outer_levels_rest(struct outer_levels *outer);

/* Passes a dirty line to the first of some caches, or to memory. Gives the cycle at which memory has room. */
uint64_t outer_levels_write_back(struct outer_levels *outer, struct cache *const *path, uint64_t address,
                                 uint64_t earliest);

static inline __attribute__((always_inline)) struct line_route
outer_levels_get(struct outer_levels *outer, struct cache *const *path, struct line_request request)
{
    /* A channel's idle time lasts long enough for a line that was prefetched in good time to have come, and as long
     * again. */
    uint64_t earliest = request.clock - MIN(request.clock, 2 * (outer->cache_latency + request.memory_latency));
    struct line_route route = { 0 };

    if (!*path && request.writes)
        route.start = outer_levels_write_back(outer, path, request.address, earliest);
    for (struct cache *const *level = path; *level; level++) {
        struct cache *cache = *level;
        struct cache_outcome outcome = cache_touch(cache, request.address, request.writes && level == path);
        uint64_t start = channel_carry_line(&cache->channel, earliest);

        route.start = MAX(route.start, start);
        if (outcome.victim & CACHE_TAG_IS_DIRTY) {
            start = outer_levels_write_back(outer, level + 1, cache_address_of(cache, outcome.victim), earliest);
            route.start = MAX(route.start, start);
        }
        if (request.is_streamed)
            return route;
        route.latency += cache->latency;
        if (outcome.is_hit)
            return route;
        route.levels_missed++;
    }
    if (request.is_streamed)
        return route;

    uint64_t start = channel_carry_line(&outer->reads, earliest);
    outer->unmatched_reads += outer->unmatched_reads < MOST_UNMATCHED_READS;
    route.start = MAX(route.start, start);
    route.latency += request.memory_latency;
    return route;
}
