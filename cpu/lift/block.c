/* Questions about a block's costs and exits. */
#include "cpu/lift/block.h"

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
    return exit->is_branch && exit->target <= block_last_insn(block)->location;
}
