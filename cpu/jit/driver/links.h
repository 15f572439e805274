/*
 * Keeps the jumps and calls between regions (see cpu/jit/code/link.h) pointing at the right code. Each block has a list
 * of the links that lead to it. They are aimed at its newest code, or at the engine while it has none, and they are cut
 * when it goes stale. So compiled code never has to ask whether its target is still valid.
 */
#pragma once

#include "cpu/jit/driver/state.h"

/* Aims a link that has just been emitted, and keeps a copy of it in its target's list. */
void link_add(struct jit *jit, struct link link);
/* Links the jump after a call to the block that the call returns to, or for now to a site that will try again. */
void link_after_call(struct jit *jit, struct region_block *from, const uint8_t *jump_end);

/* Aims the links to a block anew, after its `entry` has changed. */
void links_aim(struct jit *jit, struct cached_block *block);
/* Has the links to a stale block lead to the engine, which finds what lies there now. */
void links_cut(struct jit *jit, const struct cached_block *block);
