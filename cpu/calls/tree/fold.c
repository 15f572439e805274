/*
 * Scores the tree's nodes, chooses those that stay, and moves the figures of the rest to the ledger and the pool.
 *
 * Nodes come after their parents, so sums go up the tree in one pass backwards, and choices go down in one forwards.
 */
#include "cpu/calls/tree/fold.h"

#include "cpu/calls/tree/scores.h"
#include "support/base/alloc.h"

/* Shares of the tree's size, as divisors: for the nodes that stay, and for the pool. */
enum {
    SURVIVOR_SHARE = 4,
    POOL_SHARE = 2,
};

enum {
    /*
     * A fold visits every open call, which is slow if stacks are very deep. So after a fold the tree has room for at
     * least one new node for every so many pinned frames, which puts the next fold off in proportion.
     */
    PINS_PER_NEW_NODE = 8,
    LOOKAHEAD = 12, /* How many nodes ahead the ledger is prefetched. */
};

struct fold {
    struct call_tree *tree;
    size_t pin_count;
    uint64_t cut;               /* A node stays if its score is above this. */
    struct survivors survivors; /* By new id. */

    /* By id. */
    uint64_t *scores;
    uint64_t *inclusive;    /* Cost vectors. */
    uint32_t *destinations; /* The new id of the node, or of its nearest ancestor that stays. */
    /* The node's row in the pool plus 1, or 0 if that is not known yet. Null if nothing is pooled. */
    uint32_t *pool_rows;

    uint64_t *least_pooled;    /* By root: the inclusive cycles that a node needs to be pooled. */
    ARRAY(uint32_t) ancestors; /* Scratch. */
};

struct fold *fold_begin(struct call_tree *tree)
{
    struct fold *fold = NEW(struct fold);

    fold->tree = tree;
    fold->scores = alloc_zeroed(tree->count, sizeof *fold->scores);
    fold->inclusive = alloc_zeroed(tree->count, tree->width * sizeof *fold->inclusive);
    fold->destinations = alloc_resize(NULL, tree->count, sizeof *fold->destinations);
    ARRAY_FOR_EACH (root, &tree->roots)
        fold->scores[root->node] = SCORE_PINNED;
    return fold;
}

void fold_pin(struct fold *fold, const struct call_node *node)
{
    fold->scores[node->id] = SCORE_PINNED;
    fold->pin_count++;
}

static uint64_t *inclusive_of(const struct fold *fold, uint32_t id)
{
    return &fold->inclusive[(size_t)id * fold->tree->width];
}

static uint64_t *folded_of(const struct fold *fold, const struct survivors *survivors, uint32_t id)
{
    return &survivors->folded[(size_t)id * fold->tree->width];
}

static uint64_t debt_of(const struct call_tree *tree, uint32_t id)
{
    return id < tree->survivors.count ? tree->survivors.debts[id] : 0;
}

static uint64_t own_score(const struct fold *fold, uint32_t id)
{
    return score_of(inclusive_of(fold, id)[VECTOR_CYCLES], debt_of(fold->tree, id));
}

static bool is_spared(const struct fold *fold, uint32_t id)
{
    return fold->scores[id] > fold->cut;
}

/*
 * Works out inclusive costs and scores. A node's `source` scores at least as much as the node, so whatever stays can
 * still be reached from its root.
 */
static void score_nodes(struct fold *fold)
{
    const struct call_tree *tree = fold->tree;
    uint64_t self[VECTOR_MAX_WIDTH];

    for (uint32_t id = tree->count; id-- > 0;) {
        const struct node_links *links = &tree->links[id];
        uint64_t *inclusive = inclusive_of(fold, id);

        call_tree_counted(tree, call_tree_node(tree, id), self);
        cost_vector_add(inclusive, self, tree->width);
        if (id < tree->survivors.count)
            cost_vector_add(inclusive, folded_of(fold, &tree->survivors, id), tree->width);
        fold->scores[id] = MAX(fold->scores[id], own_score(fold, id));
        if (links->parent != NODE_NONE) {
            cost_vector_add(inclusive_of(fold, links->parent), inclusive, tree->width);
            fold->scores[links->source] = MAX(fold->scores[links->source], fold->scores[id]);
        }
    }
}

/*
 * Gives each thread its score in the ledger, and each root its threshold for the pool. A root's *peers* are the roots
 * of all threads that start in the same way, itself included. A stack is worth pooling if its cycles, times the number
 * of peers, would pass the cut. With no other peer there is nothing to add it to, so it is never pooled.
 */
