/* The order of a region's code. Blocks are chained along the hottest edges first, after Pettis and Hansen. */
#pragma once

#include "cpu/jit/plan/region.h"

/* Fills in the region's `layout`, and each block's `falls_into`. */
void layout_plan(struct region *region);
