/* Keeps the pool within its bound, by dropping its lightest subtrees. */
#include "cpu/calls/tree/pool.h"

#include "cpu/calls/tree/scores.h"
#include "support/base/alloc.h"

void pool_clear(struct pool *pool)
{
    tally_table_clear(&pool->stacks);
    ARRAY_FREE(&pool->debts);
}

static uint64_t debt_of(const struct pool *pool, size_t row)
{
    return row < pool->debts.count ? pool->debts.items[row] : 0;
}

/* The score of each row. No parent scores less than its child, so a row that stays keeps its ancestors. */
static uint64_t *score_rows(const struct pool *pool)
{
    uint64_t *scores = alloc_zeroed(pool->stacks.count, sizeof *scores);

    for (size_t row = pool->stacks.count; row-- > 0;) {
        uint32_t parent = tally_at(&pool->stacks, row)->key.owner;
        uint64_t own = score_of(tally_figures(&pool->stacks, row).inclusive[VECTOR_CYCLES], debt_of(pool, row));
        scores[row] = MAX(scores[row], own);
        if (parent != POOL_NO_PARENT)
            scores[parent] = MAX(scores[parent], scores[row]);
    }
    return scores;
}

void pool_bound(struct pool *pool, size_t most_rows)
{
    if (pool->stacks.count <= most_rows)
        return;

    struct pool old = *pool;
    uint64_t *scores = score_rows(&old);
    uint64_t cut = scores_choose_cut(scores, old.stacks.count, most_rows / 2);
    uint32_t *new_rows = alloc_zeroed(old.stacks.count, sizeof *new_rows);

    map_free(&old.stacks.by_key);
    *pool = (struct pool){ .stacks.width = old.stacks.width };
    for (size_t row = 0; row < old.stacks.count; row++) {
        if (scores[row] <= cut)
            continue;

        struct tally_key key = tally_at(&old.stacks, row)->key;
        struct call_figures figures = tally_figures(&old.stacks, row);
        if (key.owner != POOL_NO_PARENT)
            key.owner = new_rows[key.owner];
        new_rows[row] = tally_table_find(&pool->stacks, key);
        tally_add(&pool->stacks, new_rows[row], figures);
        *ARRAY_PUSH(&pool->debts) = MIN(debt_of(&old, row) + cut, figures.inclusive[VECTOR_CYCLES]);
    }
    free(new_rows);
    free(scores);
    pool_clear(&old);
}
