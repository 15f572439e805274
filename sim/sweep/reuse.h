/* Whether a point that an earlier command ran still stands. */
#pragma once

#include "sim/sweep/plan.h"

enum reuse_purpose {
    REUSE_IN_PLACE_OF_RUN,
    /* Jobs on other machines, and their logs, change directories. What cannot be checked is taken as it is. */
    REUSE_TO_COLLECT,
};

/* Call it once all else of the point's is written. `input` is the description of its standard input. */
bool sweep_mark_done(const struct sweep *sweep, size_t point, const char *input, struct error *err);
/* Takes away the mark, and what the point left. */
void sweep_clear_point(const struct sweep *sweep, size_t point);

/* Whether the point has been run on standard input that must be compared with ours. */
bool sweep_point_had_input(const struct sweep *sweep, size_t point);
/* If the point is done but does not stand, `*why_not` gets a clause that says why. Release it with free. */
bool sweep_may_reuse(const struct sweep *sweep, size_t point, enum reuse_purpose purpose, char **why_not);
