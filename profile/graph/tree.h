/* What follows from a profile's tree of calling contexts. Release each result, or its `values`, with free. */
#pragma once

#include "profile/model/profile.h"

/* For each node, its own cost and that of all below it. */
struct cost_table profile_sum_subtrees(const struct profile *profile);

/* A table of one row: the cost of all the folded nodes. */
struct cost_table profile_sum_folded(const struct profile *profile);

/* For each arc, how often it was taken, in the tree and in the ledger. */
uint64_t *profile_count_arc_entries(const struct profile *profile);

/*
 * For each node, whether it is the outermost call of its function: no ancestor has the same one.
 *
 * `groups` is null, or gives each function a number below `group_count`, so that the functions of one group count as
 * one. A function whose group is PROFILE_NONE is never outermost.
 */
bool *profile_find_outermost(const struct profile *profile, const uint32_t *groups, size_t group_count);

/* For each node, whether one of the flagged functions is on its stack. That includes the node's own function. */
bool *profile_find_nodes_within(const struct profile *profile, const bool *functions);
