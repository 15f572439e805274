/*
 * Finds each of the new profile's stacks in the old one. A *path* is a stack of matched functions, so it has one number
 * in both profiles.
 */
#include "profile/diff/compare_stacks.h"

#include "profile/graph/tree.h"
#include "support/base/alloc.h"
#include "support/containers/map.h"

/* Numbers the paths from 1; 0 is the empty path. A step from one copy of a function to another stays on its path. */
struct paths {
    struct map children;       /* From a path and a function to the path that they make together. */
    ARRAY(uint32_t) functions; /* For each path, its last function. */
};

static uint32_t extend_path(struct paths *paths, uint32_t path, uint32_t function)
{
    uint64_t key = (uint64_t)path << 32 | function;

    if (path > 0 && path <= paths->functions.count && paths->functions.items[path - 1] == function)
        return path;
    if (!map_get(&paths->children, key)) {
        *ARRAY_PUSH(&paths->functions) = function;
        map_put(&paths->children, key, paths->functions.count);
    }
    return map_get(&paths->children, key);
}

/* The comparison's row for a function of one profile. PROFILE_NONE gives PROFILE_NONE. */
static uint32_t matched(const struct comparison *comparison, enum side side, uint32_t function)
{
    return function == PROFILE_NONE ? PROFILE_NONE : comparison->rows[side][function];
}

/* The old profile, by path. */
struct old_paths {
    struct paths paths;
    uint64_t *costs;         /* The inclusive cost of each path. */
    bool *may_lack_callees;  /* For each path: it has a folded node, or is inexact itself. */
    struct map folded_edges; /* The pairs of caller and callee that have folded calls, by edge_key. */
    bool *is_inexact;        /* For each matched function: its figures are inexact. */
};

static uint64_t edge_key(uint32_t caller, uint32_t callee)
{
    return (uint64_t)caller << 32 | callee;
}

static void find_old_paths(struct old_paths *found, const struct comparison *comparison, size_t event)
{
    const struct profile *old = comparison->profiles[OLD];
    struct cost_table subtrees = profile_sum_subtrees(old);
    uint32_t *path_of = alloc_zeroed(old->nodes.count, sizeof *path_of);

    for (size_t row = 0; row < old->nodes.count; row++) {
        const struct profile_node *node = &old->nodes.items[row];
        uint32_t parent = node->parent == PROFILE_NONE ? 0 : path_of[node->parent];
        path_of[row] = extend_path(&found->paths, parent, matched(comparison, OLD, profile_node_function(old, row)));
        /* A node that stays on its parent's path is counted in the parent's subtree already. */
        found->costs[path_of[row]] += path_of[row] != parent ? cost_row(&subtrees, row)[event] : 0;
        if (profile_node_is_folded(old, row) && cost_row(&subtrees, row)[event] > 0)
            found->may_lack_callees[parent] = true;
    }
    ARRAY_FOR_EACH (row, &old->ledger.rows) {
        const struct profile_arc *arc = &old->arcs.items[row->arc];
        map_put(&found->folded_edges,
                edge_key(matched(comparison, OLD, arc->caller), matched(comparison, OLD, arc->callee)), true);
    }
    for (size_t row = 0; row < old->functions.count; row++)
        found->is_inexact[comparison->rows[OLD][row]] |= profile_precision_of(old, row) != EXACT;
    free(path_of);
    free(subtrees.values);
}

/*
 * Whether the old profile may have folded some calls of a stack, by the rule in profile/graph/stacks.c. The caller then
 * colours the stack by its function, since a difference in what the runs folded would look like a change in cost.
 */
static bool is_inexact_in_old(const struct old_paths *old, uint32_t parent_path, uint32_t caller, uint32_t callee)
{
    return callee == PROFILE_NONE || old->is_inexact[callee] ||
           (old->may_lack_callees[parent_path] && map_get(&old->folded_edges, edge_key(caller, callee)));
}

static uint32_t colour_of_function(const struct comparison *comparison, uint32_t row, size_t event)
{
    if (row == PROFILE_NONE)
        return change_colour(0, 0);
    return change_colour(cost_row(&comparison->inclusive[OLD], row)[event],
                         cost_row(&comparison->inclusive[NEW], row)[event]);
}

struct old_stack *comparison_old_stacks(const struct comparison *comparison, const struct stacks *stacks, size_t event)
{
    size_t most_paths = comparison->profiles[OLD]->nodes.count + stacks->nodes.count + 1;
    struct old_paths old = {
        .costs = alloc_zeroed(most_paths, sizeof *old.costs),
        .may_lack_callees = alloc_zeroed(most_paths, sizeof(bool)),
        .is_inexact = alloc_zeroed(comparison->functions.count, sizeof(bool)),
    };
    uint32_t *path_of = alloc_zeroed(stacks->nodes.count, sizeof *path_of);
    struct old_stack *found = alloc_zeroed(stacks->nodes.count, sizeof *found);

    find_old_paths(&old, comparison, event);
    found[0].cost = cost_row(&comparison->total[OLD], 0)[event];
    found[0].colour = change_colour(found[0].cost, cost_row(&stacks->inclusive, 0)[event]);
    for (size_t row = 1; row < stacks->nodes.count; row++) {
        const struct stack_node *node = &stacks->nodes.items[row];
        uint32_t function = matched(comparison, NEW, node->function), parent_path = path_of[node->parent];
        uint32_t caller = matched(comparison, NEW, stacks->nodes.items[node->parent].function);
        uint64_t cost = cost_row(&stacks->inclusive, row)[event];
        uint64_t whole = cost_row(&stacks->inclusive, node->parent)[event];
        struct old_stack *stack = &found[row];

        path_of[row] = extend_path(&old.paths, parent_path, function);
        stack->cost = old.costs[path_of[row]];
        stack->is_inexact = is_inexact_in_old(&old, parent_path, caller, function);

        /* A copy of its parent's function has no path of its own. It is taken to have changed as that path did. */
        if (path_of[row] == parent_path && whole > 0) {
            stack->cost = (uint128)found[node->parent].cost * cost / whole;
            stack->is_inexact = found[node->parent].is_inexact;
        }
        old.may_lack_callees[path_of[row]] |= stack->is_inexact;
        stack->colour = stack->is_inexact || node->is_inexact ? colour_of_function(comparison, function, event)
                                                              : change_colour(stack->cost, cost);
    }

    map_free(&old.paths.children);
    ARRAY_FREE(&old.paths.functions);
    map_free(&old.folded_edges);
    free(old.is_inexact);
    free(old.may_lack_callees);
    free(old.costs);
    free(path_of);
    return found;
}
