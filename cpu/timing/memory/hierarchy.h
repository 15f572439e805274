/* The caches, TLBs and prefetchers between a core and its memory. */
#pragma once

#include "cpu/guest/state/events.h"
#include "cpu/timing/core/parts.h"
#include "cpu/timing/memory/cache.h"

/* A part of a board's memory that makes the core wait. */
struct slow_memory {
    uint64_t start, end;
    unsigned wait_states;
};

/*
 * A board's slow memories, which take the place of the core's memory latency. The rest of a board's memory answers at
 * once, and is not cached.
 */
struct board_memory {
    bool is_board;
    const struct slow_memory *slow;
    unsigned slow_count;
};

enum {
    HIERARCHY_STREAMS = 32,
    HIERARCHY_ARRIVALS = 64,
};

/* The first-level cache and the TLB, either for instructions or for data. */
struct memory_side {
    struct cache cache, tlb;
    unsigned tlb_latency;
    enum timing_event miss_event;
};

struct hierarchy {
    const struct core_parts *parts;
    struct board_memory board;
    uint64_t slow_end; /* On a board, no address from here up waits. */
    struct memory_side code, data;
    struct cache l2;

    struct stream {
        uint64_t line, stride;
    } streams[HIERARCHY_STREAMS]; /* The stride prefetcher's table, indexed by the instruction that makes the access. */
    struct arrival {
        uint64_t line, cycle;
    } arrivals[HIERARCHY_ARRIVALS]; /* When each of the lines that were prefetched last will arrive. */
};

struct memory_request {
    uint64_t address; /* With the number of its address space on top. */
    uint64_t size;
    uint64_t instruction; /* Any number that tells the instruction from others. */
    uint64_t now;
    bool is_store;
};

void hierarchy_init(struct hierarchy *hierarchy, const struct core_parts *parts, struct board_memory board);
void hierarchy_free(struct hierarchy *hierarchy);

/* Each gives the cycles by which the access is slower than a hit, and counts its misses. */
unsigned hierarchy_fetch(struct hierarchy *hierarchy, uint64_t address, struct timing_events *misses);
unsigned hierarchy_access(struct hierarchy *hierarchy, const struct memory_request *request,
                          struct timing_events *misses);

static inline unsigned hierarchy_wait_states(const struct hierarchy *hierarchy, uint64_t address)
{
    const struct board_memory *board = &hierarchy->board;

    for (const struct slow_memory *memory = board->slow; memory < board->slow + board->slow_count; memory++) {
        if (address >= memory->start && address < memory->end)
            return memory->wait_states;
    }
    return 0;
}

/* Whether an access within one line costs nothing and changes nothing, as most do. */
static inline bool hierarchy_is_quick_hit(const struct hierarchy *hierarchy, const struct memory_side *side,
                                          uint64_t address)
{
    if (hierarchy->board.is_board && (address >= hierarchy->slow_end || hierarchy_wait_states(hierarchy, address) == 0))
        return true;
    return side->cache.ways && cache_is_most_recent(&side->cache, cache_line_of(&side->cache, address)) &&
           (!side->tlb.ways || cache_is_most_recent(&side->tlb, cache_line_of(&side->tlb, address)));
}
