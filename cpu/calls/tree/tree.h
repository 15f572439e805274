/*
 * The calling-context tree: one node for each arc taken from each context of each thread, with what was spent there.
 * Its size is bounded; fold.h says what happens when it is full.
 *
 * The current node's function is always the one that holds the PC, so costs by node and by PC agree for each function.
 * Recursion is collapsed: when the callee is already on the path, and no function has joined the path since, the new
 * node is a leaf whose own calls hang from that ancestor. No function is ever lost from a path, so a function's
 * inclusive cost is exactly the sum over the nodes that have it on theirs.
 *
 * A stub is a leaf. What it leads to hangs beside it, by an arc from the site that entered the stub.
 *
 * Children are found in one array of buckets, by row displacement. Each context has its own start in the array, and
 * each arc has an offset from there:
 *
 *     child = node->row[call_arc_bucket(arc)], if child->tag == arc->id, or else further along `next`
 *
 * Rows overlap, so a bucket may hold the children of several contexts. But one arc reaches it from only one context, so
 * the tag is all that there is to compare. The offsets of a function's arcs are small, so the children of a context,
 * and of those made just after it, share a few cache lines.
 */
#pragma once

#include "cpu/calls/tree/ledger.h"
#include "cpu/calls/tree/node_events.h"
#include "cpu/calls/tree/path.h"
#include "cpu/calls/tree/pool.h"
#include "cpu/guest/state/cpu.h"

#define NODE_NONE UINT32_MAX /* In place of an id. */

enum {
    CALL_TREE_DEFAULT_NODES = 1 << 17,
    NODES_PER_CHUNK = 1024,
    MAX_ROW_LENGTH = 256,
};

/* Whether what is spent in a node is counted. A node has its parent's mode, unless it ends COUNTING_PENDING. */
enum count_mode {
    COUNTING_ON,
    COUNTING_PENDING, /* Not until a function of --only is entered. */
    COUNTING_OFF,
    COUNT_MODES,
};

/* The functions of --only. */
struct function_selection {
    bool (*includes)(void *context, uint32_t function); /* Null if there is no selection. */
    void *context;

    /*
     * A *container* is a function outside the selection that has a selected one inlined. Its own instructions are
     * counted, but of its calls only those that the inlined code makes. `enters_container` hears of each new node, and
     * says whether its function is a container. Both functions may be null.
     */
    bool (*enters_container)(void *context, uint32_t function, bool is_counting);
    bool (*includes_instruction)(void *context, uint32_t container, uint64_t address);
};

/* What calls and returns touch, in one cache line. Folding moves nodes and changes their ids. */
struct call_node {
    alignas(64) struct packed_cost self; /* By the static schedule, since the last call_tree_widen. */
    uint64_t entries;
    struct call_node **row; /* The start of the buckets in which the children of `context` are found. */
    struct call_node *next; /* The next node in its bucket. */
    struct call_arc *arc;
    uint32_t tag; /* The id of the arc that it is found by. After a stub that is the arc out of the stub, not `arc`. */
    uint32_t id;
    /* The id of the parent of what is called from here: this node, or an ancestor if recursion is collapsed. */
    uint32_t context;
    uint8_t count_mode, root_mode; /* enum count_mode */
    uint8_t bucket;                /* The call_arc_bucket of the arc that it is found by. */
    bool is_container : 1;         /* It is counted only for the sake of code that is inlined in it. */
    uint8_t nesting : 2;           /* enum nesting */
    bool has_pooled : 1;           /* The pool has been given calls from below it. */
    bool has_kernel_cost : 1;
};

/* The rest of a node. Both links are to lower ids, and are NODE_NONE in a root. */
struct node_links {
    uint32_t parent;
    uint32_t source; /* The node in whose row it is found: its parent, or the stub that led to it. */
    uint32_t depth;
    uint32_t root; /* The index of its root among the tree's `roots`. */
    uint32_t arc;  /* The id of its arc. */
};

struct call_root {
    uint32_t node, thread;
    const struct call_arc *shared_arc; /* Its arc as thread 0 would have it. */
};

/* Few nodes enter the kernel, so what they spend there is kept apart. */
struct kernel_nodes {
    ARRAY(struct kernel_cost) costs;
    struct map by_id; /* By a node's id: the index in `costs` plus 1. */
};

/* What folding keeps for each node that it has spared. Those have the lowest ids. */
struct survivors {
    size_t count;
    uint64_t *debts;  /* By id. scores.h explains debts. */
    uint64_t *folded; /* A vector for each: the inclusive cost of the children that it has lost. */
};

/* What a node has spent by the static schedule, up to the last call_tree_widen. */
struct wide_cost {
    uint64_t cycles, instructions, dependency_cycles, mul_div_cycles;
};

struct call_tree_options {
    size_t max_nodes; /* 0 for the default. Open calls and roots may take the tree past it. */
    enum timing_level timing;
    unsigned page_fault_cycles;
    struct function_selection selection;
    struct function_families families;
};

struct call_tree {
    struct call_tree_options options;
    unsigned width; /* How many numbers a cost vector has (tally.h). */
    struct call_arcs arcs;

    size_t count, capacity; /* Of nodes. */
    size_t limit;           /* The count at which it is full. */
    ARRAY(struct call_node *) chunks;
    struct node_links *links;  /* By id. */
    struct wide_cost *widened; /* By id; null until the first call_tree_widen. */
    /* Null under fast timing. Those of standard timing leave out the static schedule. */
    struct node_events *events;
    struct kernel_nodes kernel;
    struct call_node **buckets; /* The one array that all rows lie in. */
    struct arena node_store, bucket_store;
    struct call_path path;

