/*
 * Exact counts and an exact clock from code on only a few edges, after Knuth, and Ball and Larus.
 *
 * The hottest edges that form no cycle make a spanning tree, in which everything outside the region is one node. Tree
 * edges get no code. Their counts follow from the others', since whatever enters a block leaves it. Their costs are
 * owed to the clock, by an amount that is fixed for each block, and the other edges settle the difference. So a loop
 * pays for one counter and one subtraction each time round, and the clock is exact whenever a region is left.
 */
#pragma once

#include "cpu/jit/code/memory.h"
#include "cpu/jit/plan/region.h"

/* Chooses the tree, and works out what each block owes. */
void flow_plan(struct region *region);

/* A counter, and what its count says about its region. */
struct tally {
    const uint64_t *counter;
    struct region *region;
    int32_t instructions; /* That each count settles. */
    bool is_stray;
};

typedef ARRAY(struct tally) tally_list;

/* The code for taking an edge of the region, if it needs any. A new counter is added to the list. */
void flow_emit_edge(struct code_memory *code, tally_list *tallies, struct region *region, struct edge *edge);

/* Adds the counters to their regions' `instructions` and `strays`. That is far quicker than harvesting. */
void flow_add_tallies(const tally_list *tallies);

/* Moves what the region has counted into its blocks' exits. No code of the region may be running. */
void flow_harvest(struct region *region);
/* The same, but once in a review. */
void flow_harvest_for_review(struct region *region);
