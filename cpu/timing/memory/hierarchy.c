/* Follows a fetch or an access through the TLB, the caches and the prefetcher, and adds up the cycles that it waits. */
#include "cpu/timing/memory/hierarchy.h"

#include <string.h>

enum {
    /* The shape of a cache or a TLB that stands in for one which the core lacks. Only speed depends on it. */
    STAND_IN_ENTRIES = 1024,
    STAND_IN_WAYS = 4,
};

/*
 * Under an operating system, page faults are looked for when the TLB misses, and the filter is what spares other
 * accesses that search. So a core that lacks a TLB or a cache gets a stand-in, whose misses are free and not counted.
 */
static void init_side(struct hierarchy *h, struct memory_side *side, struct cache_figures cache, struct tlb_figures tlb)
{
    bool is_memory_free = h->parts->memory_latency == 0 && h->parts->caches[CACHE_L2].size == 0;

    side->tlb_latency = tlb.entries > 0 ? tlb.latency : 0;
    side->is_stand_in = !h->board.is_board && cache.size == 0 && is_memory_free;
    side->allocates_stores = cache.write_allocate || side->is_stand_in;
    if (side->is_stand_in)
        cache =
            (struct cache_figures){ .size = STAND_IN_ENTRIES * cache.line, .ways = STAND_IN_WAYS, .line = cache.line };
    if (h->board.is_board)
        tlb.entries = 0;
    else if (tlb.entries == 0)
        tlb = (struct tlb_figures){ .entries = STAND_IN_ENTRIES, .ways = STAND_IN_WAYS, .page = tlb.page };
    first_level_init(&side->level, &cache, &tlb);
}

void hierarchy_init(struct hierarchy *hierarchy, const struct core_parts *parts, struct board_memory board)
{
    hierarchy->parts = parts;
    hierarchy->board = board;
    for (unsigned i = 0; i < board.slow_count; i++)
        hierarchy->slow_end = MAX(hierarchy->slow_end, board.slow[i].end);
    init_side(hierarchy, &hierarchy->code, parts->caches[CACHE_L1I], parts->itlb);
    init_side(hierarchy, &hierarchy->data, parts->caches[CACHE_L1D], parts->dtlb);
    hierarchy->prefetcher.depth = parts->caches[CACHE_L1D].prefetch;
    cache_init(&hierarchy->l2, &parts->caches[CACHE_L2]);
}

void hierarchy_free(struct hierarchy *hierarchy)
{
    first_level_free(&hierarchy->code.level);
    first_level_free(&hierarchy->data.level);
    cache_free(&hierarchy->l2);
}

void hierarchy_enter_space(struct hierarchy *hierarchy, uint64_t number, struct touched_pages *touched)
{
    hierarchy->touched = touched;
    first_level_enter_space(&hierarchy->code.level, number);
    first_level_enter_space(&hierarchy->data.level, number);
    memset(hierarchy->prefetcher.streams, 0, sizeof hierarchy->prefetcher.streams);
}

void hierarchy_unmap(struct hierarchy *hierarchy, uint64_t number, struct touched_pages *touched, uint64_t start,
                     uint64_t end)
{
    uint64_t page_size = hierarchy->parts->dtlb.page;

    touched_pages_remove(touched, howmany(start, page_size), end / page_size);
    first_level_drop_pages(&hierarchy->code.level, number, start, end);
    first_level_drop_pages(&hierarchy->data.level, number, start, end);
}

void hierarchy_finish_prefetches(struct hierarchy *hierarchy)
{
    prefetcher_finish(&hierarchy->prefetcher);
}

/* The factors are rough. On a board, about every second cycle may begin a slow fetch or a misprediction. */
unsigned hierarchy_slowdown(const struct hierarchy *hierarchy)
{
    const unsigned under_linux = 4, on_any_board = 2;
    const struct board_memory *board = &hierarchy->board;
    unsigned longest_wait = 0;

    for (unsigned i = 0; i < board->slow_count; i++)
        longest_wait = MAX(longest_wait, board->slow[i].wait_states);
    return board->is_board ? on_any_board + (longest_wait + hierarchy->parts->predictor.penalty) / 2 : under_linux;
}

static unsigned wait_states(const struct hierarchy *h, uint64_t address)
{
    for (const struct slow_memory *memory = h->board.slow; memory < h->board.slow + h->board.slow_count; memory++) {
        if (address >= memory->start && address < memory->end)
            return memory->wait_states;
    }
    return 0;
}

