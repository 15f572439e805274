/*
 * Which flags may be read after each exit of a region's blocks. Most guest flags are read by the next branch and
 * then overwritten, and those never reach memory. Whatever code is unknown, as after a return, is taken to read them
 * all.
 */
#pragma once

#include "cpu/jit/plan/region.h"

/* Fills in each block's `live_in` and `live_out`. `exact` says where even unread flags must be right. */
void liveness_plan(struct region *region, const struct arch *arch, enum exact_flags exact);
