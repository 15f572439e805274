/* Finds and makes the nodes of the calling-context tree. tree.h describes its shape and how children are found. */
#include "cpu/calls/tree/tree.h"

#include <assert.h>

#include "support/base/alloc.h"

enum {
    BUCKETS_PER_NODE = 4, /* How far apart the rows of successive nodes start. Longer rows overlap. */
};

static_assert(sizeof(struct call_node) == 64, "a node fills one cache line");

/*
 * The node that ends every bucket's chain, so that compiled code can compare a tag without testing for null. Nothing
 * writes to it.
 */
static struct call_node end_of_chain = { .tag = NODE_NONE };

void call_tree_init(struct call_tree *tree, struct call_tree_options options)
{
    unsigned width = options.timing != LEVEL_FAST ? VECTOR_MAX_WIDTH : VECTOR_EVENTS;

    if (options.max_nodes == 0)
        options.max_nodes = CALL_TREE_DEFAULT_NODES;
    *tree = (struct call_tree){
        .options = options,
        .width = width,
        .arcs.families = options.families,
        .events = options.timing != LEVEL_FAST ? NEW(struct node_events) : NULL,
        .limit = options.max_nodes,
        .ledger.calls.width = width,
        .pool.stacks.width = width,
    };
}

static void forget_folding(struct call_tree *tree)
{
    free(tree->survivors.debts);
    free(tree->survivors.folded);
    tree->survivors = (struct survivors){ 0 };
    ledger_clear(&tree->ledger);
    pool_clear(&tree->pool);
}

void call_tree_free(struct call_tree *tree)
{
    forget_folding(tree);
    call_arcs_free(&tree->arcs);
    arena_free(&tree->node_store);
    ARRAY_FREE(&tree->chunks);
    free(tree->links);
    free(tree->widened);
    if (tree->events)
        node_events_free(tree->events);
    free(tree->events);
    kernel_nodes_free(&tree->kernel);
    arena_free(&tree->bucket_store);
    call_path_free(&tree->path);
    ARRAY_FREE(&tree->roots);
    map_free(&tree->roots_by_arc);
    map_free(&tree->root_counts);
}

void call_tree_clear_counts(struct call_tree *tree)
{
    forget_folding(tree);
    kernel_nodes_free(&tree->kernel);
    free(tree->widened);
    tree->widened = NULL;
    for (uint32_t id = 0; id < tree->count; id++) {
        struct call_node *node = call_tree_node(tree, id);
        node->self = (struct packed_cost){ 0 };
        node->entries = 0;
        node->has_kernel_cost = false;
    }
    if (tree->events)
        node_events_clear_from(tree->events, 0);
}

struct call_arc *call_tree_add_arc(struct call_tree *tree, struct call_arc arc)
{
    struct call_arc *added = call_arcs_add(&tree->arcs, arc);

    call_path_admit(&tree->path, added);
    return added;
}

void call_tree_widen(struct call_tree *tree)
{
    if (!tree->widened)
        tree->widened = alloc_zeroed(tree->capacity, sizeof *tree->widened);
    for (uint32_t id = 0; id < tree->count; id++) {
        struct call_node *node = call_tree_node(tree, id);
        tree->widened[id] = call_tree_scheduled(tree, node);
        node->self = (struct packed_cost){ 0 };
    }
}

/* ---- The kernel's costs ---- */

void call_tree_charge_kernel(struct call_tree *tree, struct call_node *node, const struct kernel_cost *cost)
{
    if (!node->has_kernel_cost) {
        node->has_kernel_cost = true;
        *ARRAY_PUSH(&tree->kernel.costs) = (struct kernel_cost){ 0 };
        map_put(&tree->kernel.by_id, node->id, tree->kernel.costs.count);
    }
    kernel_cost_add(kernel_nodes_at(&tree->kernel, node->id), cost);
}

void kernel_nodes_free(struct kernel_nodes *nodes)
{
    ARRAY_FREE(&nodes->costs);
    map_free(&nodes->by_id);
    *nodes = (struct kernel_nodes){ 0 };
}

/* ---- The buckets ---- */

static size_t bucket_count(const struct call_tree *tree)
{
    return tree->capacity * BUCKETS_PER_NODE + MAX_ROW_LENGTH;
}

static struct call_node **row_of(const struct call_tree *tree, uint32_t id)
{
    return &tree->buckets[(size_t)id * BUCKETS_PER_NODE];
}

static void put_in_bucket(struct call_tree *tree, struct call_node *node, uint32_t source)
{
    struct call_node **bucket = &row_of(tree, source)[node->bucket];

    node->next = *bucket;
    *bucket = node;
}

/*
 * Older nodes are put in last, and so come first in their buckets. They have survived longest, and are the likeliest to
 * be wanted.
 */
