/* Turns the IR's conditions into the host's, and leaves out a comparison whose result EFLAGS still hold. */
#include "cpu/jit/x86/emit/condition.h"

#include "cpu/jit/x86/emit/values.h"

static bool is_same(const struct emitter *e, ir_ref a, ir_ref b)
{
    uint64_t first, second;
    return a == b || (value_is_const(e, a, &first) && value_is_const(e, b, &second) && first == second);
}

static bool eflags_hold(const struct emitter *e, struct known_comparison wanted)
{
    const struct known_comparison *known = &e->values.comparison;
    return known->flag_changes == e->as->flag_changes && known->kind == wanted.kind && known->size == wanted.size &&
           is_same(e, known->a, wanted.a) && is_same(e, known->b, wanted.b);
}

static void remember(struct emitter *e, struct known_comparison comparison)
{
    comparison.flag_changes = e->as->flag_changes;
    e->values.comparison = comparison;
    values_unlock(e);
}

/* A TEST sets the flags just as comparing the AND of its operands with 0 would. */
static void compare_with_zero(struct emitter *e, unsigned size, ir_ref ref)
{
    const struct ir_op *masking = value_lazy(e, value_untruncated(e, ref), IR_AND);
    ir_ref a = masking ? masking->a : ref;
    ir_ref b = masking ? masking->b : ref;

    value_force_low(e, a);
    value_force_low(e, b);

    struct x86_operand first = value_source(e, a);
    if (a == b && x86_is_memory(first)) {
        x86_arithmetic(e->as, X86_CMP, MIN(size, ir_type_size(e->ops[a].type)), first, x86_imm(0));
        return;
    }
    struct x86_operand second = value_operand(e, b);
    first = x86_is_memory(second) ? x86_reg(value_register(e, a)) : value_register_or_memory(e, a);
    x86_test(e->as, size, first, second);
}

static void compare(struct emitter *e, struct known_comparison comparison)
{
    ir_ref a = comparison.a;
    ir_ref b = comparison.b;
    uint64_t constant;

    if (eflags_hold(e, comparison))
        return;
    if (value_is_const(e, b, &constant) && constant == 0) {
        compare_with_zero(e, comparison.size, a);
        remember(e, comparison);
        return;
    }

    value_force_low(e, a);
    value_force_low(e, b);
    struct x86_operand second = value_operand(e, b);
    if (comparison.kind == COMPARED_BY_ADD) {
        x86_move(e->as, comparison.size, x86_reg(RAX), value_operand(e, a));
        x86_arithmetic(e->as, X86_ADD, comparison.size, x86_reg(RAX), second);
    } else {
        struct x86_operand first =
            x86_is_memory(second) ? x86_reg(value_register(e, a)) : value_register_or_memory(e, a);
        x86_arithmetic(e->as, X86_CMP, comparison.size, first, second);
    }
    remember(e, comparison);
}

/* The table gives, for each condition, the instruction that sets EFLAGS and the host's condition to test then. */
static enum x86_condition emit_integer_condition(struct emitter *e, const struct ir_op *op)
{
    /* clang-format off */
    static const struct {
        uint8_t kind, condition;
    } tests[] = {
        [IR_EQ]                 = { COMPARED_BY_SUB, X86_E },
        [IR_NE]                 = { COMPARED_BY_SUB, X86_NE },
        [IR_LT]                 = { COMPARED_BY_SUB, X86_L },
        [IR_LE]                 = { COMPARED_BY_SUB, X86_LE },
        [IR_GT]                 = { COMPARED_BY_SUB, X86_G },
        [IR_GE]                 = { COMPARED_BY_SUB, X86_GE },
        [IR_LTU]                = { COMPARED_BY_SUB, X86_B },
        [IR_LEU]                = { COMPARED_BY_SUB, X86_BE },
        [IR_GTU]                = { COMPARED_BY_SUB, X86_A },
        [IR_GEU]                = { COMPARED_BY_SUB, X86_AE },
        [IR_SUB_NEGATIVE]       = { COMPARED_BY_SUB, X86_S },
        [IR_SUB_NOT_NEGATIVE]   = { COMPARED_BY_SUB, X86_NS },
        [IR_SUB_OVERFLOWS]      = { COMPARED_BY_SUB, X86_O },
        [IR_SUB_FITS]           = { COMPARED_BY_SUB, X86_NO },
        [IR_ADD_OVERFLOWS]      = { COMPARED_BY_ADD, X86_O },
        [IR_ADD_FITS]           = { COMPARED_BY_ADD, X86_NO },
        [IR_ADD_CARRIES]        = { COMPARED_BY_ADD, X86_B },
        [IR_ADD_DOES_NOT_CARRY] = { COMPARED_BY_ADD, X86_AE },
    };
    /* clang-format on */
    enum comparison_kind kind = tests[op->condition].kind;

    compare(e,
            (struct known_comparison){ .kind = kind, .size = register_size(op->operand_type), .a = op->a, .b = op->b });
    return tests[op->condition].condition;
}

