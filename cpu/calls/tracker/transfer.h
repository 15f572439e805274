/*
 * A *transfer* is one exit of a block together with one target, and says what it means to go that way when it is not a
 * return: a jump, a call, and so on. Each is classified once, and again only if the code at the target has changed.
 */
#pragma once

#include "cpu/blocks/block_map.h"
#include "cpu/calls/tracker/state.h"

enum {
    /*
     * How far below its call's stack pointer a function may be when it hops (see ARRIVAL_HOP). A guest's interpreter
     * may keep the frames of many methods within one call.
     */
    TRANSFER_HOP_REACH = 1 << 20,
};

enum transfer_kind {
    TRANSFER_JUMP,
    TRANSFER_CALL,
    TRANSFER_SIDEWAYS, /* A tail call or a slide. An indirect one unwinds if it is beyond transfer_reach. */
    TRANSFER_UNWIND,   /* It may resume an outer frame or another stack, so landing.h follows it. */
};

struct transfer {
    uint64_t target;
    struct cached_block *block; /* The target's block, once the engine has set it. Read it through transfer_block. */
    const bool *is_mapped;      /* The `is_mapped` of that block's map. */
    struct call_arc *arc;       /* Null for a jump, and when there is no profile. */
    struct transfer *next;      /* The next transfer of the same exit. */
    uint32_t heat;              /* How often the engine has followed it. It may wrap around. */
    uint8_t kind;               /* enum transfer_kind */
    uint8_t task_register;      /* 0, or the register that names the task which this resumes. */
    bool is_to_stub : 1;
    bool is_hop : 1; /* It enters or leaves generated code, from a function that keeps its frame. */

    /*
     * `has_slid`, `may_abandon` and `arrival` record what happened the first time that the transfer was taken. They are
     * never revised, since engines classify a transfer again at different times and would then disagree.
     */
    bool has_slid : 1;    /* It jumped into another function's middle, and left every frame open. */
    bool may_abandon : 1; /* Its exit, when first taken to any target, ended calls without returning. */
    uint8_t arrival;      /* enum arrival_kind */
};

/* How far the stack pointer may be below the top frame's, for an indirect TRANSFER_SIDEWAYS to stay in that frame. */
static inline uint64_t transfer_reach(const struct transfer *transfer)
{
    return transfer->is_hop ? TRANSFER_HOP_REACH : SHADOW_STACK_NEAR;
}

/*
 * The transfer for an exit that the running thread has just taken. The first time, the thread's stack pointer has a say
 * in its kind.
 */
struct transfer *transfer_classify(struct tracker *tracker, struct cached_block *block, enum block_way way,
                                   uint64_t target);

static inline void transfer_set_block(struct transfer *transfer, struct cached_block *block)
{
    transfer->block = block;
    transfer->is_mapped = block ? block->map->is_mapped : NULL;
}

/*
 * The target's block. Null if that is not known, or if the running space has other code there now, and then the rest of
 * the transfer is out of date too.
 */
static inline struct cached_block *transfer_block(const struct transfer *transfer)
{
    return transfer->block && *transfer->is_mapped && !transfer->block->is_stale ? transfer->block : NULL;
}

/* The arc for a change of flow that no branch accounts for. Null when there is no profile. */
struct call_arc *transfer_arc_between(struct tracker *tracker, enum call_arc_kind kind, uint64_t from, uint64_t to);
