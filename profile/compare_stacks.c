/* Two profiles, stack by stack, for a flame graph that is coloured by change. */
#include "profile/compare.h"

#include "support/alloc.h"
#include "support/map.h"

/* Numbers the stacks of matched functions from 1. A step from one copy of a function to another stays on its stack. */
struct paths {
    struct map children;
    ARRAY(uint32_t) functions; /* The last of each. */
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

static uint32_t matched(const struct comparison *comparison, enum side side, uint32_t function)
{
    return function == PROFILE_NONE ? PROFILE_NONE : comparison->rows[side][function];
}

uint64_t *comparison_old_costs(const struct comparison *comparison, const struct stacks *stacks, size_t event)
{
    const struct profile *old = comparison->profiles[OLD];
    struct cost_table subtrees = profile_sum_subtrees(old);
    uint64_t *by_path = alloc_zeroed(old->nodes.count + stacks->nodes.count + 1, sizeof *by_path);
    uint32_t *path_of = alloc_zeroed(MAX(old->nodes.count, stacks->nodes.count), sizeof *path_of);
    uint64_t *costs = alloc_zeroed(stacks->nodes.count, sizeof *costs);
    struct paths paths = { 0 };

    for (size_t row = 0; row < old->nodes.count; row++) {
        const struct profile_node *node = &old->nodes.items[row];
        uint32_t parent = node->parent == PROFILE_NONE ? 0 : path_of[node->parent];
        path_of[row] = extend_path(&paths, parent, matched(comparison, OLD, profile_node_function(old, row)));
        by_path[path_of[row]] += path_of[row] != parent ? cost_row(&subtrees, row)[event] : 0;
    }

    path_of[0] = 0;
    costs[0] = cost_row(&comparison->total[OLD], 0)[event];
    for (size_t row = 1; row < stacks->nodes.count; row++) {
        const struct stack_node *node = &stacks->nodes.items[row];
        path_of[row] = extend_path(&paths, path_of[node->parent], matched(comparison, NEW, node->function));
        costs[row] = by_path[path_of[row]];

        /* A node within its parent's stack is taken to have changed as the whole did. */
        uint64_t whole = cost_row(&stacks->inclusive, node->parent)[event];
        if (path_of[row] == path_of[node->parent] && whole > 0)
            costs[row] = (uint128)costs[node->parent] * cost_row(&stacks->inclusive, row)[event] / whole;
    }

    map_free(&paths.children);
    ARRAY_FREE(&paths.functions);
    free(path_of);
    free(by_path);
    free(subtrees.values);
    return costs;
}
