/* Follows a fetch or an access through the TLB, the caches and the prefetcher, and adds up the cycles that it waits. */
#include "cpu/timing/memory/hierarchy.h"

#include <string.h>

enum {
    LONGEST_STRIDE = 32, /* In lines. */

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
    memset(hierarchy->streams, 0, sizeof hierarchy->streams);
    hierarchy_finish_prefetches(hierarchy);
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
    memset(hierarchy->arrivals, 0, sizeof hierarchy->arrivals);
}

/* On a board the factor grows with the wait states and the cost of a misprediction. */
unsigned hierarchy_slowdown(const struct hierarchy *hierarchy)
{
    const struct board_memory *board = &hierarchy->board;
    unsigned longest_wait = 0;

    for (unsigned i = 0; i < board->slow_count; i++)
        longest_wait = MAX(longest_wait, board->slow[i].wait_states);
    return board->is_board ? 2 + (longest_wait + hierarchy->parts->predictor.penalty) / 2 : 4;
}

static unsigned wait_states(const struct hierarchy *h, uint64_t address)
{
    for (const struct slow_memory *memory = h->board.slow; memory < h->board.slow + h->board.slow_count; memory++) {
        if (address >= memory->start && address < memory->end)
            return memory->wait_states;
    }
    return 0;
}

/*
 * Whether an address is in a part of a board's memory that answers at once. If all of its line is, the line goes in the
 * filter.
 */
static bool is_unhindered(struct hierarchy *h, struct first_level *level, uint64_t address)
{
    uint64_t line = align_down(address, level->filter.line_size);

    if (!h->board.is_board || wait_states(h, address) > 0)
        return false;
    if (wait_states(h, line) == 0 && wait_states(h, line + level->filter.line_size - 1) == 0)
        first_level_show(level, line, NULL, NULL, 0);
    return true;
}

/* Pages fault in the size that the data TLB has, which is taken to be the size that the kernel uses. */
static struct tlb_way *miss_tlb(struct hierarchy *h, struct memory_side *side, uint64_t address,
                                struct memory_outcome *outcome)
{
    bool faults = touched_pages_add(h->touched, address >> h->data.level.page_shift);

    outcome->cycles += side->tlb_latency;
    outcome->page_faults += faults;
    h->page_faults += faults;
    return first_level_add_page(&side->level, address);
}

/* Uses the address's page, and gives its entry in the TLB; or null if there is no TLB. */
static inline struct tlb_way *translate(struct hierarchy *h, struct memory_side *side, uint64_t address,
                                        struct memory_outcome *outcome)
{
    if (!side->level.pages)
        return NULL;

    struct tlb_way *page = first_level_find_page(&side->level, address);
    if (!page)
        page = miss_tlb(h, side, address, outcome);
    page->last_use = ++h->uses;
    return page;
}

/* Gets something from beyond the first level. */
static inline void fill(struct hierarchy *h, uint64_t address, struct memory_outcome *outcome)
{
    unsigned memory = h->board.is_board ? wait_states(h, address) : h->parts->memory_latency;

    if (!h->l2.tags) {
        outcome->cycles += memory;
        return;
    }

    bool misses = !cache_touch(&h->l2, address + h->data.level.space);
    outcome->cycles += h->parts->caches[CACHE_L2].latency + (misses ? memory : 0);
    outcome->l2_misses += misses;
}

struct memory_outcome hierarchy_fetch(struct hierarchy *hierarchy, uint64_t line)
{
    struct memory_side *side = &hierarchy->code;
    struct first_level *level = &side->level;
    struct memory_outcome outcome = { 0 };

    if (hierarchy_hit(hierarchy, side, line, 1) || is_unhindered(hierarchy, level, line))
        return outcome;

    struct tlb_way *page = translate(hierarchy, side, line, &outcome);
    struct cache_way *way = level->ways ? first_level_find_line(level, line) : NULL;
    if (!way)
        fill(hierarchy, line, &outcome);
    if (!level->ways)
        return outcome;

    outcome.l1_misses = !way && !side->is_stand_in;
    first_level_show(level, line, way ? way : first_level_add_line(level, line), page, ++hierarchy->uses);
    return outcome;
}

