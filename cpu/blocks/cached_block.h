/*
 * A block as the engine keeps it: the translation, which never changes, and beside it all that running it gathers.
 *
 * Each member but `code` and `counts` has one owner, which alone writes it, and whose types this header does not look
 * into. They share one allocation, with the flags packed at the end, because a large program has very many blocks and
 * spends its time on the host's cache misses. What every run needs comes last, since the interpreter's steps follow it
 * in memory.
 */
#pragma once

#include "cpu/lift/block.h"
#include "support/containers/map.h"

struct block_map;
struct jit_block;
struct step;
struct timed_block;
struct transfer;

enum {
    HOST_LINE_SIZE = 64, /* Only speed depends on it. */
};

/* What few blocks ever need to count. */
struct rare_counts {
    uint64_t added_cycles; /* What exceptions have spent at the first instruction. */
    uint64_t stops[];      /* For each instruction: how many runs stopped just before it. */
};

/* Whoever runs the block adds to its counts, and the JIT adds its share in batches. */
struct block_counts {
    uint64_t exits[BLOCK_WAY_COUNT]; /* How many runs have left by each. */
    struct rare_counts *rare;        /* Null until one is needed. */
};

struct cached_block {
    /* Detailed timing's. Null at any other level. */
    struct timed_block *timed;

    /* The call tracker's. */
    struct map *transfers_by_target;             /* Null, or an index of the list for BLOCK_END, once that is long. */
    struct transfer *transfers[BLOCK_WAY_COUNT]; /* For each exit, a list with one for each target reached so far. */

    /* The JIT's. */
    struct jit_block *compiled; /* Not null if compiled code depends on this block. */
    const uint8_t *entry;       /* Null, or where to enter its compiled code. */

    const struct block code;
    struct block_counts counts;

    /* The engine's, for speed alone: null, or where each exit has led by a plain jump within the map. */
    struct cached_block *next[BLOCK_WAY_COUNT];

    /* The block map's. */
    struct block_map *map;
    struct cached_block *next_in_bucket;

    /* The interpreter's. */
    struct step *steps;  /* Null until it has run the block, and again once that is compiled. */
    uint8_t steps_class; /* The free list that the steps will go to, or 0 for none. */

    bool is_stale;        /* The block map's: its bytes were invalidated, and it is kept only for its counts. */
    bool reaches_devices; /* The engine's: it is one instruction, and its runs are always checked. */
    bool pops_arguments;  /* The call tracker's: it has returned with a higher stack pointer than its call had. */
    bool has_code;        /* The JIT's: it has been compiled. */
    bool is_queued;       /* The JIT's: it waits to be compiled. */
};

_Static_assert(sizeof(struct cached_block) <= 13 * ARENA_ALIGNMENT, "every block that a program runs takes this much");

struct block_list {
    struct cached_block **items;
    size_t count;
    size_t capacity;
};

/* How one run of a block ended. */
struct block_outcome {
    bool stopped;  /* Before an instruction, and not at an exit. */
    uint8_t way;   /* If it ran to an exit: the enum block_way. */
    uint8_t insn;  /* If it stopped: the first instruction that did not retire. */
    uint8_t event; /* If it stopped: the enum cpu_event that stopped it. */
};

/* The outcome when an operation is a trap, or an access that faults. */
static inline struct block_outcome block_stopped_by(const struct ir_op *op)
{
    enum cpu_event event = op->opcode == IR_TRAP ? op->event : CPU_EVENT_DATA_FAULT;
    return (struct block_outcome){ .stopped = true, .insn = op->insn, .event = event };
}

/* A block's *heat* is how many of its runs have reached an exit. */
static inline uint64_t block_heat(const struct cached_block *block)
{
    return block->counts.exits[BLOCK_END] + block->counts.exits[BLOCK_SKIPPED];
}

/* Hints that the block will soon be read. */
static inline void block_prefetch(const struct cached_block *block)
{
    for (size_t offset = 0; offset < sizeof *block + HOST_LINE_SIZE; offset += HOST_LINE_SIZE)
        __builtin_prefetch((const char *)block + offset);
}

/* The block's rare counts, which are taken from the arena if it has none yet. */
struct rare_counts *block_rare_counts(struct cached_block *block, struct arena *arena);
void block_clear_counts(struct cached_block *block);

/* What all runs so far have spent at one instruction. Over a run's blocks, these add up to its total. */
struct cost block_insn_total(const struct cached_block *block, unsigned insn);
