/*
 * Chooses the blocks of a region, by following the jumps that have been taken from a hot block. Code that has not run,
 * or has hardly run, stays out: most of a large program is such code, and compiling it would never pay.
 */
#pragma once

#include "cpu/jit/plan/region.h"

/*
 * Adds the blocks of the same function that have been reached from those in the list, up to a region's size. Blocks
 * that have code are added only if `takes_compiled`. Returns how many instructions the list holds.
 */
size_t region_select(struct arena *store, struct block_list *blocks, bool takes_compiled);
