#include "cpu/jit/plan/flow.h"

#include <assert.h>

#include "support/containers/sort.h"

/* The outside is the node after the last block. */
static size_t node_of(const struct region *region, const struct region_block *block)
{
    return block ? (size_t)(block - region->blocks) : region->block_count;
}

/* Code on a conditional jump's edge needs a stub of its own, and so one jump more. */
static uint64_t weight_of(const struct edge *edge)
{
    bool needs_stub = edge->from && edge->to && edge->from->block->code.exits[BLOCK_SKIPPED].exists &&
                      edge->from->plan->falls_into && edge->from->plan->falls_into != edge->to;
    return needs_stub ? 2 * edge->heat + 1 : edge->heat;
}

static size_t find_component(size_t *components, size_t node)
{
    while (components[node] != node) {
        components[node] = components[components[node]];
        node = components[node];
    }
    return node;
}

/* Kruskal's algorithm. Stray edges stay out, so that each has a counter for reviews to read. */
static void choose_tree(struct region *region)
{
    size_t *components = ARENA_NEW(&region->scratch, size_t, region->block_count + 1);
    size_t count = 0;

    for (size_t node = 0; node <= region->block_count; node++)
        components[node] = node;
    for (const struct edge *edge = region->edges; edge; edge = edge->next)
        count += !edge->is_stray;

    struct sort_item *order = ARENA_NEW(&region->scratch, struct sort_item, count), *item = order;
    for (struct edge *edge = region->edges; edge; edge = edge->next) {
        if (!edge->is_stray)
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

/* The tree edges at one node. With their addresses combined by XOR, the last one left is known without a list. */
struct tree_node {
    size_t degree;
    uintptr_t edges;
};

static struct region_block *other_end(const struct edge *edge, const struct region_block *block)
{
    return edge->from == block ? edge->to : edge->from;
}

/* Plucks leaves until only the roots are left: the outside, and one block of each part that is not joined to it. */
static void order_tree(struct region *region)
{
    struct tree_node *nodes = ARENA_NEW(&region->scratch, struct tree_node, region->block_count + 1);
    size_t unplaced = region->block_count;

    for (struct edge *edge = region->edges; edge; edge = edge->next) {
        const size_t ends[] = { node_of(region, edge->from), node_of(region, edge->to) };
        for (size_t i = 0; i < COUNT(ends) && edge->is_in_tree; i++) {
            nodes[ends[i]].degree++;
            nodes[ends[i]].edges ^= (uintptr_t)edge;
        }
    }

    region->tree_order = ARENA_NEW(region->store, struct region_block *, region->block_count);
    for (size_t i = 0; i < region->block_count; i++) {
        struct region_block *leaf = &region->blocks[i];
        assert(leaf);
        while (leaf && nodes[node_of(region, leaf)].degree == 1) {
            struct edge *edge = leaf->towards_root = (struct edge *)nodes[node_of(region, leaf)].edges;
            nodes[node_of(region, leaf)].degree = 0;
            region->tree_order[--unplaced] = leaf;
            assert(edge);
            leaf = other_end(edge, leaf);
            nodes[node_of(region, leaf)].degree--;
            nodes[node_of(region, leaf)].edges ^= (uintptr_t)edge;
        }
    }
    for (size_t i = 0; i < region->block_count; i++) {
        if (!region->blocks[i].towards_root)
            region->tree_order[--unplaced] = &region->blocks[i];
    }
}

/* What taking the edge must take off the budget, given what its two ends owe. */
static struct cost settlement(const struct edge *edge)
{
    struct cost due = { 0 };
    if (edge->from)
        due = cost_add(edge->from->owed, block_exit_cost(&edge->from->block->code, edge->way));
    return edge->to ? cost_subtract(due, edge->to->owed) : due;
}

void flow_plan(struct region *region)
{
    choose_tree(region);
    order_tree(region);

    /* Each block in turn owes whatever makes the settlement on its edge towards the root nothing. */
    for (size_t i = 0; i < region->block_count; i++) {
        struct region_block *block = region->tree_order[i];
        const struct edge *edge = block->towards_root;
        if (edge)
            block->owed = edge->to == block ? settlement(edge) : cost_subtract(block->owed, settlement(edge));
    }
}

void flow_emit_edge(struct code_memory *code, tally_list *tallies, struct region *region, struct edge *edge)
{
    if (edge->is_in_tree)
        return;

    struct cost due = settlement(edge);
    if (!edge->counter) {
        edge->counter = code_data(code, sizeof *edge->counter);
        *ARRAY_PUSH(tallies) = (struct tally){ edge->counter, region, (int32_t)due.instructions, edge->is_stray };
    }
    x86_op(&code->as, X86_INC, 8, X86_NONE, x86_at(edge->counter));
    if (due.cycles || due.instructions)
        x86_vex(&code->as, X86_VPSUBQ, REGISTER_BUDGET, REGISTER_BUDGET,
                code_constant(code, due.cycles, due.instructions));
}

void flow_add_tallies(const tally_list *tallies)
{
    ARRAY_FOR_EACH (tally, tallies) {
        tally->region->instructions += (int64_t)*tally->counter * tally->instructions;
        tally->region->strays += tally->is_stray ? *tally->counter : 0;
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

void flow_harvest(struct region *region)
{
    for (struct edge *edge = region->edges; edge; edge = edge->next) {
        if (edge->counter && *edge->counter != edge->harvested) {
            add_count(edge, *edge->counter - edge->harvested);
            edge->harvested = *edge->counter;
        }
    }
    for (size_t i = region->block_count; i-- > 0;) {
        const struct region_block *block = region->tree_order[i];
        const struct edge *edge = block->towards_root;
        if (edge && block->balance)
            add_count(edge, edge->from == block ? block->balance : -block->balance);
    }
}

void flow_harvest_for_review(struct region *region)
{
    if (!region->is_harvested)
        flow_harvest(region);
    region->is_harvested = true;
}
