/* The caches, TLBs and prefetcher between a core and its memory, for standard and detailed timing alike. */
#pragma once

#include "cpu/timing/memory/cache.h"
#include "cpu/timing/memory/first_level.h"
#include "cpu/timing/memory/touched_pages.h"

/* A part of a board's memory that makes the core wait. */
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
    const struct slow_memory *slow;
    unsigned slow_count;
};

enum {
    HIERARCHY_STREAMS = 32,
    HIERARCHY_ARRIVALS = 64,
};

/* The way to memory, either for instructions or for data. */
struct memory_side {
    unsigned tlb_latency;
    /* The core has no such cache and needs none, since memory answers at once. The one here only feeds the filter. */
    bool is_stand_in;
    struct first_level level;
};

struct hierarchy {
    uint64_t uses; /* The latest use number (see filter.h). */
    uint64_t page_faults;
    const struct core_parts *parts;
    struct board_memory board;
    uint64_t slow_end;             /* On a board, no address from here up waits. */
    struct touched_pages *touched; /* Those of the address space that is running. */
    struct cache l2;

    /* The stride prefetcher's table, indexed by the instruction that makes the access. */
    struct stream {
        uint64_t line, stride;
        bool is_ahead; /* The lines that follow `line` have been asked for. */
    } streams[HIERARCHY_STREAMS];
    struct arrival {
        uint64_t line, cycle;
    } arrivals[HIERARCHY_ARRIVALS]; /* When each of the lines that were prefetched last will arrive. */

    struct memory_side code, data;
};

struct memory_request {
    uint64_t address;
    uint64_t size;
    uint64_t instruction; /* Its hierarchy_instruction_number. */
    uint64_t now;
    bool is_store;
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
void hierarchy_init(struct hierarchy *hierarchy, const struct core_parts *parts, struct board_memory board);
void hierarchy_free(struct hierarchy *hierarchy);

/* Makes addresses mean those of an address space. No other space of the run may have had its number. */
void hierarchy_enter_space(struct hierarchy *hierarchy, uint64_t number, struct touched_pages *touched);
/* Makes the next touch of each whole page in a range of some address space a page fault. */
void hierarchy_unmap(struct hierarchy *hierarchy, uint64_t number, struct touched_pages *touched, uint64_t start,
                     uint64_t end);
/* Lets all prefetched lines arrive, so that the requests that follow can be timed by another clock. */
void hierarchy_finish_prefetches(struct hierarchy *hierarchy);

/* Fetches the line of code that starts at an address. */
struct memory_outcome hierarchy_fetch(struct hierarchy *hierarchy, uint64_t line);
struct memory_outcome hierarchy_access(struct hierarchy *hierarchy, const struct memory_request *request);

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
