/* The counts of a block, and what they come to for each of its instructions. */
#include "cpu/blocks/cached_block.h"

#include <string.h>

static size_t rare_counts_size(const struct cached_block *block)
{
    return sizeof(struct rare_counts) + block->code.insn_count * sizeof(uint64_t);
}

struct rare_counts *block_rare_counts(struct cached_block *block, struct arena *arena)
{
    if (!block->counts.rare)
        block->counts.rare = arena_take(arena, rare_counts_size(block));
    return block->counts.rare;
}

void block_clear_counts(struct cached_block *block)
{
    memset(block->counts.exits, 0, sizeof block->counts.exits);
    if (block->counts.rare)
        memset(block->counts.rare, 0, rare_counts_size(block));
}

struct cost block_insn_total(const struct cached_block *block, unsigned insn)
{
    const struct block *code = &block->code;
    const struct rare_counts *rare = block->counts.rare;
    struct cost total = { .cycles = rare && insn == 0 ? rare->added_cycles : 0 };

    /* A run that stopped before a later instruction has retired this one. */
    for (unsigned later = insn + 1; rare && later < code->insn_count; later++)
        total.instructions += rare->stops[later];
    for (unsigned way = 0; way < BLOCK_WAY_COUNT; way++) {
        total.instructions += block->counts.exits[way];
        if (insn + 1 == code->insn_count)
            total.cycles += block->counts.exits[way] * code->exits[way].extra_cycles;
    }
    total.cycles += total.instructions * code->insns[insn].cycles;
    return total;
}
