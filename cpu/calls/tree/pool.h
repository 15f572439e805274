/*
 * The stacks that folding has taken from threads, added up by path over all threads. One that is light in each of a
 * thousand threads may be heavy in the run, and here it takes the room of one.
 *
 * The pool only says how some folded costs divide among stacks; the ledger has them too. So any subtree of it can be
 * dropped, and no figure of a function or an arc changes.
 */
#pragma once

#include "cpu/calls/tree/tally.h"

#define POOL_NO_PARENT UINT32_MAX

struct pool {
    /*
     * A key's owner is the parent's row, which is earlier. A row has only the calls that threads lost at that very
     * path, so it may have none while its children do.
     */
    struct tally_table stacks;
    ARRAY(uint64_t) debts; /* By row, for the rows that have survived a cut. scores.h explains debts. */
};

void pool_clear(struct pool *pool);

/* Drops the lightest rows if there are more than `most_rows`. */
void pool_bound(struct pool *pool, size_t most_rows);
