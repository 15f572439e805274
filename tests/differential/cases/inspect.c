#include "tests/differential/cases/inspect.h"

#include "cpu/ir/evaluate.h"
#include "cpu/lift/translator.h"

/* The general register that lives in a slot, or -1. */
static int register_at(const struct target *target, ir_slot slot)
{
    const struct arch *arch = target->arch;
    unsigned count = target->groups[0].count;
    unsigned offset = slot - arch->first_register;

    if (offset % arch->register_stride == 0 && offset / arch->register_stride < count)
        return offset / arch->register_stride;
    return slot == arch->stack_pointer ? (int)count : -1;
}

static uint32_t register_bit(const struct target *target, ir_slot slot)
{
    int number = register_at(target, slot);
    return number < 0 ? 0 : (uint32_t)1 << number;
}

uint32_t inspect_sources(const struct target *target, const struct ir_op *ops, ir_ref ref)
{
    const struct ir_op *op = &ops[ref];

    if (op->opcode == IR_GET)
        return register_bit(target, op->slot);
    if (!ir_is_integer_arithmetic(op))
        return 0;
    return inspect_sources(target, ops, op->a) | inspect_sources(target, ops, op->b) |
           inspect_sources(target, ops, op->c);
}

uint64_t inspect_value(const struct target *target, const struct ir_op *ops, ir_ref ref, const struct record *record)
{
    const struct ir_op *op = &ops[ref];

    if (op->opcode == IR_CONST)
        return op->constant;
    if (op->opcode == IR_GET && register_at(target, op->slot) >= 0)
        return record_get(target, record, general_offset(target, register_at(target, op->slot))) &
               ir_type_mask(op->type);
    if (!ir_is_integer_arithmetic(op))
        return 0;

    struct ir_value operands[] = {
        { .low = inspect_value(target, ops, op->a, record) },
        { .low = inspect_value(target, ops, op->b, record) },
        { .low = inspect_value(target, ops, op->c, record) },
    };
    return ir_evaluate(op, NULL, operands).low;
}

static bool is_refusal(enum cpu_event event)
{
    return event >= CPU_EVENT_UNDEFINED && event <= CPU_EVENT_PRIVILEGED;
}

static bool class_accesses_memory(enum timing_class class)
{
    return (class >= TIMING_LOAD && class <= TIMING_CACHE) ||
           (class >= TIMING_FP_LOAD && class <= TIMING_FP_STORE_MULTIPLE);
}

/* With no load or store in sight, the access is made by a helper or by the engine, from its first argument. */
static ir_ref find_address(const struct block *block, const struct ir_op *ops)
{
    const struct decode_row *row = block->insns[0].row;
    ir_ref argument = IR_NONE;

    for (const struct ir_op *op = ops; op < ops + block->op_count; op++) {
        if (op->opcode == IR_LOAD || op->opcode == IR_STORE)
            return op->a;
        if (!argument && op->opcode == IR_CALL && op->helper->effects == IR_HELPER_ANY_STATE && row &&
            class_accesses_memory(row->timing_class))
            argument = op->a;
        if (op->opcode == IR_SET && op->slot == offsetof(struct cpu, event_argument) &&
            block->exits[BLOCK_END].event == CPU_EVENT_INVALIDATE_CODE && ops[op->a].opcode != IR_CONST)
            argument = op->a;
    }
    return argument;
}

struct inspection inspect(struct fuzzer *fuzzer, const struct insn *insn)
{
    uint64_t fault;
    struct arena store = { 0 };

    code_write_insn(fuzzer->target, fuzzer->code, insn);
    struct block *block = ARENA_NEW(&store, struct block, 1);
    translator_lift(fuzzer->translator,
                    (struct lift_request){ fuzzer->memory, insn->location, insn_address(insn) + 1, .arena = &store },
                    block, &fault);
    const struct ir_op *ops = block_ops(block, ARENA_NEW(&store, struct ir_op, block->op_count));
    struct inspection result = { .store = store, .block = block, .ops = ops, .address = find_address(block, ops) };

    result.pointers = inspect_sources(fuzzer->target, ops, result.address);
    for (const struct ir_op *op = ops; op < ops + block->op_count; op++) {
        if (op->opcode == IR_TRAP && is_refusal(op->event))
            result.refusal = op->event;
        else if (op->opcode == IR_SET)
            result.written |= register_bit(fuzzer->target, op->slot);
    }
    return result;
}

static bool is_near(uint64_t value, uint64_t goal, uint64_t tolerance)
{
    return value - goal + tolerance <= 2 * tolerance;
}

/* Takes the value to be linear in the register. A base has a slope of 1; as its own index too, a steeper one. */
static bool steer_register(const struct target *target, const struct ir_op *ops, ir_ref ref, unsigned offset,
                           uint64_t goal, uint64_t tolerance, struct record *record)
{
    enum {
        STEP = 1024, /* More than any instruction rounds away. */
    };
    unsigned width = 8 * target->arch->word_size;

    record_set(target, record, offset, STEP);
    uint64_t after_step = inspect_value(target, ops, ref, record);
    record_set(target, record, offset, 0);
    uint64_t at_zero = inspect_value(target, ops, ref, record);
    int64_t slope = sign_extend(after_step - at_zero, width) / STEP;
    int64_t distance = sign_extend(goal - at_zero, width);

    if (slope == 0)
        return false;
    record_set(target, record, offset, slope == -1 ? -(uint64_t)distance : (uint64_t)(distance / slope));
    return is_near(inspect_value(target, ops, ref, record), goal, tolerance);
}

bool steer(const struct target *target, const struct ir_op *ops, ir_ref ref, uint32_t movable, uint64_t goal,
           uint64_t tolerance, struct record *record)
{
    for (; movable; movable &= movable - 1) {
        unsigned offset = general_offset(target, __builtin_ctz(movable));
        uint64_t original = record_get(target, record, offset);

        if (steer_register(target, ops, ref, offset, goal, tolerance, record))
            return true;
        record_set(target, record, offset, original);
    }
    return false;
}
