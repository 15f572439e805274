/* Follows a fetch or an access through the TLB, the caches and the prefetcher, and adds up the cycles that it waits. */
#include "cpu/timing/memory/hierarchy.h"

enum {
    LONGEST_STRIDE = 32, /* In lines. */
};

/* A TLB is modelled as a cache whose lines are pages. Unless the core `translates` addresses, it has no TLB. */
static void init_side(struct memory_side *side, const struct cache_figures *cache, const struct tlb_figures *tlb,
                      bool translates)
{
    cache_init(&side->cache, cache->size, cache->ways, cache->line);
    cache_init(&side->tlb, translates ? (uint64_t)tlb->entries * tlb->page : 0, tlb->ways, tlb->page);
    side->tlb_latency = tlb->latency;
}

void hierarchy_init(struct hierarchy *hierarchy, const struct core_parts *parts, struct board_memory board)
{
    const struct cache_figures *l2 = &parts->caches[CACHE_L2];

    *hierarchy = (struct hierarchy){
        .parts = parts,
        .board = board,
        .code.miss_event = COUNT_L1I_MISSES,
        .data.miss_event = COUNT_L1D_MISSES,
    };
    for (unsigned i = 0; i < board.slow_count; i++)
        hierarchy->slow_end = MAX(hierarchy->slow_end, board.slow[i].end);
    init_side(&hierarchy->code, &parts->caches[CACHE_L1I], &parts->itlb, !board.is_board);
    init_side(&hierarchy->data, &parts->caches[CACHE_L1D], &parts->dtlb, !board.is_board);
    cache_init(&hierarchy->l2, l2->size, l2->ways, l2->line);
}

void hierarchy_free(struct hierarchy *hierarchy)
{
    cache_free(&hierarchy->code.cache);
    cache_free(&hierarchy->code.tlb);
    cache_free(&hierarchy->data.cache);
    cache_free(&hierarchy->data.tlb);
    cache_free(&hierarchy->l2);
}

static unsigned translate(struct memory_side *side, uint64_t address)
{
    bool misses = side->tlb.ways && cache_touch(&side->tlb, cache_line_of(&side->tlb, address), true) == CACHE_MISS;
    return misses ? side->tlb_latency : 0;
}

/* The cycles that it takes to get a line from beyond L1. `misses` is null for a prefetch, which counts none. */
static unsigned fill(struct hierarchy *h, uint64_t address, struct timing_events *misses)
{
    unsigned memory = h->board.is_board ? hierarchy_wait_states(h, address) : h->parts->memory_latency;
    unsigned l2 = h->parts->caches[CACHE_L2].latency;

    if (!h->l2.ways)
        return memory;
    if (cache_touch(&h->l2, cache_line_of(&h->l2, address), true) != CACHE_MISS)
        return l2;
    if (misses)
        misses->counts[COUNT_L2_MISSES]++;
    return l2 + memory;
}

unsigned hierarchy_fetch(struct hierarchy *hierarchy, uint64_t address, struct timing_events *misses)
{
    struct memory_side *side = &hierarchy->code;
    unsigned cycles = translate(side, address);

    if (!side->cache.ways)
        return cycles + fill(hierarchy, address, misses);
    if (cache_touch(&side->cache, cache_line_of(&side->cache, address), true) != CACHE_MISS)
        return cycles;
    misses->counts[side->miss_event]++;
    return cycles + fill(hierarchy, address, misses);
}

/* Once an instruction has moved by the same stride twice, the next lines on its way are fetched ahead of it. */
static void prefetch(struct hierarchy *h, const struct memory_request *request, uint64_t line)
{
    struct cache *cache = &h->data.cache;
    struct stream *stream = &h->streams[request->instruction % HIERARCHY_STREAMS];
    uint64_t stride = line - stream->line;
    bool is_short = (int64_t)stride >= -LONGEST_STRIDE && (int64_t)stride <= LONGEST_STRIDE;
    bool is_steady = is_short && stride == stream->stride;

    *stream = (struct stream){ line, stride };
    for (unsigned ahead = 0; is_steady && ahead < h->parts->caches[CACHE_L1D].prefetch; ahead++) {
        line += stride;
        if (cache_holds(cache, line))
            continue;
        cache_prefetch(cache, line);
        h->arrivals[line % HIERARCHY_ARRIVALS] =
            (struct arrival){ line, request->now + fill(h, line << cache->line_shift, NULL) };
    }
}

static unsigned access_line(struct hierarchy *h, const struct memory_request *request, uint64_t line,
                            struct timing_events *misses)
{
    struct cache *cache = &h->data.cache;
    bool allocates = !request->is_store || h->parts->caches[CACHE_L1D].write_allocate;
    enum cache_result result = cache_touch(cache, line, allocates);
    const struct arrival *arrival = &h->arrivals[line % HIERARCHY_ARRIVALS];
    unsigned cycles = 0;

    if (result == CACHE_HIT)
        return 0;
    if (result == CACHE_MISS) {
        misses->counts[h->data.miss_event]++;
        cycles = fill(h, line << cache->line_shift, misses);
    } else if (arrival->line == line && arrival->cycle > request->now) {
        /* The line was prefetched, and is still on its way. */
        cycles = arrival->cycle - request->now;
    }
    if (allocates)
        prefetch(h, request, line);
    return allocates ? cycles : 0; /* A store that allocates no line goes to a write buffer, and does not wait. */
}

unsigned hierarchy_access(struct hierarchy *hierarchy, const struct memory_request *request,
                          struct timing_events *misses)
{
    struct memory_side *side = &hierarchy->data;
    uint64_t last = request->address + request->size - 1;
    unsigned cycles = translate(side, request->address);

    if (hierarchy->board.is_board && hierarchy_wait_states(hierarchy, request->address) == 0)
        return 0;
    if (!side->cache.ways) /* With no cache, each word is a transfer of its own. */
        return cycles + howmany(request->size, sizeof(uint32_t)) * fill(hierarchy, request->address, misses);
    for (uint64_t line = cache_line_of(&side->cache, request->address); line <= cache_line_of(&side->cache, last);
         line++)
        cycles += access_line(hierarchy, request, line, misses);
    return cycles;
}
