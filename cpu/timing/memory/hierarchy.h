/*
 * The caches, TLBs and prefetcher between a core and its memory, for standard and detailed timing alike.
 *
 * A line that is not in the filter takes two steps. *Reaching* it brings the first-level cache, its TLB and the filter
 * up to date, and says what missed. *Serving* it does all the rest, and says what that cost. Reaching never depends on
 * serving, so lines may be served long after they were reached, as long as the order is the same.
 */
#pragma once

#include "cpu/timing/memory/first_level.h"
#include "cpu/timing/memory/micro_tlb.h"
#include "cpu/timing/memory/outer_levels.h"
#include "cpu/timing/memory/prefetcher.h"
#include "cpu/timing/memory/touched_pages.h"
#include "cpu/timing/memory/write_streams.h"

/* A part of a board's memory that may make the core wait. With 0 wait states, it is like any other. */
struct slow_memory {
    uint64_t start, end;
    unsigned wait_states;
};

/*
 * A board's slow memories, which take the place of the core's memory latency. The rest of a board's memory answers at
 * once, and is not cached. A board has no TLB and no page faults.
 */
struct board_memory {
    bool is_board;
    struct slow_memory *slow; /* hierarchy_set_wait_states changes them in place. */
    unsigned slow_count;
};

/* The way to memory, either for instructions or for data. */
struct memory_side {
    unsigned tlb_latency;
    bool walks; /* A miss in the TLB also reads the page's entry. */
    struct cache *const *path;
    /* The core has no such cache and needs none, since memory answers at once. The one here only feeds the filter. */
    bool is_stand_in;
    bool allocates_stores;
    struct first_level level;
};

enum access_kind {
    ACCESS_FETCH,
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_KIND_COUNT,
};

/* Another host thread may serve lines while one reaches them, so what each of them changes lies far from the rest. */
struct hierarchy {
    const struct core_parts *parts;
    struct board_memory board;
    unsigned memory_latency;
    struct touched_pages *touched; /* Those of the address space that is running. */
    struct memory_side code;
    uint64_t uses; /* The latest use number (see filter.h). */
    char padding[64];
    struct memory_side data;
    struct micro_tlb micro_tlb;
    struct prefetcher prefetcher;
    struct write_streams write_streams;
    struct outer_levels outer;
    uint64_t page_faults;
    uint64_t tlb_misses[ACCESS_KIND_COUNT];
    /* The misses of the first level, by how many outer levels they went on to miss. */
    uint64_t misses[ACCESS_KIND_COUNT][CORE_OUTER_LEVELS + 1];
};

struct memory_request {
    uint64_t address;
    uint64_t size;
    uint64_t instruction; /* Its hierarchy_instruction_number. */
    uint64_t now;         /* When it issues. */
    uint64_t clock;       /* A cycle that no later request comes before. */
    bool is_store;
    bool writes; /* It, or an access that is tested with it, stores. Only such lines count as dirty. */
};

/* The number by which the prefetcher tells an instruction from others. Neighbours differ, even in Thumb code. */
static inline uint64_t hierarchy_instruction_number(uint64_t block_location, unsigned insn)
{
    return block_location / 4 + insn;
}

/* What became of a fetch or an access. */
struct memory_outcome {
    uint32_t cycles; /* By which it is slower than a hit. A page fault's are the kernel's, and are not among them. */
    uint16_t l1_misses;
    uint8_t l2_misses, page_faults;
};

/* The hierarchy must be zeroed. */
void hierarchy_init(struct hierarchy *hierarchy, const struct core *core, struct board_memory board);
void hierarchy_free(struct hierarchy *hierarchy);

/* Makes addresses mean those of an address space. No other space of the run may have had its number. */
void hierarchy_enter_space(struct hierarchy *hierarchy, uint64_t number, struct touched_pages *touched);
/* Makes the next touch of each whole page in a range of some address space a page fault. */
void hierarchy_unmap(struct hierarchy *hierarchy, uint64_t number, struct touched_pages *touched, uint64_t start,
                     uint64_t end);
/* Lets all lines arrive that are on their way, so that the requests that follow can be timed by another clock. */
void hierarchy_rest(struct hierarchy *hierarchy);

/* What reaching a line has found. 0 is a hit. */
enum line_fate {
    LINE_MISSED_TLB = 1 << 0,
    LINE_MISSED_CACHE = 1 << 1,
};