static struct arrival *arrival_of(struct hierarchy *h, uint64_t line)
{
    return &h->arrivals[(line >> h->data.level.filter.line_shift) % HIERARCHY_ARRIVALS];
}

/* A prefetched line is not shown, so that its first use comes to the hierarchy and keeps its stream going. */
static void prefetch_line(struct hierarchy *h, uint64_t line, uint64_t now)
{
    struct memory_outcome uncounted = { 0 };

    if (first_level_find_line(&h->data.level, line))
        return;

    struct cache_way *way = first_level_add_line(&h->data.level, line);
    way->tag |= TAG_PREFETCHED;
    way->hidden_use = ++h->uses;
    fill(h, line, &uncounted);
    *arrival_of(h, line) = (struct arrival){ line, now + uncounted.cycles };
}

/*
 * Once an instruction has moved by the same stride twice, the next lines on its way are fetched ahead of it. Each
 * further stride then asks for one more.
 */
static inline void train_prefetcher(struct hierarchy *h, const struct memory_request *request, uint64_t line)
{
    struct stream *stream = &h->streams[request->instruction % HIERARCHY_STREAMS];
    unsigned depth = h->parts->caches[CACHE_L1D].prefetch;
    uint64_t stride = line - stream->line, longest = LONGEST_STRIDE * h->data.level.filter.line_size;
    bool is_steady = (stride == stream->stride) & (stride + longest <= 2 * longest) & (depth > 0);
    unsigned first = stream->is_ahead ? depth : 1;

    *stream = (struct stream){ line, stride, .is_ahead = is_steady };
    for (unsigned ahead = first; is_steady && ahead <= depth; ahead++)
        prefetch_line(h, line + ahead * stride, request->now);
}

/* Accesses one line that is not in the filter. */
static inline void access_line(struct hierarchy *h, const struct memory_request *request, uint64_t line,
                               struct memory_outcome *outcome)
{
    struct memory_side *side = &h->data;
    struct first_level *level = &side->level;
    struct tlb_way *page = translate(h, side, line, outcome);
    struct cache_way *way = first_level_find_line(level, line);
    bool allocates = !request->is_store || h->parts->caches[CACHE_L1D].write_allocate || side->is_stand_in;
    bool is_new_to_stream = !way || way->tag & TAG_PREFETCHED;
    unsigned translation_cycles = outcome->cycles;

    if (!way) {
        outcome->l1_misses += !side->is_stand_in;
        fill(h, line, outcome);
        way = allocates ? first_level_add_line(level, line) : NULL;
    } else if (way->tag & TAG_PREFETCHED) {
        const struct arrival *arrival = arrival_of(h, line);
        way->tag -= TAG_PREFETCHED;
        if (arrival->line == line && arrival->cycle > request->now)
            outcome->cycles += arrival->cycle - request->now;
    }
    if (way)
        first_level_show(level, line, way, page, ++h->uses);
    if (!allocates)
        outcome->cycles = translation_cycles; /* The store goes to a write buffer, and does not wait for its line. */
    else if (is_new_to_stream)
        train_prefetcher(h, request, line);
}

/* With no cache, each word is a transfer of its own. */
static struct memory_outcome access_uncached(struct hierarchy *h, const struct memory_request *request)
{
    struct memory_outcome outcome = { 0 };

    fill(h, request->address, &outcome);
    outcome.cycles *= howmany(request->size, sizeof(uint32_t));
    translate(h, &h->data, request->address, &outcome);
    return outcome;
}

struct memory_outcome hierarchy_access(struct hierarchy *hierarchy, const struct memory_request *request)
{
    struct first_level *level = &hierarchy->data.level;
    uint64_t line_size = level->filter.line_size, first = align_down(request->address, line_size);
    struct memory_outcome outcome = { 0 };

    if (is_unhindered(hierarchy, level, request->address))
        return outcome;
    if (!level->ways)
        return access_uncached(hierarchy, request);
    for (uint64_t offset = 0; offset < request->address - first + request->size; offset += line_size) {
        if (!hierarchy_hit(hierarchy, &hierarchy->data, first + offset, 1))
            access_line(hierarchy, request, first + offset, &outcome);
    }
    return outcome;
}
