/*
 * Merges a profile's contexts by function, and orders the result. Nothing here recurses, as trees are deep: a parent's
 * row is always before its children's, and loops rely on that.
 */
#include "profile/graph/stacks.h"

#include <string.h>

#include "support/base/alloc.h"
#include "support/containers/map.h"

/*
 * Whether a node is folded but has no cost. That happens if all the stacks that threads lost there were kept in the
 * pool (cpu/calls/tree/pool.h), and so have nodes of their own.
 */
static bool is_empty_fold(const struct profile *profile, uint32_t node)
{
    const uint64_t *costs = cost_row(&profile->node_costs, node);
    return profile_node_is_folded(profile, node) && costs[EVENT_INSTRUCTIONS] == 0 && costs[EVENT_CYCLES] == 0;
}

/*
 * Sets each node's `is_inexact`. A stack can lack calls only if some calls along its last edge were folded, and its
 * parent either has a [folded] child or is inexact itself. `merged` gives the node that each of the profile's nodes has
 * become.
 */
static void mark_inexact(struct stacks *stacks, const uint32_t *merged)
{
    const struct graph *graph = stacks->graph;
    const struct profile *profile = graph->profile;
    bool *may_lack_callees = alloc_zeroed(stacks->nodes.count, sizeof *may_lack_callees);

    for (size_t row = 0; row < profile->nodes.count; row++) {
        if (profile_node_is_folded(profile, row) && !is_empty_fold(profile, row))
            may_lack_callees[stacks->nodes.items[merged[row]].parent] = true;
    }
    stacks->nodes.items[0].is_inexact = profile->has_inexact_totals;
    for (size_t row = 0; row < profile->nodes.count; row++) {
        uint32_t arc = profile->nodes.items[row].arc;
        struct stack_node *node = &stacks->nodes.items[merged[row]];
        if (arc == PROFILE_NONE)
            continue;

        const struct graph_edge *edge =
            graph->arc_edges[arc] == PROFILE_NONE ? NULL : &graph->edges.items[graph->arc_edges[arc]];
        bool was_folded = edge && edge->has_folded_calls && may_lack_callees[node->parent];
        node->is_inexact |= was_folded || (edge ? edge->precision : profile->arcs.items[arc].precision) != EXACT;
        may_lack_callees[merged[row]] |= node->is_inexact;
    }
    free(may_lack_callees);
}

static void merge_contexts(struct stacks *stacks)
{
    const struct profile *profile = stacks->graph->profile;
    uint32_t *merged = alloc_zeroed(profile->nodes.count, sizeof *merged);
    struct map children = { 0 };

    *ARRAY_PUSH(&stacks->nodes) = (struct stack_node){ .parent = PROFILE_NONE, .function = PROFILE_NONE };
    for (size_t row = 0; row < profile->nodes.count; row++) {
        const struct profile_node *context = &profile->nodes.items[row];
        const struct profile_arc *arc = context->arc == PROFILE_NONE ? NULL : &profile->arcs.items[context->arc];
        uint32_t parent = context->parent == PROFILE_NONE ? 0 : merged[context->parent];
        uint32_t function = arc ? arc->callee : PROFILE_NONE;
        uint64_t key = (uint64_t)parent << 32 | function;

        if (is_empty_fold(profile, row)) {
            merged[row] = parent;
            continue;
        }
        merged[row] = map_get(&children, key);
        if (merged[row] == 0) {
            struct stack_node node = { parent, function, .depth = stacks->nodes.items[parent].depth + 1 };
            merged[row] = stacks->nodes.count;
            map_put(&children, key, merged[row]);
            *ARRAY_PUSH(&stacks->nodes) = node;
            stacks->nodes.items[parent].has_children = true;
        }
        if (arc && arc_enters(arc))
            stacks->nodes.items[merged[row]].calls += context->entries;
    }

    stacks->self = cost_table_create(stacks->nodes.count, profile->events.count);
    for (size_t row = 0; row < profile->nodes.count; row++)
        cost_row_add(&stacks->self, merged[row], cost_row(&profile->node_costs, row));
    mark_inexact(stacks, merged);
    map_free(&children);
    free(merged);
}

