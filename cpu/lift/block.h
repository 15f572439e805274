/*
 * A block runs from an entry to the first control transfer, function boundary or a fixed cap. It depends on the guest
 * alone, never on what is hot, and every cost is defined on it: that is why the engines agree to the byte.
 */
#pragma once

#include "cpu/guest/cpu.h"
#include "cpu/ir/packed.h"
#include "support/base/arena.h"
#include "support/containers/array.h"
#include "support/containers/map.h"

struct block_map;
struct decode_row;
struct jit_block;
struct step;
struct timed_block;
struct transfer;

enum {
    BLOCK_MAX_INSNS = 64,
    BLOCK_MAX_BYTES = 4 * BLOCK_MAX_INSNS,
    STEPS_CLASS_COUNT = 48,
    HOST_LINE_SIZE = 64, /* Only speed depends on it. */
};

_Static_assert(BLOCK_MAX_INSNS <= 1 << IR_INSN_BITS, "each operation names its instruction");

enum branch_flag {
    BRANCH_LINKS = 1 << 0,   /* It leaves the next instruction's address for the target to return to. */
    BRANCH_RETURNS = 1 << 1, /* It has the form of a return. The call tracker decides whether it is one. */
};

enum block_way {
    BLOCK_END,     /* Through the end of the IR: the branch taken, or the next block if there is no branch. */
    BLOCK_SKIPPED, /* Through IR_LEAVE_UNLESS: the branch not taken. */
    BLOCK_WAY_COUNT,
};

struct block_exit {
    bool exists; /* The end does not, after an unconditional trap. */
    bool is_branch;
    uint8_t flags;          /* enum branch_flag */
    uint8_t event;          /* enum cpu_event */
    ir_ref computed_target; /* IR_NONE if the target is fixed. */
    uint16_t extra_cycles;  /* Charged to the last instruction. */
    uint64_t target;
    uint64_t count;
    struct transfer *transfers; /* A list with one for each target reached so far. */
    struct block *next;         /* For speed alone: null, or where a plain jump within its map has led before. */
};

struct block_insn {
    uint64_t location;
    const struct decode_row *row; /* Null if it could not be decoded. */
    uint32_t encoding;            /* A 32-bit Thumb instruction has its first halfword on top. */
    uint16_t cycles;
    uint8_t size;
};

/* What every run needs comes last, since the interpreter's steps follow it in memory. */
struct block {
    struct block_insn *insns;
    const struct ir_packed *packed_ops; /* Read them through block_ops. */
    uint64_t bias;                      /* From the function map, as is the function. */
    uint32_t function;
    uint16_t op_count;
    uint8_t steps_class;            /* Where its steps go among the store's `free_steps`, or 0. */
    struct jit_block *compiled;     /* Not null if compiled code depends on this block. */
    struct map *computed_transfers; /* Null, or those of the end by target. */
    uint64_t *stops;                /* Null, or for each instruction how many runs stopped just before it. */
    uint64_t added_cycles;          /* What exceptions have spent at its first instruction. */
    struct timed_block *timed;      /* Null unless timing is detailed. */

    uint64_t next_location; /* After the last instruction. */
    struct block_exit exits[BLOCK_WAY_COUNT];
    struct block_map *map;
    struct block *next_in_bucket;
    uint64_t location;
    const uint8_t *entry; /* Null, or where to enter its compiled code. */
    struct step *steps;   /* The interpreter's, once that has run it. */
    uint32_t cycles;      /* The sum over its instructions. */
    uint8_t insn_count;
    bool has_code : 1;
    bool is_queued : 1;       /* To be compiled. */
    bool is_stale : 1;        /* Its bytes were invalidated. It is kept for its counts. */
    bool pops_arguments : 1;  /* It has returned with a higher stack pointer than it was called with. */
    bool reaches_devices : 1; /* It is then one instruction, and its runs are always checked. */
};

struct block_list {
    struct block **items;
    size_t count;
    size_t capacity;
};

/* The memory of some blocks. What running them needs is kept apart from the rest. A zeroed one is empty. */
struct block_store {
    struct arena hot, cold;
    void *free_steps[STEPS_CLASS_COUNT]; /* A list for each size, in units of ARENA_ALIGNMENT. */
};

/* How one run of a block ended. */
struct block_outcome {
    bool stopped;
    uint8_t way;   /* enum block_way, if it ran to an exit. */
    uint8_t insn;  /* If it stopped: the first instruction that did not retire, */
    uint8_t event; /* and the enum cpu_event that is why. */
};

/* The outcome when an operation is a trap, or an access that faults. */
static inline struct block_outcome block_stopped_by(const struct ir_op *op)
{
    enum cpu_event event = op->opcode == IR_TRAP ? op->event : CPU_EVENT_DATA_FAULT;
    return (struct block_outcome){ .stopped = true, .insn = op->insn, .event = event };
}

/* A block with a copy of the instructions, and zeros for the rest. */
struct block *block_create(struct block_store *store, const struct block_insn *insns, unsigned insn_count);
void block_store_free(struct block_store *store);

/* A compiled block seldom needs its steps again, so their memory goes to the next block that has as many. */
void block_keep_steps(struct block_store *store, struct block *block, const struct step *steps, size_t size);
void block_drop_steps(struct block_store *store, struct block *block);

/* Unpacks the block's operations into `room`, which holds IR_MAX_OPS, and gives that. */
static inline const struct ir_op *block_ops(const struct block *block, struct ir_op *room)
{
    return ir_unpack(block->packed_ops, block->op_count, room);
}

/* The cost of one run to an exit. */
static inline struct cost block_exit_cost(const struct block *block, enum block_way way)
{
    return (struct cost){ block->cycles + block->exits[way].extra_cycles, block->insn_count };
}

/* More than any run costs. */
static inline struct cost block_cost_bound(const struct block *block)
{
    uint64_t extra = MAX(block->exits[BLOCK_END].extra_cycles, block->exits[BLOCK_SKIPPED].extra_cycles);
    return (struct cost){ block->cycles + extra + 1, block->insn_count + 1 };
}

/* The cost of a run that stops just before an instruction. */
struct cost block_prefix_cost(const struct block *block, unsigned insn);

/*
 * Whether a thread may lose its turn after taking an exit: at a backward or indirect branch that does not look like a
 * return. The engine adds the ones that only look like returns, so that every endless loop has such a point.
 */
bool block_exit_may_preempt(const struct block *block, enum block_way way);

/* How many runs have reached an exit. */
static inline uint64_t block_heat(const struct block *block)
{
    return block->exits[BLOCK_END].count + block->exits[BLOCK_SKIPPED].count;
}

/* Hints that the block will soon be read. */
static inline void block_prefetch(const struct block *block)
{
    for (size_t offset = 0; offset < sizeof *block + HOST_LINE_SIZE; offset += HOST_LINE_SIZE)
        __builtin_prefetch((const char *)block + offset);
}

void block_count_stop(struct block_store *store, struct block *block, unsigned insn);
void block_clear_counts(struct block *block);

/* What all runs so far have spent at one instruction. Over a run's blocks, these add up to its total. */
struct cost block_insn_total(const struct block *block, unsigned insn);