/* Null if no slow memory holds the address. */
static inline struct slow_memory *hierarchy_slow_memory_at(const struct hierarchy *h, uint64_t address)
{
    for (struct slow_memory *memory = h->board.slow; memory < h->board.slow + h->board.slow_count; memory++) {
        if (address >= memory->start && address < memory->end)
            return memory;
    }
    return NULL;
}

/* Those of an address of a board. */
static inline unsigned hierarchy_wait_states(const struct hierarchy *hierarchy, uint64_t address)
{
    const struct slow_memory *memory = hierarchy_slow_memory_at(hierarchy, address);

    return memory ? memory->wait_states : 0;
}

/* Changes the wait states of the slow memory that holds an address. False if none does, or if it has so many already.
 */
bool hierarchy_set_wait_states(struct hierarchy *hierarchy, uint64_t address, unsigned wait_states);
/* Whether an address of a board answers at once. If all of its line does, that goes in the filter. */
bool hierarchy_is_unhindered(struct hierarchy *hierarchy, struct first_level *level, uint64_t address);

/* The last step of hierarchy_reach, for a side that has a cache. */
static inline __attribute__((always_inline)) unsigned
hierarchy_reach_cache(struct memory_side *side, uint64_t line, bool is_store, struct tlb_way *page, uint64_t use)
{
    struct first_level *level = &side->level;
    unsigned fate = 0;

    /* The line is not shown, so it can be in the cache only if its set has a line that is hidden. */
    size_t set = first_level_set_of(level, line);
    struct cache_way *way = level->hidden_counts[set] > 0 ? first_level_find_line(level, line) : NULL;
    if (!way) {
        fate = side->is_stand_in ? 0 : LINE_MISSED_CACHE;
        if (is_store && !side->allocates_stores)
            return fate;
        way = first_level_victim(level, set);
        first_level_hide(level, way);
        way->tag = line + level->space;
    }
    first_level_show(level, line, way, page, use);
    return fate;
}

/* Reaches the line of an address that is not in the filter, and gives its enum line_fate. */
static inline __attribute__((always_inline)) unsigned
hierarchy_reach(struct hierarchy *hierarchy, struct memory_side *side, uint64_t address, bool is_store)
{
    struct first_level *level = &side->level;
    uint64_t line = align_down(address, level->filter.line_size), use = ++hierarchy->uses;
    struct tlb_way *page = NULL;
    unsigned fate = 0;

    if (level->pages) {
        page = first_level_find_page(level, line);
        if (!page) {
            page = first_level_add_page(level, line);
            fate = LINE_MISSED_TLB;
        }
        page->last_use = use;
    } else if (hierarchy_is_unhindered(hierarchy, level, address)) {
        return 0;
    }
    if (!level->ways)
        return fate | LINE_MISSED_CACHE;
    return fate | hierarchy_reach_cache(side, line, is_store, page, use);
}

/* Each of these serves a line that has been reached. The request must lie in that one line. */
struct memory_outcome hierarchy_serve_fetch(struct hierarchy *hierarchy, uint64_t line, uint64_t now, unsigned fate);
struct memory_outcome hierarchy_serve_access(struct hierarchy *hierarchy, const struct memory_request *request,
                                             unsigned fate);

/* How many of some bytes of data lie in the line of the first. */
static inline unsigned hierarchy_bytes_in_line(const struct hierarchy *hierarchy, uint64_t address, unsigned size)
{
    uint64_t line_size = hierarchy->data.level.filter.line_size;

    return MIN(size, line_size - (address & (line_size - 1)));
}

/* A factor by which stalls are unlikely to lengthen any piece of a run. It only sets how often the clock is read. */
unsigned hierarchy_slowdown(const struct hierarchy *hierarchy);

/* Whether nothing can wait, miss or fault, so that the hierarchy need not be asked at all. */
static inline bool hierarchy_is_ideal(const struct hierarchy *hierarchy)
{
    return hierarchy->board.is_board && hierarchy->board.slow_count == 0;
}

/* Carries out a fetch or an access that lies in one line and costs nothing, as most do. False for any other. */
static inline bool hierarchy_hit(struct hierarchy *hierarchy, struct memory_side *side, uint64_t address, uint64_t size)
{
    return filter_hit(&side->level.filter, &hierarchy->uses, address, size);
}

static inline bool memory_outcome_is_hit(struct memory_outcome outcome)
{
    return (outcome.cycles | outcome.l1_misses | outcome.l2_misses | outcome.page_faults) == 0;
}
