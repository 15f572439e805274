/* The arcs of a run's call graph, each kept once, and the functions that they lead to. */
#pragma once

#include "cpu/calls/functions/functions.h"
#include "support/base/arena.h"
#include "support/containers/array.h"
#include "support/containers/map.h"

enum {
    ARCS_PER_CHUNK = 256,
};

enum call_arc_kind {
    ARC_ROOT,
    ARC_CALL,
    ARC_TAIL_CALL,
    ARC_SLIDE, /* Falling through or jumping into another function's code. It is not counted as a call. */
};

/* What a root is the start of. The values are stored in files. */
enum root_kind {
    ROOT_THREAD = 0,
    ROOT_TASK = 1,      /* A stack that a thread switched to: a coroutine, or a task of an RTOS. */
    ROOT_INTERRUPT = 2, /* A handler in firmware. */
};

/* What a call found on the stack already. The values are stored in files. */
enum nesting {
    NESTING_OUTERMOST = 0,
    NESTING_IN_FAMILY = 1, /* The stack did not have the callee, but had another function of its family. */
    NESTING_RECURSIVE = 2, /* The stack had the callee itself. */
    NESTING_COUNT,
};

/* A family is a function and the copies that the compiler made of it, such as f and f.part.0. */
struct function_families {
    uint64_t (*key_of)(void *context, uint32_t function); /* Null if every function stands alone. */
    void *context;
};

/*
 * One way from a place in a caller to a callee. `id`, `ordinal` and the indices depend on the order in which an engine
 * met its arcs, so no result may depend on them.
 */
struct call_arc {
    uint32_t id;
    /* Dense numbers for the callee and its family, both below the count of `callees`. */
    uint32_t callee_index, family_index;
    uint32_t caller, callee; /* Functions. A root has no caller. */
    uint8_t kind;            /* enum call_arc_kind */
    uint8_t root_kind;       /* enum root_kind */
    uint8_t callee_role;     /* enum function_role */
    bool passes_on;          /* It leaves a stub, and is joined to the arc that entered the stub. */
    uint32_t ordinal;        /* Its number among the arcs that leave its caller. */
    uint64_t site;           /* The link-time address of the instruction that branched; for a root, its thread. */
    uint64_t target;         /* The link-time address that it reached. */
    struct call_arc *next_with_key; /* The next arc with the same key in `by_key`. */
    /* A cache for call_arcs_join with this arc as `in`: the ids of the last `out` and of the result, each plus 1. */
    uint32_t last_out, last_joined;
};

/* A zeroed one is empty. */
struct call_arcs {
    size_t count;
    ARRAY(struct call_arc *) chunks; /* Arcs lie in chunks of ARCS_PER_CHUNK, so that they never move. */
    struct arena store;
    struct map by_key; /* By a hash of site and target: the newest such arc. */
    struct function_families families;
    struct map callees;         /* By function: the first arc to it. */
    struct map counts_out;      /* By function: how many arcs leave it. */
    struct map first_of_family; /* By family's key: the first arc to a member. */
};

void call_arcs_free(struct call_arcs *arcs);

/* The table's own copy of the arc. Equal arcs share one. */
struct call_arc *call_arcs_add(struct call_arcs *arcs, struct call_arc arc);

/* The arc from the site that entered a stub to where the stub leads. */
struct call_arc *call_arcs_join(struct call_arcs *arcs, struct call_arc *in, struct call_arc *out);

static inline struct call_arc *call_arcs_at(const struct call_arcs *arcs, uint32_t id)
{
    return &arcs->chunks.items[id / ARCS_PER_CHUNK][id % ARCS_PER_CHUNK];
}

static inline bool call_arc_may_be_passed_on(const struct call_arc *arc)
{
    return arc->callee_role == ROLE_STUB || arc->callee_role == ROLE_BINDER;
}
