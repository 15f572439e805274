/*
 * One path of the call tree, from a root, with the depth at which each function last occurs on it. The tree uses it to
 * find out whether a new node's function is already among the node's ancestors. Successive new nodes lie close
 * together, so the path moves a step or two between them, where a search of the ancestors would take dozens.
 */
#pragma once

#include "cpu/calls/tree/arcs.h"

struct path_step {
    uint32_t node;
    uint32_t callee_index, family_index;
    uint32_t outer;              /* The callee's `innermost` before this step was added. */
    uint32_t distinct_functions; /* How many different functions lie between the root and this step. */
};

struct path_callee {
    uint32_t innermost;    /* One more than the depth of the function's last step, or 0. */
    uint32_t family_steps; /* In the item at a family's index: how many steps are in the family's members. */
};

/* A zeroed one is empty. */
struct call_path {
    ARRAY(struct path_step) steps;     /* By depth. */
    ARRAY(struct path_callee) callees; /* By an arc's `callee_index` or `family_index`. */
};

static inline void call_path_free(struct call_path *path)
{
    ARRAY_FREE(&path->steps);
    ARRAY_FREE(&path->callees);
}

/*
 * Makes room for an arc's callee, and so for its family, whose index is never the higher of the two. Call it for every
 * arc before the path meets that arc.
 */
static inline void call_path_admit(struct call_path *path, const struct call_arc *arc)
{
    while (path->callees.count <= arc->callee_index)
        (void)ARRAY_PUSH(&path->callees);
}

static inline void call_path_shorten(struct call_path *path, size_t count)
{
    while (path->steps.count > count) {
        const struct path_step *step = &path->steps.items[--path->steps.count];
        path->callees.items[step->callee_index].innermost = step->outer;
        path->callees.items[step->family_index].family_steps--;
    }
}

/* The last step that is in the arc's callee, or null. */
static inline const struct path_step *call_path_find(const struct call_path *path, const struct call_arc *arc)
{
    uint32_t innermost = path->callees.items[arc->callee_index].innermost;
    return innermost ? &path->steps.items[innermost - 1] : NULL;
}

static inline enum nesting call_path_nesting(const struct call_path *path, const struct call_arc *arc)
{
    if (call_path_find(path, arc))
        return NESTING_RECURSIVE;
    return path->callees.items[arc->family_index].family_steps > 0 ? NESTING_IN_FAMILY : NESTING_OUTERMOST;
}

static inline uint32_t call_path_distinct_functions(const struct call_path *path)
{
    return path->steps.count > 0 ? path->steps.items[path->steps.count - 1].distinct_functions : 0;
}

/* Adds a step. A stub always counts as a new function, so that recursion is never collapsed across one. */
static inline void call_path_extend(struct call_path *path, uint32_t node, const struct call_arc *arc)
{
    struct path_callee *callee = &path->callees.items[arc->callee_index];
    bool is_new = callee->innermost == 0 || call_arc_may_be_passed_on(arc);
    uint32_t distinct_functions = call_path_distinct_functions(path) + is_new;

    *ARRAY_PUSH(&path->steps) =
        (struct path_step){ node, arc->callee_index, arc->family_index, callee->innermost, distinct_functions };
    callee->innermost = path->steps.count;
    path->callees.items[arc->family_index].family_steps++;
}
