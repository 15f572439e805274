/* From a list of blocks to code that runs: planning a region, having it emitted, and installing it. */
#pragma once

#include "cpu/jit/x86/runtime/gateway.h"

/* Plans a region, and queues it; or compiles it at once if there is no thread for that. */
void compile_region(struct jit *jit, const struct block_list *blocks, unsigned generation);

/* Has a queued region installed now. */
void compile_finish(struct jit *jit, struct region *region);

/* Takes in the code that the engine's thread has emitted outside any region's job. */
void compile_accept_late_code(struct jit *jit);

/* Gives a block that has code an `entry`. */
void compile_entry(struct jit *jit, struct cached_block *block);