/* Sets `inclusive`. It also sets each node's `end` to the size of its subtree, to which stacks_init adds its row. */
static void sum_subtrees(struct stacks *stacks)
{
    stacks->inclusive = cost_table_create(stacks->nodes.count, stacks->self.event_count);
    for (size_t row = stacks->nodes.count; row-- > 0;) {
        struct stack_node *node = &stacks->nodes.items[row];
        node->end++;
        cost_row_add(&stacks->inclusive, row, cost_row(&stacks->self, row));
        if (row > 0) {
            stacks->nodes.items[node->parent].end += node->end;
            cost_row_add(&stacks->inclusive, node->parent, cost_row(&stacks->inclusive, row));
        }
    }
}

struct ordering {
    const struct stacks *stacks;
    size_t order; /* An event, or STACKS_BY_NAME. */
};

static int compare_by_parent(const void *left, const void *right, void *context)
{
    const struct ordering *ordering = context;
    const struct stacks *stacks = ordering->stacks;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = COMPARE(stacks->nodes.items[a].parent, stacks->nodes.items[b].parent);

    if (order == 0 && ordering->order != STACKS_BY_NAME)
        order =
            COMPARE(cost_row(&stacks->inclusive, b)[ordering->order], cost_row(&stacks->inclusive, a)[ordering->order]);
    if (order == 0)
        order = strcmp(stacks_label(stacks, a), stacks_label(stacks, b));
    return order != 0 ? order : COMPARE(a, b);
}

/* Gives each node's row in depth-first order: right after its parent, or after the subtree of the sibling before it. */
static uint32_t *find_positions(const struct stacks *stacks, size_t order)
{
    size_t count = stacks->nodes.count;
    uint32_t *sorted = alloc_zeroed(count, sizeof *sorted), *positions = alloc_zeroed(count, sizeof *positions);
    struct ordering ordering = { stacks, order };

    for (size_t row = 0; row < count; row++)
        sorted[row] = row;
    qsort_r(sorted + 1, count - 1, sizeof *sorted, compare_by_parent, &ordering);

    for (size_t i = 1; i < count; i++) {
        const struct stack_node *node = &stacks->nodes.items[sorted[i]],
                                *previous = &stacks->nodes.items[sorted[i - 1]];
        positions[sorted[i]] =
            previous->parent == node->parent ? positions[sorted[i - 1]] + previous->end : positions[node->parent] + 1;
    }
    free(sorted);
    return positions;
}

void stacks_init(struct stacks *stacks, const struct graph *graph, size_t order)
{
    struct stacks merged = { .graph = graph };

    merge_contexts(&merged);
    sum_subtrees(&merged);

    size_t count = merged.nodes.count;
    uint32_t *positions = find_positions(&merged, order);
    *stacks = (struct stacks){
        .graph = graph,
        .nodes = { alloc_zeroed(count, sizeof *stacks->nodes.items), count, count },
        .self = cost_table_create(count, merged.self.event_count),
        .inclusive = cost_table_create(count, merged.self.event_count),
    };
    for (size_t row = 0; row < count; row++) {
        struct stack_node node = merged.nodes.items[row];
        node.parent = row == 0 ? PROFILE_NONE : positions[node.parent];
        node.end += positions[row];
        stacks->nodes.items[positions[row]] = node;
        cost_row_add(&stacks->self, positions[row], cost_row(&merged.self, row));
        cost_row_add(&stacks->inclusive, positions[row], cost_row(&merged.inclusive, row));
    }
    free(positions);
    stacks_free(&merged);
}

void stacks_free(struct stacks *stacks)
{
    ARRAY_FREE(&stacks->nodes);
    free(stacks->self.values);
    free(stacks->inclusive.values);
}

/* Of the nodes with no function, only [truncated] has children, apart from the root. */
const char *stacks_name(const struct stacks *stacks, uint32_t row)
{
    uint32_t function = stacks->nodes.items[row].function;

    if (function != PROFILE_NONE)
        return stacks->graph->functions[function].name;
    if (row == 0)
        return "all";
    return stacks->nodes.items[row].has_children ? TRUNCATED_NAME : FOLDED_NAME;
}

const char *stacks_label(const struct stacks *stacks, uint32_t row)
{
    uint32_t function = stacks->nodes.items[row].function;
    return function == PROFILE_NONE ? stacks_name(stacks, row) : stacks->graph->functions[function].label;
}