    ARRAY(struct call_root) roots;
    struct map roots_by_arc; /* By count mode and arc: the index in `roots` plus 1. */
    struct map root_counts;  /* By shared arc: how many roots have it. */

    struct survivors survivors;
    struct ledger ledger;
    struct pool pool;
};

void call_tree_init(struct call_tree *tree, struct call_tree_options options);
void call_tree_free(struct call_tree *tree);
void call_tree_clear_counts(struct call_tree *tree);

/* The tree's own copy of the arc. Equal arcs share one. */
struct call_arc *call_tree_add_arc(struct call_tree *tree, struct call_arc arc);
/* The root that an arc of the kind ARC_ROOT leads to. There is one for each mode that counting has started in. */
struct call_node *call_tree_root(struct call_tree *tree, struct call_arc wanted, enum count_mode mode);

/* The node that an arc leads to, or null if there is none yet. The caller counts the entry. */
struct call_node *call_tree_find(const struct call_node *from, const struct call_arc *arc);
/* Makes the node that call_tree_find did not find, even in a full tree. */
struct call_node *call_tree_add(struct call_tree *tree, const struct call_node *from, struct call_arc *arc);
/* Finds the node, or else makes it. */
struct call_node *call_tree_child(struct call_tree *tree, const struct call_node *from, struct call_arc *arc);

/* The node with the same path below another root. `copies` remembers those found so far, by id. */
struct call_node *call_tree_transplant(struct call_tree *tree, struct call_node *node, uint32_t thread,
                                       enum count_mode root_mode, struct map *copies);

enum {
    CALL_TREE_MOST_UNWIDENED = INT32_MAX, /* The most cycles, or instructions, that the nodes' `self` may add up to. */
};

/* Empties each node's `self` into its wide cost. */
void call_tree_widen(struct call_tree *tree);

void call_tree_charge_kernel(struct call_tree *tree, struct call_node *node, const struct kernel_cost *cost);
void kernel_nodes_free(struct kernel_nodes *nodes);

static inline struct kernel_cost *kernel_nodes_at(const struct kernel_nodes *nodes, uint32_t id)
{
    return &nodes->costs.items[map_get(&nodes->by_id, id) - 1];
}

/* Fills the buckets afresh, once nodes have moved. */
void call_tree_rehash(struct call_tree *tree);

static inline bool call_tree_is_full(const struct call_tree *tree)
{
    return tree->count >= tree->limit;
}

static inline struct call_node *call_tree_node(const struct call_tree *tree, uint32_t id)
{
    return &tree->chunks.items[id / NODES_PER_CHUNK][id % NODES_PER_CHUNK];
}

static inline uint32_t call_tree_thread(const struct call_tree *tree, uint32_t id)
{
    return tree->roots.items[tree->links[id].root].thread;
}

static inline uint8_t call_arc_bucket(const struct call_arc *arc)
{
    return arc->ordinal % MAX_ROW_LENGTH;
}

static inline struct wide_cost call_tree_scheduled(const struct call_tree *tree, const struct call_node *node)
{
    struct wide_cost sum = tree->widened ? tree->widened[node->id] : (struct wide_cost){ 0 };
    struct cost recent = cost_unpack(node->self);

    return (struct wide_cost){ sum.cycles + recent.cycles, sum.instructions + recent.instructions,
                               sum.dependency_cycles + recent.dependency_cycles,
                               sum.mul_div_cycles + recent.mul_div_cycles };
}

/* Sets a cost vector to what was counted in the node itself, and gives its counted entries. */
static inline uint64_t call_tree_counted(const struct call_tree *tree, const struct call_node *node, uint64_t *self)
{
    if (node->count_mode != COUNTING_ON) {
        memset(self, 0, tree->width * sizeof *self);
        return 0;
    }

    struct wide_cost scheduled = call_tree_scheduled(tree, node);
    struct kernel_cost kernel = { 0 };
    if (node->has_kernel_cost)
        kernel = *kernel_nodes_at(&tree->kernel, node->id);
    self[VECTOR_CYCLES] = scheduled.cycles;
    self[VECTOR_INSTRUCTIONS] = scheduled.instructions;
    if (tree->events) {
        struct timing_events events = node_events_of(tree->events, node->id);
        if (tree->options.timing == LEVEL_STANDARD)
            timing_events_add_schedule(&events, scheduled.cycles, scheduled.dependency_cycles,
                                       scheduled.mul_div_cycles);
        self[VECTOR_CYCLES] = timing_events_cycles(&events);
        memcpy(self + VECTOR_EVENTS, events.counts, sizeof events);
        kernel.counts[KERNEL_CYCLES] += events.counts[COUNT_PAGE_FAULTS] * tree->options.page_fault_cycles;
    }
    self[VECTOR_CYCLES] += kernel.counts[KERNEL_CYCLES];
    memcpy(self + VECTOR_KERNEL, kernel.counts, sizeof kernel);
    return node->entries;
}

/*
 * Whether an arc belongs in the profile. A slide in which nothing ran does not. For example, each signal slides to its
 * restorer, which never runs if the handler does not return.
 */
static inline bool call_arc_was_taken(const struct call_arc *arc, uint64_t entries, const uint64_t *costs)
{
    return !cost_vector_is_zero(costs) || (entries > 0 && arc->kind != ARC_SLIDE);
}
