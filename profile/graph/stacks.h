/*
 * The calling contexts merged by function, so that calls from several sites, and several threads, are one node. It is
 * what a call tree, folded stacks and a flame graph show.
 */
#pragma once

#include "profile/graph/graph.h"

/* In place of an event: a node's children are ordered by name. */
#define STACKS_BY_NAME SIZE_MAX

struct stack_node {
    uint32_t parent;
    uint32_t function; /* PROFILE_NONE for the root, for [folded] and for [truncated]. */
    uint32_t depth;
    uint32_t end; /* The first row after all that lie below it. */
    uint64_t calls;
    bool has_children;
    bool is_inexact; /* Some of its calls may be in a [folded] of one of its ancestors, or otherwise lost. */
};

struct stacks {
    const struct graph *graph;
    ARRAY(struct stack_node) nodes; /* Depth first. Row 0 is the root, which stands for the whole run. */
    struct cost_table self, inclusive;
};

/* `order` is STACKS_BY_NAME, or the event whose inclusive cost puts the costliest of a node's children first. */
void stacks_init(struct stacks *stacks, const struct graph *graph, size_t order);
void stacks_free(struct stacks *stacks);

/* The `name` and the `label` of a node's function in the graph, or what stands in for a node that has no function. */
const char *stacks_name(const struct stacks *stacks, uint32_t row);
const char *stacks_label(const struct stacks *stacks, uint32_t row);
