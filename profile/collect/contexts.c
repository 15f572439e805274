/*
 * A node of the profile is made from all of the engine's nodes that the same arcs lead to from a root. They may be in
 * any thread, or in the pool of stacks that threads have lost (cpu/calls/tree/pool.h).
 */
#include "profile/collect/contexts.h"

#include "profile/model/events.h"
#include "profile/model/ledger.h"
#include "profile/model/order.h"
#include "support/base/alloc.h"
#include "support/containers/sort.h"

/* One thread's part in a node of the profile: one of the engine's nodes, or what was folded into that. */
struct part {
    uint32_t row;  /* The profile's node, before the nodes are put in order. */
    uint32_t node; /* The id of the engine's node. */
    bool is_folded;
};

struct collector {
    struct profile *profile;
    const struct call_tree *tree;
    const uint32_t *arc_rows;
    bool has_kernel;
    struct map children; /* The profile's nodes so far, for profile_add_to_node. */
    uint32_t *node_rows; /* For each of the engine's nodes, the profile's; PROFILE_NONE if it was not reached. */
    ARRAY(struct part) parts;
};

/* A cost in the order of the profile's events. */
struct costs {
    uint64_t values[VECTOR_MAX_WIDTH];
};

/* Converts one of the tree's cost vectors. Its cycles include the kernel's, which profile_add_kernel_cost adds back. */
static struct costs costs_of(const struct collector *c, const uint64_t *vector)
{
    struct costs costs = { 0 };
    struct timing_events events;
    struct kernel_cost kernel;

    if (c->tree->events)
        memcpy(events.counts, vector + VECTOR_EVENTS, sizeof events);
    memcpy(kernel.counts, vector + VECTOR_KERNEL, sizeof kernel);

    struct cost own = { .cycles = vector[VECTOR_CYCLES] - kernel.counts[KERNEL_CYCLES],
                        .instructions = vector[VECTOR_INSTRUCTIONS] };
    profile_add_costs(costs.values, own, c->tree->events ? &events : NULL, c->has_kernel);
    if (c->has_kernel)
        profile_add_kernel_cost(c->profile, costs.values, &kernel);
    return costs;
}

/* The costs negated modulo 2^64, so that adding the result subtracts them. */
static struct costs negated(struct costs costs)
{
    for (size_t event = 0; event < COUNT(costs.values); event++)
        costs.values[event] = -costs.values[event];
    return costs;
}

/* The cost of the subtrees that were folded into a node, or null if there were none. */
static const uint64_t *folded_into(const struct call_tree *tree, uint32_t id)
{
    const uint64_t *folded = id < tree->survivors.count ? &tree->survivors.folded[(size_t)id * tree->width] : NULL;
    return folded && !cost_vector_is_zero(folded) ? folded : NULL;
}

/*
 * For each of the engine's nodes, whether anything was counted in or below it. A child's id is above its parent's, so
 * one pass from the last id does.
 */
static bool *find_reached_nodes(const struct call_tree *tree)
{
    bool *is_reached = alloc_zeroed(tree->count, sizeof *is_reached);
    uint64_t self[VECTOR_MAX_WIDTH];

    for (uint32_t id = tree->count; id-- > 0;) {
        const struct call_node *node = call_tree_node(tree, id);
        uint64_t entries = call_tree_counted(tree, node, self);
        is_reached[id] |= call_arc_was_taken(node->arc, entries, self) || folded_into(tree, id);
        if (tree->links[id].parent != NODE_NONE)
            is_reached[tree->links[id].parent] |= is_reached[id];
    }
    return is_reached;
}

bool *contexts_find_taken_arcs(const struct call_tree *tree)
{
    bool *is_taken = alloc_zeroed(tree->arcs.count, sizeof *is_taken);
    bool *is_reached = find_reached_nodes(tree);

    for (uint32_t id = 0; id < tree->count; id++)
        is_taken[tree->links[id].arc] |= is_reached[id];
    for (size_t row = 0; row < tree->ledger.calls.count; row++)
        is_taken[tally_at(&tree->ledger.calls, row)->key.arc] = true;
    for (size_t row = 0; row < tree->pool.stacks.count; row++)
        is_taken[tally_at(&tree->pool.stacks, row)->key.arc] = true;
    free(is_reached);
    return is_taken;
}

static uint32_t add_to_child(struct collector *c, struct profile_node child, struct costs costs)
{
    return profile_add_to_node(c->profile, &c->children, child, costs.values);
}

