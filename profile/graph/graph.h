/*
 * A profile summed by function, and by pair of caller and callee.
 *
 * A function's inclusive cost is all that was spent while it was on the stack, counted once however deep it recursed.
 * That cost belongs to the edge by which its outermost call came, so a function's incoming edges add up to it.
 */
#pragma once

#include "profile/model/profile.h"

struct graph_function {
    char *own_name; /* Demangled, and safe to show. */
    char *name;     /* With those of the functions that share its code. */
    char *label;    /* The name, and whatever it takes to tell the function from all others. */
    uint64_t calls;
    bool has_run; /* It may not have, in a profile that was narrowed. */
};

struct graph_edge {
    uint32_t caller, callee;
    uint64_t calls;
    uint64_t tail_calls;      /* Of the calls. */
    uint64_t recursive_calls; /* Of the calls, those that found the callee on the stack already. */
    uint64_t slides;          /* Arrivals that were no calls. */
    enum precision precision;
    bool has_folded_calls; /* So the stacks that have it may lack some. */
};

struct graph {
    const struct profile *profile;
    struct graph_function *functions; /* These and the next two have the rows of the profile's functions. */
    struct cost_table self, inclusive;
    ARRAY(struct graph_edge) edges; /* By caller and callee. */
    struct cost_table edge_inclusive;
    uint32_t *arc_edges; /* This and the next two have the rows of the profile's arcs. A root has no edge. */
    uint64_t *arc_entries;
    struct cost_table arc_inclusive;
    struct cost_table total;     /* One row. */
    struct cost_table folded;    /* One row: what was spent in stacks that were folded. */
    struct cost_table truncated; /* One row: what was spent in contexts whose callers are not known. */
};

/* The profile must outlive the graph. */
void graph_init(struct graph *graph, const struct profile *profile);
void graph_free(struct graph *graph);

/* For each function, whether another has its name. Release the result with free. */
bool *graph_find_namesakes(const struct graph *graph);

/* The table's row numbers, with the costliest first and equals in their own order. Release them with free. */
uint32_t *rank_by_event(const struct cost_table *table, size_t rows, size_t event);
