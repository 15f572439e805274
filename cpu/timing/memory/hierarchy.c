/* Follows a fetch or an access through the TLB, the caches and the prefetcher, and adds up the cycles that it waits. */
#include "cpu/timing/memory/hierarchy.h"

#include <string.h>

enum {
    /* The shape of a cache or a TLB that stands in for one which the core lacks. Only speed depends on it. */
    STAND_IN_ENTRIES = 1024,
    STAND_IN_WAYS = 4,
    PAGE_ENTRY_SIZE = 8,
};

/* Where the entries of all pages are taken to lie, one after another. No guest has such addresses. */
#define PAGE_TABLE ((uint64_t)1 << 62)

/*
 * Under an operating system, page faults are looked for when the TLB misses, and the filter is what spares other
 * accesses that search. So a core that lacks a TLB or a cache gets a stand-in, whose misses are free and not counted.
 */
static void init_side(struct hierarchy *h, struct memory_side *side, struct cache_figures cache, struct tlb_figures tlb)
{
    bool is_memory_free = h->memory_latency == 0 && !side->path[0];

    side->tlb_latency = tlb.entries > 0 ? tlb.latency : 0;
    side->walks = side->tlb_latency > 0 && tlb.walks;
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

void hierarchy_init(struct hierarchy *hierarchy, const struct core *core, struct board_memory board)
{
    const struct core_parts *parts = &core->parts;

    hierarchy->parts = parts;
    hierarchy->memory_latency = core_memory_latency(core);
    outer_levels_init(&hierarchy->outer, core);
    hierarchy->code.path = hierarchy->outer.code_path;
    hierarchy->data.path = hierarchy->outer.data_path;
    hierarchy->board = board;
    init_side(hierarchy, &hierarchy->code, parts->caches[CACHE_L1I], parts->itlb);
    init_side(hierarchy, &hierarchy->data, parts->caches[CACHE_L1D], parts->dtlb);
    hierarchy->micro_tlb.entries = board.is_board || hierarchy->data.tlb_latency == 0 ? 0 : parts->dtlb.micro_entries;
    hierarchy->prefetcher.depth = parts->caches[CACHE_L1D].prefetch;
    hierarchy->prefetcher.longest_stride = parts->caches[CACHE_L1D].longest_stride;
    hierarchy->write_streams.threshold = parts->caches[CACHE_L1D].streaming;
}

void hierarchy_free(struct hierarchy *hierarchy)
{
    first_level_free(&hierarchy->code.level);
    first_level_free(&hierarchy->data.level);
    outer_levels_free(&hierarchy->outer);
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

void hierarchy_rest(struct hierarchy *hierarchy)
{
    prefetcher_finish(&hierarchy->prefetcher);
    outer_levels_rest(&hierarchy->outer);
}

/*
 * The factors are rough. On a board, about every second cycle may begin a slow fetch or a misprediction. A fetch queue
 * makes even code in SRAM wait.
 */
unsigned hierarchy_slowdown(const struct hierarchy *hierarchy)
{
    const unsigned under_linux = 4, on_any_board = 2, from_sram = 3;
    const struct board_memory *board = &hierarchy->board;
    unsigned longest_wait = 0;

    for (unsigned i = 0; i < board->slow_count; i++)
        longest_wait = MAX(longest_wait, board->slow[i].wait_states);
    if (!board->is_board)
        return under_linux;

    unsigned factor = on_any_board + (longest_wait + hierarchy->parts->predictor.penalty) / 2;
    return MAX(factor, hierarchy->parts->fetch_queue ? from_sram : 0);
}

/* The caches keep their lines. The filters do not, since they also hold lines that needed no cache. */
bool hierarchy_set_wait_states(struct hierarchy *hierarchy, uint64_t address, unsigned wait_states)
{
    struct slow_memory *memory = hierarchy_slow_memory_at(hierarchy, address);

    if (!memory || memory->wait_states == wait_states)
        return false;
    if (memory->wait_states == 0 || wait_states == 0) {
        first_level_empty_filter(&hierarchy->code.level);
        first_level_empty_filter(&hierarchy->data.level);
    }
    memory->wait_states = wait_states;
    return true;
}

bool hierarchy_is_unhindered(struct hierarchy *hierarchy, struct first_level *level, uint64_t address)
{
    uint64_t line = align_down(address, level->filter.line_size), last = line + level->filter.line_size - 1;

    if (hierarchy_wait_states(hierarchy, address) > 0)
        return false;
    if (hierarchy_wait_states(hierarchy, line) == 0 && hierarchy_wait_states(hierarchy, last) == 0)
        first_level_show(level, line, NULL, NULL, 0);
    return true;
}

/* Each step can be undone, so no two pages get the same frame. */
static inline uint64_t physical_address(const struct hierarchy *h, uint64_t address)
{
    const uint64_t odd_factor = 0x9e3779b97f4a7c15;
    unsigned page_shift = h->data.level.page_shift;
    uint64_t frame_mask = UINT64_MAX >> page_shift, frame = address >> page_shift;

    if (!h->parts->memory.scatters_pages || h->board.is_board)
        return address;
    frame = (frame ^ frame >> 24) * odd_factor & frame_mask;
    frame = (frame ^ frame >> 24) * odd_factor & frame_mask;
    return (frame ^ frame >> 24) << page_shift | (address & low_mask(page_shift));
}

static inline struct line_request request_for(const struct hierarchy *h, uint64_t address, uint64_t clock)
{
    return (struct line_request){
        .address = physical_address(h, address + h->data.level.space),
        .clock = clock,
        .memory_latency = h->board.is_board ? hierarchy_wait_states(h, address) : h->memory_latency,
    };
}

/* The cycles from `now` until a line comes that was asked for at some cycle. */
static inline unsigned wait_for(struct line_route route, uint64_t asked, uint64_t now)
{
    uint64_t arrival = MAX(MIN(asked, now), route.start) + route.latency;

    return MIN(MAX(arrival, now) - now, UINT16_MAX);
}

/* Pages fault in the size that the data TLB has, which is taken to be the size that the kernel uses. */
static struct memory_outcome walk_tables(struct hierarchy *h, const struct memory_side *side, uint64_t address,
                                         uint64_t clock)
{
    uint64_t page = address >> h->data.level.page_shift;
    struct memory_outcome outcome = { .cycles = side->tlb_latency, .page_faults = touched_pages_add(h->touched, page) };

    h->page_faults += outcome.page_faults;
    if (side->walks) {
        struct line_request entry = request_for(h, PAGE_TABLE + page * PAGE_ENTRY_SIZE, clock);
        outcome.cycles += outer_levels_get(&h->outer, h->data.path, entry).latency;
    }
    return outcome;
}

struct memory_outcome hierarchy_serve_fetch(struct hierarchy *hierarchy, uint64_t line, uint64_t now, unsigned fate)
{
    const struct memory_side *side = &hierarchy->code;
    struct memory_outcome outcome = { 0 };

    if (fate & LINE_MISSED_TLB) {
        outcome = walk_tables(hierarchy, side, line, now);
        hierarchy->tlb_misses[ACCESS_FETCH]++;
    }
    if (fate & LINE_MISSED_CACHE) {
        struct line_route route = outer_levels_get(&hierarchy->outer, side->path, request_for(hierarchy, line, now));
        outcome.cycles += wait_for(route, now, now);
        outcome.l1_misses = side->level.ways != NULL;
        outcome.l2_misses = route.levels_missed > 0;
        hierarchy->misses[ACCESS_FETCH][route.levels_missed]++;
    }
    return outcome;
}

/* A line that was prefetched or is streamed is no miss, though the access may still have to wait. */
struct memory_outcome hierarchy_serve_access(struct hierarchy *hierarchy, const struct memory_request *request,
                                             unsigned fate)
{
    const struct memory_side *side = &hierarchy->data;
    uint64_t line_number = request->address >> side->level.filter.line_shift;
    enum access_kind kind = request->is_store ? ACCESS_WRITE : ACCESS_READ;
    struct memory_outcome outcome = { 0 };

    if (fate & LINE_MISSED_TLB) {
        outcome = walk_tables(hierarchy, side, request->address, request->clock);
        hierarchy->tlb_misses[kind]++;
    }
    if (!(fate & LINE_MISSED_CACHE))
        return outcome;
    if (hierarchy->micro_tlb.entries > 0) {
        uint64_t page = (request->address + side->level.space) >> side->level.page_shift;
        outcome.cycles += micro_tlb_misses(&hierarchy->micro_tlb, page) * hierarchy->parts->dtlb.micro_latency;
    }

    struct line_request line = request_for(hierarchy, request->address, request->clock);
    line.writes = request->writes;
    line.is_streamed = request->is_store && hierarchy->write_streams.threshold > 0 && side->level.ways &&
                       write_streams_follow(&hierarchy->write_streams, line_number);

    struct line_route route = outer_levels_get(&hierarchy->outer, side->path, line);
    uint64_t now = request->now, asked = NOT_PREFETCHED;
    if (!side->level.ways) { /* With no cache, each word is a transfer of its own. */
        outcome.cycles += wait_for(route, now, now) + (howmany(request->size, sizeof(uint32_t)) - 1) * route.latency;
        outcome.l2_misses = route.levels_missed > 0;
        hierarchy->misses[kind][route.levels_missed]++;
        return outcome;
    }
    if (request->is_store && !side->allocates_stores) /* It goes to a write buffer, and waits only for bandwidth. */
        route.latency = 0;
    else if (!line.is_streamed)
        asked = prefetcher_reach(&hierarchy->prefetcher, request->instruction, line_number, now);
    outcome.l1_misses = asked == NOT_PREFETCHED && !line.is_streamed;
    outcome.l2_misses = outcome.l1_misses & (route.levels_missed > 0);
    hierarchy->misses[kind][route.levels_missed] += outcome.l1_misses;
    outcome.cycles += wait_for(route, asked, now);
    return outcome;
}
