/*
 * A *region* is what the JIT compiles at once: blocks of one function that have run, and the edges between them. Inside
 * it, control passes by plain jumps and guest registers stay in host registers, so a loop costs little more than its
 * own instructions. A call leaves the region and its return enters it again, unless the call is inlined.
 *
 * A block may be in several regions, as when one is compiled again, and each has its own *copy*, a struct region_block.
 * The other modules of this folder plan a region, in this order, and none of them knows the host:
 *
 *     selection.h   which blocks it has           liveness.h   which flags are read after each block
 *     inlining.h    which callees it copies       pinning.h    which guest registers stay in host registers
 *     graph.h       its edges                     flow.h       which edges count, and move the clock
 *     layout.h      the order of its code
 */
#pragma once

#include "cpu/calls/tracker/transfer.h"
#include "cpu/jit/plan/registers.h"
#include "cpu/lift/op_uses.h"

struct compile_job;
struct link;
struct target_cache;

/* A region that depends on a block outside it, since it has inlined the block or looked at which flags that reads. */
struct dependent {
    struct region *region;
    struct dependent *next;
};

/* What the JIT knows about a block, whichever regions hold it. */
struct jit_block {
    flag_set flags_read, flags_overwritten; /* Valid if `has_flag_summary`. See liveness.c. */
    struct region_block *copies;            /* A list, through `older`. */
    struct region_block *newest;            /* The copy that other regions lead to, while the block `has_code`. */
    struct dependent *dependents;
    struct link *links;          /* The jumps and calls that lead here from other regions. */
    const uint8_t *no_code_stub; /* Null, or where those links lead while the block has no entry. */
    bool has_flag_summary;
    bool is_selected; /* A mark on the blocks of the region that is being chosen. */
};

/*
 * A way from block to block. A null end is anywhere outside the region, or a jump through a target cache.
 *
 * A *side exit* is an edge off the planned paths: a region planned now would do without it, or would take it more
 * cheaply. When side exits are taken often, the region is compiled again.
 */
struct edge {
    struct region_block *from, *to;
    struct edge *next;  /* In the region's list. */
    uint64_t *counter;  /* Compiled code adds to it. Null for an edge of the spanning tree. */
    uint64_t collected; /* How much of the counter has been added to the blocks' counts. */
    uint64_t heat;      /* How often it had been taken when the region was planned. */
    uint8_t way;        /* The enum block_way by which it leaves `from`. */
    bool is_in_tree;    /* See flow.h. */
    bool is_side_exit;
};

/* What emitting a block needs to know of how it has run. It is a snapshot, since the guest may run on meanwhile. */
struct block_plan {
    flag_set live_in, live_out[BLOCK_WAY_COUNT]; /* The flags that may be read from its start, and after each exit. */
    uint64_t heat;
    const struct ir_op *ops; /* Unpacked by the thread that emits the region. */
    /* Where each exit that leaves the region leads, or usually leads if it is computed. `block` is null if unknown. */
    struct transfer transfers[BLOCK_WAY_COUNT];
    struct region_block *falls_into; /* The block that is placed next, and so is reached with no jump. */
    bool may_jump_inside;            /* It ends in a computed branch that may stay within its function. */
    bool is_jump_target;             /* A computed branch in the region has led here. */
    bool has_false_returns;          /* Its return instruction has served as a jump that compiled code can follow. */
    bool pops_arguments;             /* It has returned with a higher stack pointer than its call had. */
};

/* The call that a block of another function has been inlined into, as that block sees it. See inlining.h. */
struct deferred_call {
    struct cost spent; /* Between the call and the start of the block. */
    struct region_block *caller;
    struct call_arc *arc; /* Null when there is no profile. */
};

struct region_block {
    struct cost pending_cost; /* What the clock lacks when the block starts (see flow.h). It may be negative. */
    struct cached_block *block;
    struct region *region;
    struct region_block *older;     /* The block's copy in an earlier region. */
    struct deferred_call *deferred; /* Null unless this copy is inlined. It is then not among its block's `copies`. */

    struct edge *exits[BLOCK_WAY_COUNT]; /* Null for an exit that had not been taken, or that ends in an event. */
    struct edge *after_call;             /* Where a call from here returns to, if that is in the region. */
    struct edge *entry;                  /* Null, or the edge that leads here from outside. */

    int64_t balance;           /* The runs that entered it less those that left, by the edges counted so far. */
    struct edge *towards_root; /* Its edge to its parent in the spanning tree. Null for a root. */

    const struct ir_op *ops;           /* A lasting copy of its IR, if its code leaves some operations to C; or null. */
    const uint8_t *body;               /* Its code, which inner edges jump to. */
    const uint8_t *entry_from_inside;  /* Null, or code that takes the `entry` edge with the region's pinning. */
    const uint8_t *entry_from_outside; /* Null, or code that takes the `entry` edge with the base pinning. */
    struct block_plan *plan;           /* Null once the region is installed. */
};

struct region {
    struct arena *store;  /* The arena of the thread that is working on the region. It lasts until the next flush. */
    struct arena scratch; /* It lasts until the region is installed. */
    struct region_block *blocks;
    size_t block_count;
    size_t insn_count;
    struct region_block **layout;     /* The order of the code, while it is compiled. */
    struct region_block **tree_order; /* Each block comes after its parent in the spanning tree. */
    struct edge *edges;
    uint64_t crossings;                /* The heat of the edges where the pinning changes. */
    struct target_cache *jump_targets; /* Shared by its computed jumps. Null until one needs it. */

    uint64_t planned_instructions; /* How many instructions its blocks had run when it was planned. */
    int64_t instructions;          /* How many instructions it has run itself, roughly, as of the last review. */
    uint64_t side_exits_taken;     /* As of the last review. */
    size_t replacement_size;       /* How many instructions its replacement would have, as last worked out. */
    unsigned generation;           /* 0, or one more than that of the region which it replaces. */
    bool is_collected;             /* The review that is under way has collected its counts. */
    bool is_dropped;               /* One of its blocks went stale, and nothing leads to its code any more. */
    struct compile_job *job;       /* Null once it is installed. */

    struct pinning pinning;
};

/* Makes the block's jit_block if it has none. */
struct jit_block *jit_block_of(struct arena *store, struct cached_block *block);

/* Has the region dropped when the block goes stale. */
void region_depend_on(struct region *region, struct cached_block *block);

/*
 * The block that compiled code may take a transfer to, or null if the engine must follow the transfer. That is so for
 * an unwind, for a target that is stale or not mapped, and for a change of count mode.
 */
struct cached_block *region_follow(const struct cached_block *from, const struct transfer *transfer);

/* The region's copy of a block, or null. The block may be null too. */
struct region_block *region_find(const struct region *region, const struct cached_block *block);

/* Keeps a copy of the edge in the region's list. */
struct edge *region_add_edge(struct region *region, struct edge edge);

/* What has been spent since the deferred call of an inlined block, once that block is left by an exit. */
static inline struct cost region_spent_at_exit(const struct region_block *inlined, enum block_way way)
{
    return cost_add(inlined->deferred->spent, block_exit_cost(&inlined->block->code, way));
}
