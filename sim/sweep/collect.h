/* Gathers the results that a sweep's points have left in their directories. */
#pragma once

#include "sim/sweep/plan.h"

/* For --collect: finds which points from `first` up to `end` other commands have done. */
void sweep_find_done(struct sweep *sweep, size_t first, size_t end);
/* Gives each point its total or its failure, and the sweep its baseline. Returns how many are done. */
size_t sweep_collect(struct sweep *sweep, size_t first, size_t end);
