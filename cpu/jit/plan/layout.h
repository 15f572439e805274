/*
 * The order of a region's code. Blocks are chained along the hottest edges first, after Pettis and Hansen. So the
 * likely path runs straight on with no taken jumps, and fills few of the host's cache lines.
 */
#pragma once

#include "cpu/jit/plan/region.h"

/* Fills in the region's `layout`, and each block's `falls_into`. */
void layout_plan(struct region *region);