static void add_nodes(struct collector *c)
{
    const struct call_tree *tree = c->tree;
    bool *is_reached = find_reached_nodes(tree);
    uint64_t self[VECTOR_MAX_WIDTH];

    for (uint32_t id = 0; id < tree->count; id++) {
        const struct node_links *links = &tree->links[id];
        c->node_rows[id] = PROFILE_NONE;
        if (!is_reached[id])
            continue;

        struct profile_node node = {
            .parent = links->parent == NODE_NONE ? PROFILE_NONE : c->node_rows[links->parent],
            .arc = c->arc_rows[links->arc],
            .entries = call_tree_counted(tree, call_tree_node(tree, id), self),
        };
        uint32_t row = c->node_rows[id] = add_to_child(c, node, costs_of(c, self));
        *ARRAY_PUSH(&c->parts) = (struct part){ row, id, .is_folded = false };

        const uint64_t *folded = folded_into(tree, id);
        if (folded) {
            row = add_to_child(c, (struct profile_node){ row, .arc = PROFILE_NONE }, costs_of(c, folded));
            *ARRAY_PUSH(&c->parts) = (struct part){ row, id, .is_folded = true };
        }
    }
    free(is_reached);
}

/*
 * For each of the pool's rows, the cost that stays folded below it: its inclusive cost, less its own and its
 * children's.
 */
static uint64_t *find_pool_remainders(const struct tally_table *stacks)
{
    uint64_t *remainders = alloc_zeroed(stacks->count, stacks->width * sizeof *remainders);

    for (size_t row = 0; row < stacks->count; row++) {
        struct call_figures figures = tally_figures(stacks, row);
        size_t parent = tally_at(stacks, row)->key.owner;
        for (unsigned i = 0; i < stacks->width; i++) {
            remainders[row * stacks->width + i] = figures.inclusive[i] - figures.self[i];
            if (parent != POOL_NO_PARENT)
                remainders[parent * stacks->width + i] -= figures.inclusive[i];
        }
    }
    return remainders;
}

/*
 * Makes nodes of the pool's stacks. The engine's ledger has those calls too, so each gets a negative row in the whole
 * run's ledger, which cancels it when fill_ledger normalises the rows.
 */
static void add_pool(struct collector *c)
{
    const struct tally_table *stacks = &c->tree->pool.stacks;
    uint32_t *rows = alloc_zeroed(stacks->count, sizeof *rows);
    uint64_t *remainders = find_pool_remainders(stacks);

    for (size_t i = 0; i < stacks->count; i++) {
        struct tally_key key = tally_at(stacks, i)->key;
        struct call_figures figures = tally_figures(stacks, i);
        struct costs self = costs_of(c, figures.self), inclusive = costs_of(c, figures.inclusive);
        uint32_t parent = key.owner == POOL_NO_PARENT ? PROFILE_NONE : rows[key.owner], arc = c->arc_rows[key.arc];
        const uint64_t *remainder = &remainders[i * stacks->width];

        rows[i] = add_to_child(c, (struct profile_node){ parent, arc, figures.entries }, self);
        if (!cost_vector_is_zero(remainder))
            add_to_child(c, (struct profile_node){ rows[i], .arc = PROFILE_NONE }, costs_of(c, remainder));
        profile_ledger_add(&c->profile->ledger, c->profile->events.count,
                           (struct ledger_row){ PROFILE_NONE, arc, key.nesting, -figures.entries },
                           negated(self).values, negated(inclusive).values);
    }
    free(remainders);
    free(rows);
}

static void fill_ledger(struct collector *c, struct profile_ledger *ledger, bool is_by_thread)
{
    const struct tally_table *calls = &c->tree->ledger.calls;

    for (size_t i = 0; i < calls->count; i++) {
        struct tally_key key = tally_at(calls, i)->key;
        struct call_figures figures = tally_figures(calls, i);
        uint32_t thread = is_by_thread && key.owner != LEDGER_NO_THREAD ? key.owner : PROFILE_NONE;
        profile_ledger_add(ledger, c->profile->events.count,
                           (struct ledger_row){ thread, c->arc_rows[key.arc], key.nesting, figures.entries },
                           costs_of(c, figures.self).values, costs_of(c, figures.inclusive).values);
    }
    profile_ledger_normalise(ledger);
}

