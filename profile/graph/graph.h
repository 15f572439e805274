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
    char *name;     /* `own_name`, followed by the names of the functions that share its code. */
    char *label;    /* `name`, with its object or address where that is needed to tell it from all others. */
    uint64_t calls;
    bool has_run; /* False if narrowing has left nothing of the function. */
};

/* All the arcs from one function to another. */
struct graph_edge {
    uint32_t caller, callee;
    uint64_t calls;
    uint64_t tail_calls;      /* How many of the calls were tail calls. */
    uint64_t recursive_calls; /* How many of the calls found the callee on the stack already. */
    uint64_t slides;          /* Arrivals that were no calls. */
    enum precision precision;
    bool has_folded_calls; /* The ledger has some of the calls, so a stack with this edge may lack some. */
};

struct graph {
    const struct profile *profile;

    /* For each of the profile's functions. */
    struct graph_function *functions;
    struct cost_table self, inclusive;

    ARRAY(struct graph_edge) edges;   /* By caller and callee. */
    struct cost_table edge_inclusive; /* For each edge. */

    /* For each of the profile's arcs. */
    uint32_t *arc_edges;   /* The edge that it is part of; PROFILE_NONE for a root. */
    uint64_t *arc_entries; /* How often it was taken. */
    struct cost_table arc_inclusive;

    struct cost_table total;     /* One row: the cost of the whole run. */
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
