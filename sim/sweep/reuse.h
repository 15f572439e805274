/* Decides whether the result of a point that an earlier command ran is still valid. */
#pragma once

#include "sim/sweep/plan.h"

enum reuse_purpose {
    /* The point would otherwise run again, so any doubt counts against its result. */
    REUSE_TO_SKIP_RUN,
    /*
     * For --collect, which gathers points that were run as separate jobs. Those jobs and their logs add files to
     * directories, so what cannot be checked is trusted.
     */
    REUSE_TO_COLLECT,
};

/* Call it after the point's other files are written. `input` is the description of its standard input. */
bool sweep_mark_done(const struct sweep *sweep, size_t point, const char *input, struct error *err);
/* Removes the mark of sweep_mark_done, and the results of the point. */
void sweep_clear_point(const struct sweep *sweep, size_t point);

/* Whether the point has been run on standard input that must be compared with ours. */
bool sweep_point_had_input(const struct sweep *sweep, size_t point);
/*
 * If the point is done but outdated, `*why_not` gets a clause that says why; release that with free. Else it gets null.
 */
bool sweep_may_reuse(const struct sweep *sweep, size_t point, enum reuse_purpose purpose, char **why_not);
