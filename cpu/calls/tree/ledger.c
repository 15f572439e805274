/* Keeps the ledger within its bound, by joining the rows of the lightest threads. */
#include "cpu/calls/tree/ledger.h"

#include "support/base/alloc.h"

void ledger_clear(struct ledger *ledger)
{
    tally_table_clear(&ledger->calls);
    ARRAY_FREE(&ledger->latest_rows);
    ARRAY_FREE(&ledger->threads);
}

void ledger_prepare(struct ledger *ledger, size_t arc_count, size_t thread_count)
{
    while (ledger->latest_rows.count < arc_count * NESTING_COUNT)
        (void)ARRAY_PUSH(&ledger->latest_rows);
    while (ledger->threads.count < thread_count)
        (void)ARRAY_PUSH(&ledger->threads);
    ARRAY_FOR_EACH (thread, &ledger->threads)
        thread->score = 0;
}

/* A thread's claim to keep rows of its own. */
struct claim {
    uint32_t thread;
    uint64_t score;
    size_t rows;
};

static int compare_best_first(const void *left, const void *right)
{
    const struct claim *a = left, *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : COMPARE(a->thread, b->thread);
}

static void join_threads(struct ledger *ledger, const bool *is_leaving)
{
    struct tally_table old = ledger->calls;

    map_free(&old.by_key);
    ledger->calls = (struct tally_table){ .width = old.width };
    for (size_t row = 0; row < old.count; row++) {
        struct tally_key key = tally_at(&old, row)->key;
        if (key.owner != LEDGER_NO_THREAD && is_leaving[key.owner]) {
            ledger->threads.items[key.owner].is_joined = true;
            key.owner = LEDGER_NO_THREAD;
        }
        ledger_add(ledger, key, tally_figures(&old, row));
    }
    tally_table_clear(&old);
}

/* The thread with the best score keeps its rows. So do the others, by score, until they fill half of the bound. */
static void keep_best_threads(struct ledger *ledger, struct claim *claims, size_t most_rows)
{
    size_t count = ledger->threads.count, rows = 0;
    bool *is_leaving = alloc_zeroed(count, sizeof *is_leaving);

    qsort(claims, count, sizeof *claims, compare_best_first);
    for (size_t rank = 1; rank < count; rank++) {
        rows += claims[rank].rows;
        is_leaving[claims[rank].thread] = rows > most_rows / 2;
    }
    join_threads(ledger, is_leaving);
    free(is_leaving);
}

void ledger_bound(struct ledger *ledger, size_t most_rows)
{
    if (ledger->calls.count <= most_rows)
        return;

    struct claim *claims = alloc_zeroed(ledger->threads.count, sizeof *claims);
    size_t owned = 0, largest = 0;

    for (size_t row = 0; row < ledger->calls.count; row++) {
        uint32_t thread = tally_at(&ledger->calls, row)->key.owner;
        if (thread != LEDGER_NO_THREAD)
            claims[thread].rows++;
    }
    for (uint32_t thread = 0; thread < ledger->threads.count; thread++) {
        claims[thread].thread = thread;
        claims[thread].score = ledger->threads.items[thread].score;
        owned += claims[thread].rows;
        largest = MAX(largest, claims[thread].rows);
    }
    if (owned - largest > most_rows)
        keep_best_threads(ledger, claims, most_rows);
    free(claims);
}
