/*
 * The calls that the tree has folded, by thread and arc. With what is still in the tree they add up to the exact calls
 * and costs of every function and arc.
 *
 * Threads that run the same code would each have a row for each arc. So past a bound the lightest threads are *joined*:
 * their rows are added into ones with no thread. The whole run's figures stay exact, and those threads' own do not.
 */
#pragma once

#include "cpu/calls/tree/tally.h"

#define LEDGER_NO_THREAD UINT32_MAX

struct ledger_thread {
    uint64_t score; /* How much the thread deserves rows of its own. The ledger's user sets it. */
    bool is_joined;
};

struct ledger {
    struct tally_table calls;            /* A key's owner is the thread. */
    ARRAY(uint32_t) latest_rows;         /* By arc and nesting: a guess at the row, which saves searching for it. */
    ARRAY(struct ledger_thread) threads; /* By number. */
};

void ledger_clear(struct ledger *ledger);

/* Makes room for so many arcs and threads, and zeroes the threads' scores. Call it before ledger_add. */
void ledger_prepare(struct ledger *ledger, size_t arc_count, size_t thread_count);

/* The row that was used last for an arc and a nesting. It may be another thread's or out of date, so check its key. */
static inline uint32_t *ledger_guess(const struct ledger *ledger, uint32_t arc, enum nesting nesting)
{
    return &ledger->latest_rows.items[arc * NESTING_COUNT + nesting];
}

static inline void ledger_add(struct ledger *ledger, struct tally_key key, struct call_figures figures)
{
    uint32_t *row = ledger_guess(ledger, key.arc, key.nesting);

    if (*row >= ledger->calls.count || memcmp(&tally_at(&ledger->calls, *row)->key, &key, sizeof key) != 0)
        *row = tally_table_find(&ledger->calls, key);
    tally_add(&ledger->calls, *row, figures);
}

/* Joins threads if those other than the one with the most rows have more than `most_rows` between them. */
void ledger_bound(struct ledger *ledger, size_t most_rows);
