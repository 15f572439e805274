/*
 * A ledger has the calls whose stacks were *folded*: dropped from a full call tree, as cpu/calls/tree/fold.h shows. It
 * keeps their counts and costs by arc. So the figures of a function or an arc are the tree's plus the ledger's, and are
 * exact, though some stacks are lost.
 *
 * To make one, add rows in any order and then normalise it.
 */
#pragma once

#include "cpu/calls/tree/arcs.h"
#include "profile/model/cost_table.h"

/* The folded calls along one arc. */
struct ledger_row {
    uint32_t thread;      /* The thread that made them, or PROFILE_NONE if the row is not of one thread. */
    uint32_t arc;         /* An index in the profile's `arcs`. */
    enum nesting nesting; /* Whether the callee, or a copy of it, was on the stack already. */
    uint64_t entries;     /* How many calls there were. */
};

struct profile_ledger {
    ARRAY(struct ledger_row) rows;     /* Sorted by thread, arc and nesting. */
    struct cost_table self, inclusive; /* For each row. A recursive call has no inclusive cost. */
};

void profile_ledger_add(struct profile_ledger *ledger, size_t event_count, struct ledger_row row, const uint64_t *self,
                        const uint64_t *inclusive);

/* Adds one of another ledger's rows under a new thread and arc. */
void profile_ledger_copy(struct profile_ledger *ledger, const struct profile_ledger *other, size_t row, uint32_t thread,
                         uint32_t arc);

/* Sorts the rows, adds up those that have the same thread, arc and nesting, and drops those that come to nothing. */
void profile_ledger_normalise(struct profile_ledger *ledger);

void profile_ledger_free(struct profile_ledger *ledger);