/* Whether any thread but the first has counted anything. */
static bool has_later_threads(const struct collector *c)
{
    ARRAY_FOR_EACH (root, &c->tree->roots) {
        if (root->thread != 0 && c->node_rows[root->node] != PROFILE_NONE)
            return true;
    }
    return false;
}

/* `positions` gives the row that each node has moved to in depth-first order. */
static void add_shares(struct collector *c, const uint32_t *positions)
{
    struct profile *profile = c->profile;
    size_t count = c->parts.count;
    uint64_t *keys = alloc_zeroed(count, sizeof *keys), self[VECTOR_MAX_WIDTH];

    for (size_t i = 0; i < count; i++)
        keys[i] = (uint64_t)positions[c->parts.items[i].row] << 32 | call_tree_thread(c->tree, c->parts.items[i].node);

    uint32_t *order = sort_order(keys, count);
    profile->share_costs = cost_table_create(count, profile->events.count);
    for (size_t i = 0; i < count; i++) {
        const struct part *part = &c->parts.items[order[i]];
        uint64_t entries = call_tree_counted(c->tree, call_tree_node(c->tree, part->node), self);
        if (i == 0 || keys[order[i]] != keys[order[i - 1]])
            *ARRAY_PUSH(&profile->shares) =
                (struct profile_share){ positions[part->row], .thread = call_tree_thread(c->tree, part->node) };

        size_t last = profile->shares.count - 1;
        profile->shares.items[last].entries += part->is_folded ? 0 : entries;
        cost_row_add(&profile->share_costs, last,
                     costs_of(c, part->is_folded ? folded_into(c->tree, part->node) : self).values);
    }
    free(order);
    free(keys);
}

static void divide_by_thread(struct collector *c, const uint32_t *positions)
{
    const struct ledger *ledger = &c->tree->ledger;

    add_shares(c, positions);
    fill_ledger(c, &c->profile->thread_ledger, true);
    for (uint32_t thread = 0; thread < ledger->threads.count; thread++) {
        if (ledger->threads.items[thread].is_joined)
            *ARRAY_PUSH(&c->profile->joined_threads) = thread;
    }
}

/*
 * The node that a span of the timeline points to. If the span's stack was folded, that is the [folded] child of the
 * deepest node that is left of the stack.
 */
static uint32_t sampled_row(const struct collector *c, const struct timeline_span *span)
{
    uint32_t row = span->node ? c->node_rows[span->node->id] : PROFILE_NONE;

    if (row == PROFILE_NONE || !span->is_folded)
        return row;

    uint32_t number = map_get(&c->children, profile_child_key(row, PROFILE_NONE));
    return number ? number - 1 : row;
}

/*
 * Copies the timeline. The spans of threads that took turns in one slot would overlap, so each starts no earlier than
 * the previous one ends. Together they still fit in the time that the threads took.
 */
static void add_spans(struct collector *c, const struct timeline *timeline, const uint32_t *positions)
{
    uint64_t end = 0;

    c->profile->timeline.slot_cycles = timeline_slot_cycles(timeline);
    ARRAY_FOR_EACH (span, &timeline->spans) {
        uint32_t row = sampled_row(c, span);
        uint64_t start = MAX(span->start, end);
        *ARRAY_PUSH(&c->profile->timeline.spans) =
            (struct profile_span){ start, span->cycles, span->thread, row == PROFILE_NONE ? row : positions[row] };
        end = start + span->cycles;
    }
}

void profile_add_contexts(struct profile *profile, const struct engine_counts *counts, const uint32_t *arc_rows)
{
    const struct call_tree *tree = counts->tree;
    struct collector c = { .profile = profile,
                           .tree = tree,
                           .arc_rows = arc_rows,
                           .has_kernel = counts->has_kernel,
                           .node_rows = alloc_zeroed(tree->count, sizeof *c.node_rows) };
    /* A surviving node, and a stack of the pool, may each have a [folded] child as well. */
    size_t most_rows = tree->count + tree->survivors.count + 2 * tree->pool.stacks.count;

    profile->node_costs = cost_table_create(most_rows, profile->events.count);
    add_nodes(&c);
    add_pool(&c);

    uint32_t *positions = profile_order_nodes(profile);
    if (counts->timeline)
        add_spans(&c, counts->timeline, positions);
    map_free(&c.children);
    fill_ledger(&c, &profile->ledger, false);
    if (has_later_threads(&c))
        divide_by_thread(&c, positions);

    free(positions);
    ARRAY_FREE(&c.parts);
    free(c.node_rows);
}