bool hierarchy_is_unhindered(struct hierarchy *hierarchy, struct first_level *level, uint64_t address)
{
    uint64_t line = align_down(address, level->filter.line_size), last = line + level->filter.line_size - 1;

    if (wait_states(hierarchy, address) > 0)
        return false;
    if (wait_states(hierarchy, line) == 0 && wait_states(hierarchy, last) == 0)
        first_level_show(level, line, NULL, NULL, 0);
    return true;
}

/* Pages fault in the size that the data TLB has, which is taken to be the size that the kernel uses. */
static inline struct memory_outcome walk_tables(struct hierarchy *h, const struct memory_side *side, uint64_t address,
                                                unsigned fate)
{
    if (!(fate & LINE_MISSED_TLB))
        return (struct memory_outcome){ 0 };

    bool faults = touched_pages_add(h->touched, address >> h->data.level.page_shift);
    h->page_faults += faults;
    return (struct memory_outcome){ .cycles = side->tlb_latency, .page_faults = faults };
}

/* Gets something from beyond the first level. Gives the cycles that it takes, and whether the second level missed. */
static inline unsigned fill(struct hierarchy *h, uint64_t address, uint8_t *l2_misses)
{
    unsigned memory = h->board.is_board ? wait_states(h, address) : h->parts->memory_latency;

    if (!h->l2.tags)
        return memory;
    *l2_misses = !cache_touch(&h->l2, address + h->data.level.space);
    return h->parts->caches[CACHE_L2].latency + (*l2_misses ? memory : 0);
}

struct memory_outcome hierarchy_serve_fetch(struct hierarchy *hierarchy, uint64_t line, unsigned fate)
{
    struct memory_outcome outcome = walk_tables(hierarchy, &hierarchy->code, line, fate);

    if (fate & LINE_MISSED_CACHE) {
        outcome.cycles += fill(hierarchy, line, &outcome.l2_misses);
        outcome.l1_misses = hierarchy->code.level.ways != NULL;
    }
    return outcome;
}

struct memory_outcome hierarchy_serve_access(struct hierarchy *hierarchy, const struct memory_request *request,
                                             unsigned fate)
{
    const struct memory_side *side = &hierarchy->data;
    struct memory_outcome outcome = walk_tables(hierarchy, side, request->address, fate);

    if (!(fate & LINE_MISSED_CACHE))
        return outcome;

    unsigned latency = fill(hierarchy, request->address, &outcome.l2_misses);
    if (!side->level.ways) { /* With no cache, each word is a transfer of its own. */
        outcome.cycles += howmany(request->size, sizeof(uint32_t)) * latency;
        return outcome;
    }
    outcome.l1_misses = 1;
    if (request->is_store && !side->allocates_stores) /* It goes to a write buffer, and does not wait. */
        return outcome;

    uint64_t line_number = request->address >> side->level.filter.line_shift;
    uint64_t asked = prefetcher_reach(&hierarchy->prefetcher, request->instruction, line_number, request->now);
    if (asked != NOT_PREFETCHED) { /* That is no miss, though the line may still be on its way. */
        outcome.l1_misses = outcome.l2_misses = 0;
        latency = asked + latency > request->now ? MIN(asked + latency - request->now, latency) : 0;
    }
    outcome.cycles += latency;
    return outcome;
}

struct memory_outcome hierarchy_fetch(struct hierarchy *hierarchy, uint64_t line)
{
    return hierarchy_serve_fetch(hierarchy, line, hierarchy_reach(hierarchy, &hierarchy->code, line, false));
}

struct memory_outcome hierarchy_access(struct hierarchy *hierarchy, const struct memory_request *request)
{
    struct memory_request part = *request;
    struct memory_outcome sum = { 0 };

    for (unsigned left = request->size; left > 0; part.address += part.size, left -= part.size) {
        part.size = hierarchy_bytes_in_line(hierarchy, part.address, left);
        if (hierarchy_hit(hierarchy, &hierarchy->data, part.address, 1))
            continue;

        unsigned fate = hierarchy_reach(hierarchy, &hierarchy->data, part.address, part.is_store);
        struct memory_outcome outcome = hierarchy_serve_access(hierarchy, &part, fate);
        sum.cycles += outcome.cycles;
        sum.l1_misses += outcome.l1_misses;
        sum.l2_misses += outcome.l2_misses;
        sum.page_faults += outcome.page_faults;
    }
    return sum;
}