void call_tree_rehash(struct call_tree *tree)
{
    struct call_node **buckets = tree->buckets;

    for (size_t i = 0, count = bucket_count(tree); i < count; i++)
        buckets[i] = &end_of_chain;
    for (uint32_t id = tree->count; id-- > 0;) {
        struct call_node *node = call_tree_node(tree, id);
        node->row = row_of(tree, node->context);
        if (tree->links[id].source != NODE_NONE)
            put_in_bucket(tree, node, tree->links[id].source);
    }
}

/* The node that is found moves to the front of its bucket, where compiled code looks first. */
struct call_node *call_tree_find(const struct call_node *from, const struct call_arc *arc)
{
    struct call_node **bucket = &from->row[call_arc_bucket(arc)], **link = bucket;

    for (; (*link)->tag != arc->id; link = &(*link)->next) {
        if (*link == &end_of_chain)
            return NULL;
    }

    struct call_node *node = *link;
    *link = node->next;
    node->next = *bucket;
    *bucket = node;
    return node;
}

/* ---- New nodes ---- */

/*
 * Makes room for more nodes, four times as many each time. Only a few nodes are ever made past the tree's limit, so the
 * capacity stops an eighth above that.
 */
static void grow(struct call_tree *tree)
{
    size_t enough = MAX(tree->limit, tree->count);

    tree->capacity = MAX(4 * tree->capacity, NODES_PER_CHUNK);
    if (tree->capacity >= enough)
        tree->capacity = enough + enough / 8 + 1;
    tree->links = alloc_resize(tree->links, tree->capacity, sizeof *tree->links);
    if (tree->widened)
        tree->widened = alloc_resize(tree->widened, tree->capacity, sizeof *tree->widened);
    arena_free(&tree->bucket_store);
    tree->buckets = ARENA_NEW(&tree->bucket_store, struct call_node *, bucket_count(tree));
    call_tree_rehash(tree);
}

/* Makes a node, which starts as its own context and in no bucket. */
static inline struct call_node *add_node(struct call_tree *tree, struct call_arc *arc, struct node_links links)
{
    if (tree->count == tree->capacity)
        grow(tree);
    if (tree->count == tree->chunks.count * NODES_PER_CHUNK)
        *ARRAY_PUSH(&tree->chunks) = arena_take_aligned(&tree->node_store, alignof(struct call_node),
                                                        NODES_PER_CHUNK * sizeof(struct call_node));

    uint32_t id = tree->count++;
    struct call_node *node = call_tree_node(tree, id);
    *node = (struct call_node){ .row = row_of(tree, id), .arc = arc, .id = id, .context = id };
    tree->links[id] = links;
    if (tree->widened)
        tree->widened[id] = (struct wide_cost){ 0 };
    return node;
}

/* The count mode that a call from the node starts in. */
static enum count_mode mode_at(const struct call_tree *tree, const struct call_node *caller, const struct call_arc *arc)
{
    const struct function_selection *selection = &tree->options.selection;

    if (caller->is_container && !selection->includes_instruction(selection->context, arc->caller, arc->site))
        return COUNTING_PENDING;
    return caller->count_mode;
}

/*
 * Gives a new node the mode that it inherits, except that a function of --only or a container ends COUNTING_PENDING.
 * `enters_container` is called even where counting is on already, since it also records how each container has run.
 */
static void set_count_mode(const struct call_tree *tree, struct call_node *node, enum count_mode inherited)
{
    const struct function_selection *selection = &tree->options.selection;
    uint32_t function = node->arc->callee;
    bool is_waiting = inherited == COUNTING_PENDING && !selection->includes(selection->context, function);

    if (selection->enters_container && inherited != COUNTING_OFF)
        node->is_container = selection->enters_container(selection->context, function, !is_waiting) && is_waiting;
    node->count_mode = inherited == COUNTING_PENDING && (!is_waiting || node->is_container) ? COUNTING_ON : inherited;
}

struct call_node *call_tree_root(struct call_tree *tree, struct call_arc wanted, enum count_mode mode)
{
    struct call_arc *arc = call_tree_add_arc(tree, wanted);
    uint64_t key = (uint64_t)mode << 32 | arc->id;
    size_t number = map_get(&tree->roots_by_arc, key);

    if (number)
        return call_tree_node(tree, tree->roots.items[number - 1].node);

    struct call_node *root = add_node(
        tree, arc,
        (struct node_links){ .parent = NODE_NONE, .source = NODE_NONE, .root = tree->roots.count, .arc = arc->id });
    root->root_mode = mode;
    set_count_mode(tree, root, mode);

