/* The fixed order of a profile's tables. */
#pragma once

#include "profile/model/profile.h"

/* Comparisons for qsort. An item is a `struct profile_pc` or a `struct profile_arc`, or starts with one. */
int profile_compare_pcs(const void *left, const void *right);
int profile_compare_arcs(const void *left, const void *right);

/* Identifies a node by its parent and its arc. Keys sort by parent, with the roots first. */
static inline uint64_t profile_child_key(uint32_t parent, uint32_t arc)
{
    return (uint64_t)(parent + 1) << 32 | arc;
}

/*
 * Adds entries and costs to the node with this parent and arc, which is appended if it is new, and gives its row.
 * `children` maps the profile_child_key of each node so far to its row plus 1. `node_costs` must have room.
 */
uint32_t profile_add_to_node(struct profile *profile, struct map *children, struct profile_node node,
                             const uint64_t *costs);

/*
 * Puts the nodes in depth-first order, with siblings by arc. Each must follow its parent already, and the profile must
 * have no shares yet. Gives each node's new row; release them with free.
 */
uint32_t *profile_order_nodes(struct profile *profile);
