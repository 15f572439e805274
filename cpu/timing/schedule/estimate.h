/* What a path costs on a core, with ideal memory and branch prediction. */
#pragma once

#include "cpu/timing/schedule/graph.h"

struct estimate {
    /* The cycles of the path, with those of its exits. */
    unsigned cycles;
    /* The same if its last branch is not taken, without that exit's cycles. */
    unsigned cycles_if_skipped;

    /* What each instruction is charged, and the cause of all but the first cycle of that. */
    unsigned charges[PATH_MAX_INSNS];
    uint8_t causes[PATH_MAX_INSNS];
    unsigned slowest; /* The instruction to charge with any cycles that `charges` leaves over. */

    struct earliest_starts starts; /* In order, they are the cycles of issue, and `awaited` is not filled in. */
};

void estimate_in_order(const struct dependence_graph *graph, struct estimate *estimate);
void estimate_out_of_order(const struct dependence_graph *graph, struct estimate *estimate);
