/* Builds the spanning tree of a region, and works out the counts of its edges from those of the others. */
#include "cpu/jit/plan/flow.h"

#include <assert.h>

#include "support/containers/sort.h"

/*
 * A block's node is its index. A null block stands for all that is outside the region, and has the node after the last.
 */
static size_t node_of(const struct region *region, const struct region_block *block)
{
    return block ? (size_t)(block - region->blocks) : region->block_count;
}

/*
 * What it would cost to leave an edge out of the tree. Code on the edge of a conditional jump has to go out of line,
 * which takes one more jump, so such an edge weighs a little over twice its heat.
 */
static uint64_t weight_of(const struct edge *edge)
{
    bool needs_stub = edge->from && edge->to && edge->from->block->code.exits[BLOCK_SKIPPED].exists &&
                      edge->from->plan->falls_into && edge->from->plan->falls_into != edge->to;
    return needs_stub ? 2 * edge->heat + 1 : edge->heat;
}

/* Union-find, with path halving: the node that stands for all those that the tree has joined to this one. */
static size_t find_component(size_t *components, size_t node)
{
    while (components[node] != node) {
        components[node] = components[components[node]];
        node = components[node];
    }
    return node;
}

/* Kruskal's algorithm. Side exits stay out, so that each has a counter for reviews to read. */
static void choose_tree(struct region *region)
{
    size_t *components = ARENA_NEW(&region->scratch, size_t, region->block_count + 1);
    size_t count = 0;

    for (size_t node = 0; node <= region->block_count; node++)
        components[node] = node;
    for (const struct edge *edge = region->edges; edge; edge = edge->next)
        count += !edge->is_side_exit;

    struct sort_item *order = ARENA_NEW(&region->scratch, struct sort_item, count), *item = order;
    for (struct edge *edge = region->edges; edge; edge = edge->next) {
        if (!edge->is_side_exit)
            *item++ = (struct sort_item){ sort_descending(weight_of(edge)), edge };
    }
    sort_by_key(order, count);

    for (item = order; item < order + count; item++) {
        struct edge *edge = item->item;
        size_t from = find_component(components, node_of(region, edge->from));
        size_t to = find_component(components, node_of(region, edge->to));
        edge->is_in_tree = from != to;
        components[from] = to;
    }
}

/* One entry in a node's list of tree edges. */
struct incidence {
    struct edge *edge;
    const struct incidence *next;
};

struct tree_node {
    const struct incidence *edges;
    size_t degree; /* How many of its edges have not been removed yet. */
};

static struct tree_node *list_tree_edges(struct region *region)
{
    struct tree_node *nodes = ARENA_NEW(&region->scratch, struct tree_node, region->block_count + 1);
    /* A tree has fewer edges than nodes, and each edge is in two lists. */
    struct incidence *unused = ARENA_NEW(&region->scratch, struct incidence, 2 * region->block_count);

    for (struct edge *edge = region->edges; edge; edge = edge->next) {
        const size_t ends[] = { node_of(region, edge->from), node_of(region, edge->to) };
        for (size_t i = 0; i < COUNT(ends) && edge->is_in_tree; i++) {
            struct tree_node *node = &nodes[ends[i]];
            *unused = (struct incidence){ edge, node->edges };
            node->edges = unused++;
            node->degree++;
        }
    }
    return nodes;
}

static struct region_block *other_end(const struct edge *edge, const struct region_block *block)
{
    return edge->from == block ? edge->to : edge->from;
}

static bool leads_to_child(const struct edge *edge, const struct region_block *block)
{
    const struct region_block *other = other_end(edge, block);
    return other && other->towards_root == edge;
}

/* The one edge that a leaf has left, now that its children have been removed. */
static struct edge *edge_to_parent(const struct tree_node *node, const struct region_block *leaf)
{
    const struct incidence *entry = node->edges;

    while (leads_to_child(entry->edge, leaf))
        entry = entry->next;
    return entry->edge;
}

/*
 * Fills in `towards_root` and `tree_order`, by removing leaves until only the roots are left. Those are the outside,
 * and one block of each part that is not joined to it.
 */
static void order_tree(struct region *region)
{
    struct tree_node *nodes = list_tree_edges(region);
    size_t unplaced = region->block_count;

    region->tree_order = ARENA_NEW(region->store, struct region_block *, region->block_count);
    for (size_t i = 0; i < region->block_count; i++) {
        struct region_block *leaf = &region->blocks[i];
        assert(leaf);
        while (leaf && nodes[node_of(region, leaf)].degree == 1) {
            struct tree_node *node = &nodes[node_of(region, leaf)];
            leaf->towards_root = edge_to_parent(node, leaf);
            node->degree = 0;
            region->tree_order[--unplaced] = leaf;
            leaf = other_end(leaf->towards_root, leaf);
            nodes[node_of(region, leaf)].degree--;
        }
    }
    for (size_t i = 0; i < region->block_count; i++) {
        if (!region->blocks[i].towards_root)
            region->tree_order[--unplaced] = &region->blocks[i];
    }
}

struct cost flow_edge_cost(const struct edge *edge)
{
    struct cost due = { 0 };
    if (edge->from)
        due = cost_add(edge->from->pending_cost, block_exit_cost(&edge->from->block->code, edge->way));
    return edge->to ? cost_subtract(due, edge->to->pending_cost) : due;
}

void flow_plan(struct region *region)
{
    choose_tree(region);
    order_tree(region);

    /*
     * From the roots down, each block gets the pending cost that makes the flow_edge_cost of the edge to its parent 0,
     * so that the edge needs no code.
     */
    for (size_t i = 0; i < region->block_count; i++) {
        struct region_block *block = region->tree_order[i];
        const struct edge *edge = block->towards_root;
        if (edge)
            block->pending_cost =
                edge->to == block ? flow_edge_cost(edge) : cost_subtract(block->pending_cost, flow_edge_cost(edge));
    }
}

void flow_sum_counters(const edge_counter_list *counters)
{
    ARRAY_FOR_EACH (counter, counters) {
        counter->region->instructions += (int64_t)*counter->count * counter->instructions;
        counter->region->side_exits_taken += counter->is_side_exit ? *counter->count : 0;
    }
}

static void add_count(const struct edge *edge, uint64_t count)
{
    if (edge->from) {
        edge->from->balance -= count;
        edge->from->block->counts.exits[edge->way] += count;
    }
    if (edge->to)
        edge->to->balance += count;
}

void flow_collect_counts(struct region *region)
{
    for (struct edge *edge = region->edges; edge; edge = edge->next) {
        if (edge->counter && *edge->counter != edge->collected) {
            add_count(edge, *edge->counter - edge->collected);
            edge->collected = *edge->counter;
        }
    }

    /* From the leaves up, the edge to a block's parent carries whatever the block's other edges leave unbalanced. */
    for (size_t i = region->block_count; i-- > 0;) {
        const struct region_block *block = region->tree_order[i];
        const struct edge *edge = block->towards_root;
        if (edge && block->balance)
            add_count(edge, edge->from == block ? block->balance : -block->balance);
    }
}

void flow_collect_for_review(struct region *region)
{
    if (!region->is_collected)
        flow_collect_counts(region);
    region->is_collected = true;
}
