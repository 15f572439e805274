/*
 * Exact counts and an exact clock from code on only a few edges, after Knuth, and Ball and Larus.
 *
 * The hottest edges that form no cycle make a spanning tree, in which everything outside the region is one node. Tree
 * edges get no code. Their counts follow from the others', since whatever enters a block leaves it. Their costs stay
 * *pending*: the clock lags by an amount that is fixed for each block, and the other edges make up the difference. So a
 * loop pays for one counter and one subtraction each time round, and the clock is exact whenever a region is left.
 */
#pragma once

#include "cpu/jit/plan/region.h"

/* Chooses the tree, and works out each block's pending cost. */
void flow_plan(struct region *region);

/* What the code of an edge must add to the clock. For an edge of the tree that is nothing. */
struct cost flow_edge_cost(const struct edge *edge);

/* The counter of an edge, and what its count says about the region. */
struct edge_counter {
    const uint64_t *count;
    struct region *region;
    int32_t instructions; /* The instructions in the edge's flow_edge_cost. */
    bool is_side_exit;
};

typedef ARRAY(struct edge_counter) edge_counter_list;

/* Adds the counters to their regions' `instructions` and `side_exits_taken`, which is far quicker than collecting. */
void flow_sum_counters(const edge_counter_list *counters);

/* Moves what the region has counted into its blocks' exits. No code of the region may be running. */
void flow_collect_counts(struct region *region);
/* Collects the region's counts, unless the review that is under way has done so already. */
void flow_collect_for_review(struct region *region);
