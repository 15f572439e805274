/*
 * Which functions can lead to which, by the arcs that a run took. If there is no path from A to B, then B never ran
 * while A was on the stack. A path does not prove that it did.
 */
#pragma once

#include "profile/model/profile.h"

/*
 * A *label* is a number of the caller's choice, below REACH_SEVERAL. Give one to each function of interest, and
 * reach_spread then shows which of those reaches each other function.
 */
#define REACH_NONE UINT32_MAX          /* No labelled function reaches this one. */
#define REACH_SEVERAL (UINT32_MAX - 1) /* Functions with different labels reach this one. */

enum reach_direction {
    REACH_CALLEES,
    REACH_CALLERS,
};

/* The call graph as adjacency lists, in one direction. */
struct reach {
    size_t function_count;
    uint32_t *starts;     /* For each function, and one more: the index at which its `neighbours` begin. */
    uint32_t *neighbours; /* For each arc, the function at its far end. */
};

void reach_init(struct reach *reach, const struct profile *profile, enum reach_direction direction);
void reach_free(struct reach *reach);

/* A label for each function, all REACH_NONE. Release them with free. */
uint32_t *reach_new_labels(const struct reach *reach);

/*
 * Passes each function's label on to all the functions that it reaches. A function that gets two different labels has
 * REACH_SEVERAL. `barriers` is null, or flags the functions that take no label from others.
 */
void reach_spread(const struct reach *reach, uint32_t *labels, const bool *barriers);

/* For each function, whether it is one of those flagged in `starts`, or is reached from one. Release it with free. */
bool *reach_from(const struct profile *profile, const bool *starts, enum reach_direction direction);
