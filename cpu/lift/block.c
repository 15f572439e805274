/* Makes blocks, and answers questions about their costs and counts. */
#include "cpu/lift/block.h"

#include <string.h>

struct block *block_create(struct block_store *store, const struct block_insn *insns, unsigned insn_count)
{
    struct block *block = ARENA_NEW(&store->hot, struct block, 1);

    block->insn_count = insn_count;
    block->insns = arena_copy(&store->cold, insns, insn_count * sizeof *insns);
    return block;
}

void block_store_free(struct block_store *store)
{
    arena_free(&store->hot);
    arena_free(&store->cold);
    *store = (struct block_store){ 0 };
}

void block_keep_steps(struct block_store *store, struct block *block, const struct step *steps, size_t size)
{
    size_t units = align_up(size, ARENA_ALIGNMENT) / ARENA_ALIGNMENT;

    block->steps_class = units < STEPS_CLASS_COUNT ? units : 0;

    void **reused = store->free_steps[block->steps_class];
    if (reused)
        store->free_steps[block->steps_class] = *reused;
    block->steps = memcpy(reused ? reused : arena_take(&store->hot, size), steps, size);
}

void block_drop_steps(struct block_store *store, struct block *block)
{
    if (!block->steps || block->steps_class == 0)
        return;
    *(void **)block->steps = store->free_steps[block->steps_class];
    store->free_steps[block->steps_class] = block->steps;
    block->steps = NULL;
}

struct cost block_prefix_cost(const struct block *block, unsigned insn)
{
    struct cost cost = { .instructions = insn };
    for (unsigned i = 0; i < insn; i++)
        cost.cycles += block->insns[i].cycles;
    return cost;
}

bool block_exit_may_preempt(const struct block *block, enum block_way way)
{
    const struct block_exit *exit = &block->exits[way];

    if (exit->computed_target != IR_NONE)
        return exit->flags != BRANCH_RETURNS;
    return exit->is_branch && exit->target <= block->insns[block->insn_count - 1].location;
}

void block_count_stop(struct block_store *store, struct block *block, unsigned insn)
{
    if (!block->stops)
        block->stops = ARENA_NEW(&store->cold, uint64_t, block->insn_count);
    block->stops[insn]++;
}

void block_clear_counts(struct block *block)
{
    block->exits[BLOCK_END].count = block->exits[BLOCK_SKIPPED].count = 0;
    block->added_cycles = 0;
    if (block->stops)
        memset(block->stops, 0, block->insn_count * sizeof *block->stops);
}

struct cost block_insn_total(const struct block *block, unsigned insn)
{
    struct cost total = { .cycles = insn == 0 ? block->added_cycles : 0 };

    for (unsigned later = insn + 1; block->stops && later < block->insn_count; later++)
        total.instructions += block->stops[later];
    for (unsigned way = 0; way < BLOCK_WAY_COUNT; way++) {
        total.instructions += block->exits[way].count;
        if (insn + 1 == block->insn_count)
            total.cycles += block->exits[way].count * block->exits[way].extra_cycles;
    }
    total.cycles += total.instructions * block->insns[insn].cycles;
    return total;
}