static void weigh_roots(struct fold *fold)
{
    struct call_tree *tree = fold->tree;
    size_t thread_count = 0;

    ARRAY_FOR_EACH (root, &tree->roots)
        thread_count = MAX(thread_count, root->thread + (size_t)1);
    ledger_prepare(&tree->ledger, tree->arcs.count, thread_count);

    fold->least_pooled = alloc_zeroed(tree->roots.count, sizeof *fold->least_pooled);
    ARRAY_FOR_EACH (root, &tree->roots) {
        uint64_t peers = map_get(&tree->root_counts, root->shared_arc->id);
        fold->least_pooled[root - tree->roots.items] = peers > 1 ? fold->cut / peers + 1 : UINT64_MAX;
        tree->ledger.threads.items[root->thread].score += own_score(fold, root->node);
    }
}

/* The pool's row for the node's path, which is added if need be. */
static uint32_t pool_row_of(struct fold *fold, uint32_t id)
{
    struct call_tree *tree = fold->tree;

    if (!fold->pool_rows)
        fold->pool_rows = alloc_zeroed(tree->count, sizeof *fold->pool_rows);
    for (; id != NODE_NONE && fold->pool_rows[id] == 0; id = tree->links[id].parent)
        *ARRAY_PUSH(&fold->ancestors) = id;

    uint32_t row = id == NODE_NONE ? POOL_NO_PARENT : fold->pool_rows[id] - 1;
    while (fold->ancestors.count > 0) {
        struct call_node *node = call_tree_node(tree, fold->ancestors.items[--fold->ancestors.count]);
        const struct node_links *links = &tree->links[node->id];
        uint32_t arc = links->parent == NODE_NONE ? tree->roots.items[links->root].shared_arc->id : links->arc;
        row = tally_table_find(&tree->pool.stacks, (struct tally_key){ row, arc, node->nesting });
        fold->pool_rows[node->id] = row + 1;
        node->has_pooled = true;
    }
    return row;
}

/*
 * Moves the figures of a node that goes to the ledger, and to the pool if it is heavy enough. A node whose callees are
 * in the pool is pooled however light it is, since its inclusive cost there has to cover theirs.
 */
static void lose_node(struct fold *fold, uint32_t id)
{
    struct call_tree *tree = fold->tree;
    const struct call_node *node = call_tree_node(tree, id);
    const struct node_links *links = &tree->links[id];
    uint64_t self[VECTOR_MAX_WIDTH];
    struct call_figures figures = { call_tree_counted(tree, node, self), self, inclusive_of(fold, id) };

    fold->destinations[id] = fold->destinations[links->parent];
    if (!call_arc_was_taken(node->arc, figures.entries, figures.inclusive))
        return;
    if (is_spared(fold, links->parent))
        cost_vector_add(folded_of(fold, &fold->survivors, fold->destinations[id]), figures.inclusive, tree->width);
    ledger_add(&tree->ledger, (struct tally_key){ call_tree_thread(tree, id), links->arc, node->nesting }, figures);
    if (node->has_pooled || figures.inclusive[VECTOR_CYCLES] >= fold->least_pooled[links->root])
        tally_add(&tree->pool.stacks, pool_row_of(fold, id), figures);
}

/*
 * Gives a node that stays its new id, and adds the cut to its debt (scores.h). The debt never exceeds the node's
 * cycles, so one that stayed only because it was pinned, or for a descendant, then competes as if it were new.
 */
static void spare_node(struct fold *fold, uint32_t id)
{
    const struct call_tree *tree = fold->tree;
    uint32_t new_id = fold->destinations[id] = fold->survivors.count++;

    fold->survivors.debts[new_id] = MIN(debt_of(tree, id) + fold->cut, inclusive_of(fold, id)[VECTOR_CYCLES]);
    if (id < tree->survivors.count)
        cost_vector_add(folded_of(fold, &fold->survivors, new_id), folded_of(fold, &tree->survivors, id), tree->width);
}

/*
 * Successive nodes have unrelated arcs, so ledger_add would miss the host's cache twice for each: on its guess at the
 * row, and on the row. This prefetches the guess 2 * LOOKAHEAD nodes ahead, and the row LOOKAHEAD nodes ahead.
 */
