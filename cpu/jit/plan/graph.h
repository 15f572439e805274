/*
 * Builds a region's control-flow graph from what the call tracker has seen of each exit. Every edge gets its *heat*,
 * which is how often it has been taken, and the later passes spend their effort by that.
 */
#pragma once

#include "cpu/jit/plan/inlining.h"
#include "cpu/jit/plan/region.h"

/* A region with its copies of the blocks, its edges and its layout. */
struct region *region_create(struct arena *store, const struct block_list *blocks, const inlined_list *inlined);
