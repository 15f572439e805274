/* One pass backwards over a block, which keeps the set of flags that a later operation may read. */
#include "cpu/lift/op_uses.h"

#include <string.h>

void op_uses_count(struct op_uses *uses, const struct op_uses_question *question)
{
    const struct block *block = question->block;
    flag_set live = question->live_out[BLOCK_END];
    unsigned depth = 0; /* Of ifs. A write inside one may not happen, so it leaves its flags live. */

    memset(uses->counts, 0, question->op_count * sizeof uses->counts[0]);
    if (question->op_count == block->op_count)
        uses->counts[block->exits[BLOCK_END].computed_target]++;

    for (ir_ref ref = question->op_count - 1; ref > IR_NONE; ref--) {
        const struct ir_op *op = &question->ops[ref];
        flag_set flags = op->opcode == IR_GET || op->opcode == IR_SET ? op_flags(question->arch, op) : 0;

        if (op->opcode == IR_SET)
            uses->is_dropped[ref] = flags && !(flags & live);
        else if (op->opcode == IR_PREFETCH)
            uses->is_dropped[ref] = question->drops_prefetches;
        else
            uses->is_dropped[ref] = !uses->counts[ref] && !ir_has_effect(op);
        if (uses->is_dropped[ref])
            continue;

        uses->counts[op->a]++;
        uses->counts[op->b]++;
        uses->counts[op->c]++;
        depth += (op->opcode == IR_END_IF) - (op->opcode == IR_IF);
        if (op->opcode == IR_GET)
            live |= flags;
        else if (op->opcode == IR_SET && depth == 0 && !question->insns_see_flags)
            live &= ~flags;
        else if (op->opcode == IR_LEAVE_UNLESS)
            live |= question->live_out[BLOCK_SKIPPED];
        else if (op_reads_all_flags(op) || (op_may_fault(op) && question->faults_see_flags))
            live = ALL_FLAGS;
    }
    /* Absent operands were counted as uses of IR_NONE, which spared the loop a test for each. */
    uses->counts[IR_NONE] = 0;
}
