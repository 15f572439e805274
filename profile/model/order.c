/* Compares rows, and puts the tree in depth-first order. */
#include "profile/model/order.h"

#include "cpu/engine/insn_counts.h"
#include "support/base/alloc.h"
#include "support/containers/sort.h"

static struct insn_count key_of(const struct profile_pc *pc)
{
    return (struct insn_count){
        .function = pc->function, .address = pc->address, .mode = pc->mode, .size = pc->size, .encoding = pc->encoding
    };
}

int profile_compare_pcs(const void *left, const void *right)
{
    struct insn_count a = key_of(left), b = key_of(right);

    return insn_count_compare(&a, &b);
}

int profile_compare_arcs(const void *left, const void *right)
{
    const struct profile_arc *a = left, *b = right;

    if (a->caller != b->caller)
        return COMPARE(a->caller, b->caller);
    if (a->site != b->site)
        return COMPARE(a->site, b->site);
    if (a->callee != b->callee)
        return COMPARE(a->callee, b->callee);
    return a->target != b->target ? COMPARE(a->target, b->target) : COMPARE(a->kind, b->kind);
}

uint32_t profile_add_to_node(struct profile *profile, struct map *children, struct profile_node node,
                             const uint64_t *costs)
{
    uint64_t key = profile_child_key(node.parent, node.arc);
    uint32_t number = map_get(children, key);

    if (number == 0) {
        *ARRAY_PUSH(&profile->nodes) = (struct profile_node){ .parent = node.parent, .arc = node.arc };
        number = profile->nodes.count;
        map_put(children, key, number);
    }
    profile->nodes.items[number - 1].entries += node.entries;
    cost_row_add(&profile->node_costs, number - 1, costs);
    return number - 1;
}

/* Gives each node's row in depth-first order: right after its parent, or after the subtree of the sibling before it. */
static uint32_t *find_positions(const struct profile *profile)
{
    size_t count = profile->nodes.count;
    struct profile_node *nodes = profile->nodes.items;
    uint32_t *sizes = alloc_zeroed(count, sizeof *sizes), *positions = alloc_zeroed(count, sizeof *positions);
    uint64_t *keys = alloc_zeroed(count, sizeof *keys);

    for (size_t row = count; row-- > 0;) {
        /* A node with no arc sorts after its siblings, as if its arc were one past the last. */
        keys[row] = profile_child_key(nodes[row].parent, MIN(nodes[row].arc, profile->arcs.count));
        sizes[row]++;
        if (nodes[row].parent != PROFILE_NONE)
            sizes[nodes[row].parent] += sizes[row];
    }

    uint32_t *sorted = sort_order(keys, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t parent = nodes[sorted[i]].parent;
        if (i > 0 && nodes[sorted[i - 1]].parent == parent)
            positions[sorted[i]] = positions[sorted[i - 1]] + sizes[sorted[i - 1]];
        else if (parent != PROFILE_NONE)
            positions[sorted[i]] = positions[parent] + 1;
    }
    free(sorted);
    free(keys);
    free(sizes);
    return positions;
}

uint32_t *profile_order_nodes(struct profile *profile)
{
    size_t count = profile->nodes.count;
    uint32_t *positions = find_positions(profile);
    struct profile_node *ordered = alloc_zeroed(count, sizeof *ordered);
    struct cost_table costs = cost_table_create(count, profile->events.count);

    for (size_t row = 0; row < count; row++) {
        struct profile_node node = profile->nodes.items[row];
        node.parent = node.parent == PROFILE_NONE ? PROFILE_NONE : positions[node.parent];
        ordered[positions[row]] = node;
        cost_row_add(&costs, positions[row], cost_row(&profile->node_costs, row));
    }
    free(profile->nodes.items);
    free(profile->node_costs.values);
    profile->nodes.items = ordered;
    profile->nodes.capacity = count;
    profile->node_costs = costs;
    return positions;
}
