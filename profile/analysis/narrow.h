/*
 * Cuts a profile down to some of its calling contexts, such as one thread's, so that any report can be made of those.
 *
 * Costs by instruction are kept for the whole run, not for each context, and are never shared out: a function that also
 * ran elsewhere is left with a single row in `pcs`, of size 0, at its start.
 *
 * Folded calls are not shared out either. Those that may or may not belong are left out, their functions and arcs are
 * marked as inexact, and a new last function named [folded] has the cost that is then unaccounted for.
 *
 * Misses by data are kept only for the whole run, so they are dropped.
 */
#pragma once

#include "profile/model/profile.h"

/* What to keep. Each member is null to keep everything, or has a flag for each row of its table. */
struct narrowing {
    const bool *threads;
    const bool *functions; /* What was spent with none of these on the stack is dropped. */
};

/* The callers of what is left stay too, with no cost. Functions and threads keep their rows. */
void profile_narrow(struct profile *profile, struct narrowing narrowing);
