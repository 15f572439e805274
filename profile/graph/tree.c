/* Sums and searches over the nodes of a profile. A parent always comes before its children, so nothing recurses. */
#include "profile/graph/tree.h"

#include "support/base/alloc.h"

struct cost_table profile_sum_subtrees(const struct profile *profile)
{
    struct cost_table subtrees = cost_table_create(profile->nodes.count, profile->events.count);

    for (size_t row = profile->nodes.count; row-- > 0;) {
        uint32_t parent = profile->nodes.items[row].parent;
        cost_row_add(&subtrees, row, cost_row(&profile->node_costs, row));
        if (parent != PROFILE_NONE)
            cost_row_add(&subtrees, parent, cost_row(&subtrees, row));
    }
    return subtrees;
}

struct cost_table profile_sum_folded(const struct profile *profile)
{
    struct cost_table folded = cost_table_create(1, profile->events.count);

    for (size_t row = 0; row < profile->nodes.count; row++) {
        if (profile_node_is_folded(profile, row))
            cost_row_add(&folded, 0, cost_row(&profile->node_costs, row));
    }
    return folded;
}

uint64_t *profile_count_arc_entries(const struct profile *profile)
{
    uint64_t *entries = alloc_zeroed(profile->arcs.count, sizeof *entries);

    ARRAY_FOR_EACH (node, &profile->nodes) {
        if (node->arc != PROFILE_NONE)
            entries[node->arc] += node->entries;
    }
    ARRAY_FOR_EACH (row, &profile->ledger.rows)
        entries[row->arc] += row->entries;
    return entries;
}

static uint32_t group_of(const struct profile *profile, const uint32_t *groups, uint32_t node)
{
    uint32_t function = profile_node_function(profile, node);
    return groups && function != PROFILE_NONE ? groups[function] : function;
}

bool *profile_find_outermost(const struct profile *profile, const uint32_t *groups, size_t group_count)
{
    const struct profile_node *nodes = profile->nodes.items;
    bool *is_outermost = alloc_zeroed(profile->nodes.count, sizeof *is_outermost);
    uint32_t *times_on_path = alloc_zeroed(groups ? group_count : profile->functions.count, sizeof *times_on_path);
    uint32_t path_end = PROFILE_NONE;

    /* The path runs from a root to `path_end`. It is cut back to each node's parent, and then takes in the node. */
    for (uint32_t row = 0; row < profile->nodes.count; path_end = row++) {
        for (; path_end != nodes[row].parent; path_end = nodes[path_end].parent) {
            if (group_of(profile, groups, path_end) != PROFILE_NONE)
                times_on_path[group_of(profile, groups, path_end)]--;
        }
        if (group_of(profile, groups, row) != PROFILE_NONE)
            is_outermost[row] = times_on_path[group_of(profile, groups, row)]++ == 0;
    }
    free(times_on_path);
    return is_outermost;
}

bool *profile_find_nodes_within(const struct profile *profile, const bool *functions)
{
    bool *is_within = alloc_zeroed(profile->nodes.count, sizeof *is_within);

    for (size_t row = 0; row < profile->nodes.count; row++) {
        uint32_t parent = profile->nodes.items[row].parent, function = profile_node_function(profile, row);
        is_within[row] =
            (function != PROFILE_NONE && functions[function]) || (parent != PROFILE_NONE && is_within[parent]);
    }
    return is_within;
}
