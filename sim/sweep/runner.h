/* Runs a sweep's points, each as a `sim run` of its own, and gathers what they leave in their directories. */
#pragma once

#include "sim/sweep/plan.h"

/* Runs those from `first` up to `end` that are not done. It fails if the user stops it. */
bool sweep_run(struct sweep *sweep, size_t first, size_t end, unsigned jobs, bool shows_progress, struct error *err);
/* In place of that: runs nothing, and finds which points other commands have done. */
void sweep_find_done(struct sweep *sweep, size_t first, size_t end);

/* Gives each point its total or its failure, and the sweep its baseline. Returns how many are done. */
size_t sweep_collect(struct sweep *sweep, size_t first, size_t end);
