/*
 * Chooses the calls that a region inlines: those of small leaf functions, and of the guest's stubs, such as PLT
 * entries. Such a call needs no frame on the shadow stack and no change of pinning. The callee's likely paths are
 * copied as a tree, so that each copy has one path from the call, and knows what has been spent since.
 *
 *     caller --> entry --> return    the call is counted here, with a constant cost, and never has a frame
 *                     \--> ...       a side exit makes the call after all, and goes on in the callee's own code
 *
 * So a call is *deferred* until its callee returns or leaves the copies. Nothing can see the call tree in between,
 * which keeps the profile the same to the byte. Where code stops inside a copy, jit_run makes the call.
 */
#pragma once

#include "cpu/calls/tracker/transfer.h"
#include "cpu/lift/arch.h"

struct inlined_block {
    struct cached_block *block;
    size_t caller;      /* The calling block's index in the region, whose own blocks come before all copies. */
    size_t parent;      /* The index of the block that leads here. For a callee's entry, that is the caller. */
    enum block_way way; /* The parent's exit that leads here. */
    uint64_t heat;
    struct cost spent; /* Between the call and the start of this block. */
};

typedef ARRAY(struct inlined_block) inlined_list;

/* The copies for a region of these blocks, each after its parent. Release them with ARRAY_FREE. */
inlined_list inlining_choose(const struct arch *arch, const struct block_list *blocks);

/* How much of a copy's heat leaves by an exit, if the copy divides its runs as the block itself has. */
uint64_t inlining_share(const struct cached_block *block, enum block_way way, uint64_t heat);