static void emit_float_comparison(struct emitter *e, ir_ref a, ir_ref b)
{
    struct known_comparison comparison = {
        .kind = COMPARED_AS_FLOATS, .size = ir_type_size(e->ops[a].type), .a = a, .b = b
    };

    if (eflags_hold(e, comparison))
        return;
    value_force_low(e, a);
    value_force_low(e, b);
    enum x86_register first = value_register(e, a);
    x86_vex(e->as, comparison.size == 8 ? X86_VUCOMISD : X86_VUCOMISS, first, X86_NONE, value_operand(e, b));
    remember(e, comparison);
}

/*
 * Tests whether two floats stand in one of a set of relations. UCOMISD reports "unordered" in PF, but also as less and
 * equal at once. So "less" is tested as "greater" with the operands swapped.
 */
static enum x86_condition emit_float_condition(struct emitter *e, const struct ir_op *comparison, unsigned relations)
{
    static const struct {
        uint8_t condition;
        bool swaps;
    } tests[] = {
        [IR_GT] = { X86_A, false }, [IR_GE] = { X86_AE, false }, [IR_LT] = { X86_A, true },
        [IR_LE] = { X86_AE, true }, [IR_NE] = { X86_NE, false }, [IR_LT | IR_EQ | IR_GT] = { X86_NP, false },
    };

    if (relations & IR_UNORDERED)
        return x86_opposite(emit_float_condition(e, comparison, ~relations & (IR_LT | IR_EQ | IR_GT)));
    if (relations == IR_EQ) {
        /* No one condition means "equal and ordered", so AL is set if they are ordered, and cleared if they differ. */
        emit_float_comparison(e, comparison->a, comparison->b);
        x86_op(e->as, X86_SETCC + X86_NP, 4, X86_NONE, x86_reg(RAX));
        x86_op(e->as, X86_CMOVCC + X86_NE, 4, RAX, x86_constant(e->as, 0, 0));
        x86_test(e->as, 1, x86_reg(RAX), x86_reg(RAX));
        return X86_NE;
    }
    if (tests[relations].swaps)
        emit_float_comparison(e, comparison->b, comparison->a);
    else
        emit_float_comparison(e, comparison->a, comparison->b);
    return tests[relations].condition;
}

/* An IR_IN_SET. If its relation has been computed already, that is the number of the bit to test in the set. */
static enum x86_condition emit_set_condition(struct emitter *e, const struct ir_op *op)
{
    const struct ir_op *comparison = value_lazy(e, op->a, IR_FCOMPARE);
    if (comparison)
        return emit_float_condition(e, comparison, op->condition);

    value_force(e, op->a);
    enum x86_register relation = value_register(e, op->a);
    x86_move(e->as, 4, x86_reg(RAX), x86_imm(op->condition));
    x86_op(e->as, X86_BT, 4, relation, x86_reg(RAX));
    values_unlock(e);
    return X86_B;
}

bool condition_needs_no_register(const struct emitter *e, ir_ref ref)
{
    return value_lazy(e, ref, IR_COMPARE) || value_lazy(e, ref, IR_IN_SET);
}

enum x86_condition emit_condition(struct emitter *e, ir_ref ref)
{
    const struct ir_op *op = &e->ops[ref];
    uint64_t constant;

    if (value_lazy(e, ref, IR_COMPARE))
        return emit_integer_condition(e, op);
    if (value_lazy(e, ref, IR_IN_SET))
        return emit_set_condition(e, op);
    /* An XOR with 1 negates an IR_BOOL. */
    if (value_lazy(e, ref, IR_XOR) && value_is_const(e, op->b, &constant) && constant == 1)
        return x86_opposite(emit_condition(e, op->a));

    compare_with_zero(e, 4, ref);
    values_unlock(e);
    return X86_NE;
}

void emit_condition_value(struct emitter *e, ir_ref ref, enum x86_register hint)
{
    enum x86_condition condition = emit_condition(e, ref);
    enum x86_register result = value_define(e, ref, hint);

    /* SETcc writes only one byte, so the register is cleared first, by a move that keeps EFLAGS. */
    x86_move(e->as, 4, x86_reg(result), x86_imm(0));
    x86_op(e->as, X86_SETCC + condition, 4, X86_NONE, x86_reg(result));
}

void emit_select(struct emitter *e, ir_ref ref, enum x86_register hint)
{
    const struct ir_op *op = &e->ops[ref];
    unsigned size = register_size(op->type);

    value_force_low(e, op->b);
    value_force_low(e, op->c);
    enum x86_condition condition = emit_condition(e, op->a);
    struct x86_operand chosen = value_register_or_memory(e, op->b);
    struct x86_operand otherwise = value_register_or_memory(e, op->c);
    enum x86_register result = value_define(e, ref, hint);

    /* The result starts as one operand, and the other is moved in on the condition. No move changes EFLAGS. */
    if (x86_is_reg(chosen, result)) {
        chosen = otherwise;
        condition = x86_opposite(condition);
    } else if (!x86_is_reg(otherwise, result)) {
        x86_move(e->as, size, x86_reg(result), otherwise);
    }

    if (type_is_vector(op->type)) {
        const uint8_t *skip = x86_jump(e->as, x86_opposite(condition), NULL);
        x86_move(e->as, size, x86_reg(result), chosen);
        x86_patch(e->as, skip, x86_here(e->as));
    } else {
        x86_op(e->as, X86_CMOVCC + condition, size, result, chosen);
    }
}
