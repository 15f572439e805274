/* Runs a sweep's points, each as a `sim run` in a process of its own. */
#pragma once

#include "sim/sweep/plan.h"

/* Runs the points from `first` up to `end` that are not done, `jobs` at a time. It fails if the user stops it. */
bool sweep_run(struct sweep *sweep, size_t first, size_t end, unsigned jobs, bool shows_progress, struct error *err);
