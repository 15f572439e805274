/* The fixed order of a profile's tables. */
#pragma once

#include "profile/model/profile.h"

/* For qsort, on anything that starts with such a row. */
int profile_compare_pcs(const void *left, const void *right);
int profile_compare_arcs(const void *left, const void *right);

static inline uint64_t profile_child_key(uint32_t parent, uint32_t arc)
{
    return (uint64_t)(parent + 1) << 32 | arc;
}

/*
 * Adds entries and costs to the node with this parent and arc, which is appended if it is new, and gives its row.
 * `children` has the rows so far by profile_child_key, plus 1. `node_costs` must have room.
 */
uint32_t profile_add_to_node(struct profile *profile, struct map *children, struct profile_node node,
                             const uint64_t *costs);

/*
 * Puts nodes that follow their parents in depth-first order, with siblings by arc. There must be no shares. Gives each
 * node's new row; release them with free.
 */
uint32_t *profile_order_nodes(struct profile *profile);
