/*
 * From a list of blocks to code that runs, in three steps:
 * 1. The engine's thread plans as much of a region as depends on how its blocks have run so far.
 * 2. Either thread plans the rest, and has the back end emit it (see queue.h).
 * 3. The engine's thread *installs* it: the blocks get their entries, and the links are aimed.
 */
#pragma once

#include "cpu/jit/driver/state.h"

/* Plans a region, and queues it; or compiles it at once if there is no second thread. */
void compile_region(struct jit *jit, const struct block_list *blocks, unsigned generation);

/* Has a queued region installed now. */
void compile_finish(struct jit *jit, struct region *region);

/* Takes in the links and tables that have come with late code. Call it after the back end has emitted any. */
void compile_accept_late_code(struct jit *jit);

/* Gives a block that has code an `entry`. */
void compile_entry(struct jit *jit, struct cached_block *block);