static void prefetch_ledger(const struct call_tree *tree, uint32_t id)
{
    if (id + 2 * LOOKAHEAD >= tree->count)
        return;

    uint32_t row =
        *ledger_guess(&tree->ledger, tree->links[id + LOOKAHEAD].arc, call_tree_node(tree, id + LOOKAHEAD)->nesting);
    __builtin_prefetch(ledger_guess(&tree->ledger, tree->links[id + 2 * LOOKAHEAD].arc, NESTING_OUTERMOST));
    if (row < tree->ledger.calls.count)
        __builtin_prefetch(tally_at(&tree->ledger.calls, row));
}

void fold_choose(struct fold *fold)
{
    struct call_tree *tree = fold->tree;
    size_t spared = 0;

    score_nodes(fold);
    fold->cut = scores_choose_cut(fold->scores, tree->count, tree->options.max_nodes / SURVIVOR_SHARE);
    weigh_roots(fold);

    for (uint32_t id = 0; id < tree->count; id++)
        spared += is_spared(fold, id);
    fold->survivors.debts = alloc_zeroed(spared, sizeof *fold->survivors.debts);
    fold->survivors.folded = alloc_zeroed(spared, tree->width * sizeof *fold->survivors.folded);
    for (uint32_t id = 0; id < tree->count; id++) {
        prefetch_ledger(tree, id);
        if (is_spared(fold, id))
            spare_node(fold, id);
        else
            lose_node(fold, id);
    }
}

bool fold_spares(const struct fold *fold, const struct call_node *node)
{
    return is_spared(fold, node->id);
}

struct call_node *fold_destination(const struct fold *fold, const struct call_node *node)
{
    return call_tree_node(fold->tree, fold->destinations[node->id]);
}

/* Moves a node to its new id. No id grows, so no node is overwritten before it has moved. */
static void move_node(struct fold *fold, uint32_t id, const struct kernel_nodes *old_kernel)
{
    struct call_tree *tree = fold->tree;
    uint32_t new_id = fold->destinations[id];
    struct call_node *node = call_tree_node(tree, new_id);
    struct node_links *links = &tree->links[new_id];

    *node = *call_tree_node(tree, id);
    *links = tree->links[id];
    if (tree->widened)
        tree->widened[new_id] = tree->widened[id];
    if (tree->events)
        tree->events->items[new_id] = tree->events->items[id];
    node->id = new_id;
    if (node->has_kernel_cost) {
        /*
         * The tree's table of kernel costs has been emptied. With the flag clear, charging adds the node to it again.
         */
        node->has_kernel_cost = false;
        call_tree_charge_kernel(tree, node, kernel_nodes_at(old_kernel, id));
    }
    node->context = fold->destinations[node->context];
    if (links->parent == NODE_NONE) {
        tree->roots.items[links->root].node = new_id;
    } else {
        links->parent = fold->destinations[links->parent];
        links->source = fold->destinations[links->source];
    }
}

static void compact(struct fold *fold)
{
    struct call_tree *tree = fold->tree;
    struct kernel_nodes old_kernel = tree->kernel;

    tree->kernel = (struct kernel_nodes){ 0 };
    call_path_shorten(&tree->path, 0);
    if (tree->events)
        node_events_cover(tree->events, tree->count - 1);
    for (uint32_t id = 0; id < tree->count; id++) {
        if (is_spared(fold, id))
            move_node(fold, id, &old_kernel);
    }
    kernel_nodes_free(&old_kernel);
    free(tree->survivors.debts);
    free(tree->survivors.folded);
    tree->survivors = fold->survivors;
    tree->count = tree->survivors.count;
    if (tree->events)
        node_events_clear_from(tree->events, tree->count);
    call_tree_rehash(tree);
}

void fold_end(struct fold *fold)
{
    struct call_tree *tree = fold->tree;
    size_t max_nodes = tree->options.max_nodes;

    compact(fold);
    tree->limit = MAX(max_nodes, tree->count + MAX(tree->count, fold->pin_count / PINS_PER_NEW_NODE));
    free(fold->scores);
    free(fold->inclusive);
    free(fold->destinations);
    free(fold->pool_rows);
    free(fold->least_pooled);
    ARRAY_FREE(&fold->ancestors);
    free(fold);

    pool_bound(&tree->pool, max_nodes / POOL_SHARE);
    ledger_bound(&tree->ledger, MAX(max_nodes, CALL_TREE_DEFAULT_NODES));
}
