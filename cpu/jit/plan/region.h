/*
 * A region is what the JIT compiles at once: blocks of one function that have run, and the edges between them. A call
 * leaves the region and its return enters it again, unless it is inlined.
 */
#pragma once

#include "cpu/jit/code/target_cache.h"
#include "cpu/jit/plan/inlining.h"
#include "cpu/jit/plan/pinning.h"
#include "cpu/lift/op_uses.h"

/* A region that depends on a block outside it, since it has inlined that or looked at which flags that reads. */
struct dependent {
    struct region *region;
    struct dependent *next;
};

/* What the JIT knows about a block, whichever regions hold it. */
struct jit_block {
    flag_set flags_read, flags_overwritten;
    struct region_block *copies; /* A list, through `older`. */
    struct region_block *newest; /* The one that other regions lead to, while the block `has_code`. */
    struct dependent *dependents;
    struct link *links;     /* From other regions. */
    const uint8_t *arrival; /* Null, or a stub that hands the block to the engine. */
    bool has_flag_summary;
    bool is_selected;
};

/* A way from block to block. A null end is anywhere outside the region, or a jump through a cache. */
struct edge {
    struct region_block *from, *to;
    struct edge *next;
    uint64_t *counter;  /* Null in the tree. */
    uint64_t harvested; /* Of the counter. */
    uint64_t heat;      /* How often it had been taken when the region was planned. */
    uint8_t way;        /* enum block_way */
    bool is_in_tree;    /* See flow.h. */
    bool is_stray;      /* A region planned now would do without it, or would take it more cheaply. */
};

/* What emitting a block needs to know of how it has run. It is a copy, since the guest may run on meanwhile. */
struct block_plan {
    flag_set live_in, live_out[BLOCK_WAY_COUNT];
    uint64_t heat;
    const struct ir_op *ops; /* Unpacked by the thread that emits the region. */
    /* Each has a null `block`, or is where an exit from the region leads: always, or if it is computed, usually. */
    struct transfer transfers[BLOCK_WAY_COUNT];
    struct region_block *falls_into; /* Placed next, so that it needs no jump. */
    bool may_jump_inside;            /* By a computed branch. */
    bool is_jump_target;             /* Of a computed branch in the region. */
    bool has_false_returns;          /* Its return has served as a jump that generated code can follow. */
    bool pops_arguments;
};

/* The call that a block of another function has been inlined into, as that block sees it. */
struct deferred_call {
    struct cost spent; /* Between the call and the start of the block. */
    struct region_block *caller;
    struct call_arc *arc; /* Null when there is no profile. */
};

struct region_block {
    struct cost owed; /* What the clock lacks when the block starts. It may be negative. */
    struct cached_block *block;
    struct region *region;
    struct region_block *older;     /* The same block in another region. */
    struct deferred_call *deferred; /* Null unless it is inlined. It is then none of its block's `copies`. */

    /* Null for an exit that had not been taken, or that ends in an event. */
    struct edge *exits[BLOCK_WAY_COUNT];
    struct edge *after_call; /* Where a call from here returns to, if that is in the region. */
    struct edge *entry;

    int64_t balance; /* Arrivals less departures that no edge has counted. */
    struct edge *towards_root;

    const struct ir_op *ops; /* Null unless its code leaves some to C. */
    const uint8_t *body;
    const uint8_t *entry_from_inside; /* With the region's pinning. */
    const uint8_t *entry_from_outside;
    struct block_plan *plan; /* Null once the region is installed. */
};

struct region {
    struct arena *store;  /* That of the thread that is working on it. It lasts until the next flush. */
    struct arena scratch; /* It lasts until the region is installed. */
    struct region_block *blocks;
    size_t block_count;
    size_t insn_count;
    struct region_block **layout;     /* The order of the code, while it is compiled. */
    struct region_block **tree_order; /* Each block after the one that is nearer to the root. */
    struct edge *edges;
    uint64_t crossings; /* The heat of the edges where the pinning changes. */
    struct pinning pinning;
    struct site_cache *jump_targets; /* Shared by its computed jumps. Null until one needs it. */

    uint64_t planned_instructions; /* How many its blocks had run when it was planned. */
    int64_t instructions;          /* How many it has run itself, roughly, as of the last review. */
    uint64_t strays;               /* How often its stray edges had been taken at that review. */
    size_t replacement_size;       /* The instructions of a region to replace it, when one was last considered. */
    unsigned generation;           /* 0, or one more than that of the region which it replaces. */
    bool is_harvested;             /* In the review that is under way. */
    bool is_dropped;
    struct compile_job *job; /* Null once it is installed. */
};

/* Makes the block's jit_block if it has none. */
struct jit_block *jit_block_of(struct arena *store, struct cached_block *block);

/* Has the region dropped when the block is. */
void region_depend_on(struct region *region, struct cached_block *block);

/* The block that generated code may take a transfer to, or null if that is for the engine. */
struct cached_block *region_follow(const struct cached_block *from, const struct transfer *transfer);

/*
 * Adds the blocks of the same function that have been reached from those in the list, up to a region's size. Blocks
 * that have code are added only if `takes_compiled`. Returns how many instructions the list holds.
 */
size_t region_select(struct arena *store, struct block_list *blocks, bool takes_compiled);

/* Finds the edges and the layout. Other modules plan the rest. */
struct region *region_create(struct arena *store, const struct block_list *blocks, const inlined_list *inlined);

struct edge *region_add_edge(struct region *region, struct edge edge);

/* What has been spent since the deferred call of an inlined block, once that is left one way. */
static inline struct cost region_spent_at_exit(const struct region_block *inlined, enum block_way way)
{
    return cost_add(inlined->deferred->spent, block_exit_cost(&inlined->block->code, way));
}

/* The region's copy of a block, or null. The block may be null too. */
struct region_block *region_find(const struct region *region, const struct cached_block *block);