    /* A root's site is its thread, so without that the arc is common to all threads that start in this way. */
    wanted.site = 0;
    const struct call_arc *shared_arc = call_tree_add_arc(tree, wanted);
    *ARRAY_PUSH(&tree->roots) = (struct call_root){ root->id, arc->site, shared_arc };
    map_put(&tree->roots_by_arc, key, tree->roots.count);
    map_put(&tree->root_counts, shared_arc->id, map_get(&tree->root_counts, shared_arc->id) + 1);
    return root;
}

static bool is_on_path(const struct call_tree *tree, uint32_t id)
{
    uint32_t depth = tree->links[id].depth;
    return depth < tree->path.steps.count && tree->path.steps.items[depth].node == id;
}

/*
 * Makes the path end at the node. It climbs until it meets the path, noting each node's id in the step at its depth,
 * and then extends the path by those steps from the top down.
 */
static void move_path(struct call_tree *tree, uint32_t id)
{
    struct call_path *path = &tree->path;
    size_t length = tree->links[id].depth + 1, shared = length;

    while (path->steps.capacity < length)
        path->steps.items = array_double(path->steps.items, &path->steps.capacity, sizeof *path->steps.items);
    for (; id != NODE_NONE && !is_on_path(tree, id); id = tree->links[id].parent)
        path->steps.items[--shared].node = id;
    call_path_shorten(path, shared);
    for (size_t depth = shared; depth < length; depth++) {
        uint32_t node = path->steps.items[depth].node;
        call_path_extend(path, node, call_tree_node(tree, node)->arc);
    }
}

static bool counts_alike(const struct call_node *a, const struct call_node *b)
{
    return a->count_mode == b->count_mode && a->is_container == b->is_container;
}

struct call_node *call_tree_add(struct call_tree *tree, const struct call_node *from, struct call_arc *arc)
{
    uint32_t source = from->context, parent = source, tag = arc->id;
    uint8_t bucket = call_arc_bucket(arc);

    /*
     * What a stub leads to hangs beside the stub, by an arc from the stub's caller. It is still found in the stub's
     * row.
     */
    if (arc->passes_on) {
        struct call_arc *in = call_tree_node(tree, source)->arc;
        if (call_arc_may_be_passed_on(in) && in->kind != ARC_ROOT) {
            parent = tree->links[source].parent;
            arc = call_arcs_join(&tree->arcs, in, arc);
        }
    }
    move_path(tree, parent);

    struct node_links links = {
        .parent = parent,
        .source = source,
        .depth = tree->path.steps.count,
        .root = tree->links[parent].root,
        .arc = arc->id,
    };
    struct call_node *node = add_node(tree, arc, links);
    node->tag = tag;
    node->bucket = bucket;
    node->root_mode = from->root_mode;
    set_count_mode(tree, node, mode_at(tree, call_tree_node(tree, parent), arc));
    node->nesting = call_path_nesting(&tree->path, arc);
    put_in_bucket(tree, node, source);

    /*
     * Collapses recursion, as tree.h describes. A stub's node is never collapsed, since it has to know the arc that it
     * came by.
     */
    const struct path_step *ancestor = call_path_find(&tree->path, arc);
    if (ancestor && ancestor->distinct_functions == call_path_distinct_functions(&tree->path) &&
        !call_arc_may_be_passed_on(arc) && counts_alike(node, call_tree_node(tree, ancestor->node))) {
        node->context = ancestor->node;
        node->row = row_of(tree, ancestor->node);
    }
    return node;
}

struct call_node *call_tree_child(struct call_tree *tree, const struct call_node *from, struct call_arc *arc)
{
    struct call_node *child = call_tree_find(from, arc);
    return child ? child : call_tree_add(tree, from, arc);
}

/* Climbs to the nearest node that has a copy, or else to the root, and then copies the nodes on the way down. */
struct call_node *call_tree_transplant(struct call_tree *tree, struct call_node *node, uint32_t thread,
                                       enum count_mode root_mode, struct map *copies)
{
    ARRAY(uint32_t) missing = { 0 };
    struct call_node *copy = NULL;

    for (uint32_t id = node->id; id != NODE_NONE && !copy; id = tree->links[id].source) {
        copy = map_get_pointer(copies, id);
        if (!copy)
            *ARRAY_PUSH(&missing) = id;
    }
    while (missing.count > 0) {
        const struct call_node *original = call_tree_node(tree, missing.items[--missing.count]);
        if (copy) {
            copy = call_tree_child(tree, copy, call_arcs_at(&tree->arcs, original->tag));
        } else {
            struct call_arc root = *original->arc;
            root.site = thread;
            copy = call_tree_root(tree, root, root_mode);
        }
        map_put_pointer(copies, original->id, copy);
    }
    ARRAY_FREE(&missing);
    return copy;
}
