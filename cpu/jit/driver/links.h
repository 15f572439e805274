/*
 * The jumps and calls between regions. Each block has a list of those that lead to it, so that they can be aimed at its
 * newest code, or at the engine while it has none, or be cut when it goes stale.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

/* Aims the link's jump at its target, and keeps a copy of the link. One with no target is the jump after a call. */
void link_add(struct jit *jit, struct link link);
/* Links the jump after a call to the block that follows, or for now to a site that will try again. */
void link_after_call(struct jit *jit, struct region_block *from, const uint8_t *jump_end);

/* A stub that has the engine follow a transfer, and then replace its code. */
const uint8_t *link_emit_redo(struct emitter *e, const struct link *link, uint64_t target);

/* Aims the links to a block anew, after its `entry` has changed. */
void links_aim(struct jit *jit, struct cached_block *block);
/* Has the links to a stale block lead to the engine, which finds what lies there now. */
void links_cut(struct jit *jit, const struct cached_block *block);
