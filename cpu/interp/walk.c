#include "cpu/interp/walk.h"

#include <string.h>

#include "cpu/guest/memory.h"
#include "cpu/ir/evaluate.h"

struct walk {
    struct cpu *cpu;
    struct ir_value *values;
    const struct walk_hooks *hooks;
    const struct ir_op *ops;
};

/* Between the host's byte order and the access's. */
static struct ir_value reorder(const struct ir_op *op, struct ir_value value)
{
    uint8_t *bytes = (uint8_t *)&value;

    for (unsigned low = 0, high = op->access.size - 1; op->access.big_endian && low < high; low++, high--) {
        uint8_t byte = bytes[low];
        bytes[low] = bytes[high];
        bytes[high] = byte;
    }
    return value;
}

static bool reach_device(const struct walk *w, const struct ir_op *op, uint64_t address, struct ir_value *value)
{
    struct device_access access = { address, value->low, op->access.size, op->opcode == IR_STORE };

    w->cpu->event_argument = address;
    if (!w->hooks->access_device || access.size > sizeof access.value)
        return false;
    access.value &= low_mask(8 * access.size);
    bool is_served = w->hooks->access_device(w->hooks->context, &access);
    value->low = access.value & low_mask(8 * access.size);
    return is_served;
}

static bool load(const struct walk *w, const struct ir_op *op, struct ir_value *result)
{
    uint64_t address = w->values[op->a].low;

    if (memory_read(w->cpu->memory, address, result, op->access.size))
        *result = reorder(op, *result);
    else if (!reach_device(w, op, address, result))
        return false;
    if (op->access.is_signed)
        result->low = sign_extend(result->low, 8 * op->access.size);
    return true;
}

static bool store(const struct walk *w, const struct ir_op *op)
{
    uint64_t address = w->values[op->a].low;
    struct ir_value value = w->values[op->b], bytes = reorder(op, value);

    return memory_write(w->cpu->memory, address, &bytes, op->access.size) || reach_device(w, op, address, &value);
}

/* False if the instruction cannot retire. */
static bool perform(const struct walk *w, const struct ir_op *op, struct ir_value *result)
{
    const struct ir_value operands[] = { w->values[op->a], w->values[op->b], w->values[op->c] };

    switch (op->opcode) {
    case IR_CONST:
        result->low = op->constant;
        return true;
    case IR_GET:
        memcpy(result, (uint8_t *)w->cpu + op->slot, ir_type_size(op->type));
        return true;
    case IR_SET:
        memcpy((uint8_t *)w->cpu + op->slot, &operands[0], ir_type_size(op->operand_type));
        return true;
    case IR_LOAD:
        return load(w, op, result);
    case IR_STORE:
        return store(w, op);
    case IR_TRACE:
        w->cpu->trace[op->trace_index] = operands[0].low;
        return true;
    case IR_TRAP:
        w->cpu->event_argument = operands[0].low;
        return false;
    case IR_CALL:
        result->low = op->helper->function(w->cpu, operands[0].low, operands[1].low, operands[2].low);
        return true;
    default:
        if (op->opcode >= IR_ADD)
            *result = ir_evaluate(op, &w->cpu->fp, operands);
        return true;
    }
}

static bool may_perform(const struct walk *w, const struct ir_op *op)
{
    bool is_access = op->opcode == IR_LOAD || op->opcode == IR_STORE;

    return !is_access || !w->hooks->before_access ||
           w->hooks->before_access(w->hooks->context, w->values[op->a].low, op->access.size, op->opcode == IR_STORE);
}

/* Runs the operations of one instruction, from `*ref` on. Returns false if the block ends there. */
static bool walk_insn(const struct walk *w, const struct block *block, unsigned insn, ir_ref *ref,
                      struct block_outcome *outcome)
{
    for (; *ref < block->op_count && w->ops[*ref].insn <= insn; ++*ref) {
        const struct ir_op *op = &w->ops[*ref];
        struct ir_value result = { 0 };

        if (!may_perform(w, op))
            return false;
        if (op->opcode == IR_IF && !w->values[op->a].low) {
            *ref = op->end_if;
        } else if (op->opcode == IR_LEAVE_UNLESS && !w->values[op->a].low) {
            w->cpu->location = block->next_location;
            *outcome = (struct block_outcome){ .way = BLOCK_SKIPPED };
            return false;
        } else if (perform(w, op, &result)) {
            w->values[*ref] =
                (struct ir_value){ result.low & ir_type_mask(op->type), op->type == IR_V128 ? result.high : 0 };
        } else {
            *outcome = block_stopped_by(op);
            return false;
        }
    }
    return true;
}

struct block_outcome walk_block(struct cpu *cpu, struct ir_value *values, const struct block *block, uint64_t max_insns,
                                const struct walk_hooks *hooks)
{
    struct ir_op ops[IR_MAX_OPS];
    const struct walk walk = { cpu, values, hooks, block_ops(block, ops) };
    const struct block_exit *end = &block->exits[BLOCK_END];
    ir_ref ref = 1;

    values[IR_NONE] = (struct ir_value){ 0 };
    for (unsigned insn = 0; insn < block->insn_count; insn++) {
        struct block_outcome outcome = { .stopped = true, .insn = insn, .event = CPU_EVENT_NONE };
        cpu->location = block->insns[insn].location;
        if (insn == max_insns || (hooks->before_insn && !hooks->before_insn(hooks->context, insn)) ||
            !walk_insn(&walk, block, insn, &ref, &outcome))
            return outcome;
    }
    cpu->location = end->computed_target != IR_NONE ? values[end->computed_target].low : end->target;
    return (struct block_outcome){ .way = BLOCK_END };
}
