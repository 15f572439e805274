/* Questions about a block's costs and exits. */
#include "cpu/lift/block.h"

struct cost block_prefix_cost(const struct block *block, unsigned insn)
{
    struct cost cost = { 0 };
    for (unsigned i = 0; i < insn; i++)
        cost = cost_add(cost, block_insn_cost(&block->insns[i]));
    return cost;
}

void block_sum_causes(struct block *block)
{
    unsigned sums[CAUSE_COUNT] = { 0 };

    for (struct block_insn *insn = block->insns; insn < block->insns + block->insn_count; insn++) {
        unsigned stall = block_insn_stall(insn);
        if (sums[insn->cause] + stall > UINT16_MAX)
            insn->cause = CAUSE_ISSUE;
        sums[insn->cause] += stall;
    }
    block->dependency_cycles = sums[CAUSE_DEPENDENCY];
    block->mul_div_cycles = sums[CAUSE_MULTIPLY_DIVIDE];
}

unsigned block_lines(const struct block *block, uint64_t address_mask, unsigned line_size,
                     struct block_line lines[BLOCK_MAX_LINES])
{
    unsigned count = 0;

    for (unsigned i = 0; i < block->insn_count; i++) {
        uint64_t start = block->insns[i].location & address_mask, end = start + MAX(block->insns[i].size, 1);
        for (uint64_t address = align_down(start, line_size); address < end; address += line_size) {
            if (count == 0 || lines[count - 1].address != address)
                lines[count++] = (struct block_line){ address, i };
        }
    }
    return count;
}

uint64_t block_lowest_address(const struct block *block, uint64_t address_mask)
{
    const struct block_exit *end = &block->exits[BLOCK_END];
    uint64_t start = block->location & address_mask, target = end->target & address_mask;
    bool is_plain_jump = end->is_branch && end->computed_target == IR_NONE && end->flags == 0;

    return is_plain_jump && target < start && start - target <= BLOCK_MAX_LOOK_BACK ? target : start;
}

bool block_exit_may_preempt(const struct block *block, enum block_way way)
{
    const struct block_exit *exit = &block->exits[way];

    if (exit->computed_target != IR_NONE)
        return exit->flags != BRANCH_RETURNS;
    return exit->is_branch && exit->target <= block_last_insn(block)->location;
}

struct insn_mix block_mix(const struct block *block, unsigned first_insn)
{
    struct insn_mix mix = { .branches = first_insn < block->insn_count && block->exits[BLOCK_END].is_branch };

    for (unsigned i = first_insn; i < block->insn_count; i++) {
        mix.loads += block->insns[i].loads;
        mix.stores += block->insns[i].stores;
    }
    return mix;
}
