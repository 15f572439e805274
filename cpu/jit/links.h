/*
 * The jumps and calls between regions. Each block has a list of those that lead to it, so that they can be aimed at its
 * newest code, or at the engine while it has none, or be cut when it goes stale.
 */
#pragma once

#include "cpu/jit/runtime.h"

struct link {
    const uint8_t *jump_end;
    /*
     * Where the code for a transfer starts. All of that depends on the function at the target, so a jump written here
     * replaces it. Null for the jump after a call.
     */
    const uint8_t *origin;
    struct region_block *from;
    struct link *next;
    uint8_t way; /* enum block_way */
};

/* Aims the link's jump at a block, and keeps a copy of the link. */
void link_add(struct jit *jit, struct link link, struct block *target);
/* Links the jump after a call to the block that follows, or for now to a site that will try again. */
void link_after_call(struct jit *jit, struct region_block *from, const uint8_t *jump_end);

/* A stub that has the engine follow a transfer, and then replace its code. */
const uint8_t *link_emit_redo(struct jit *jit, const struct link *link, uint64_t target);

/* Call these when a block's `entry` has changed, and when it has gone stale. */
void links_aim(struct jit *jit, struct block *block);
void links_cut(struct jit *jit, const struct block *block);
