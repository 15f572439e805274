/* Builds the operations that have no effect. Each is folded if its operands are constants, or else simplified. */
#include <assert.h>

#include "cpu/ir/builder.h"
#include "cpu/ir/evaluate.h"

enum {
    ALL_ORDERINGS = IR_LT | IR_EQ | IR_GT,
    ALL_RELATIONS = ALL_ORDERINGS | IR_UNORDERED,
};

static bool is_constant(const struct ir_builder *ir, ir_ref value)
{
    return ir->ops[value].opcode == IR_CONST;
}

static bool equals(const struct ir_builder *ir, ir_ref value, uint64_t constant)
{
    return is_constant(ir, value) && ir->ops[value].constant == constant;
}

static bool is_same(const struct ir_builder *ir, ir_ref a, ir_ref b)
{
    return a == b || (is_constant(ir, b) && equals(ir, a, ir->ops[b].constant));
}

/*
 * The operation that made a value, if it belongs to this instruction and has the opcode. Looking through an earlier
 * instruction's would keep its operands alive after their registers have been reused.
 */
static const struct ir_op *made_here_by(const struct ir_builder *ir, ir_ref value, enum ir_opcode opcode)
{
    return value >= ir->insn_start && ir->ops[value].opcode == opcode ? &ir->ops[value] : NULL;
}

/* Replaces the last operation, whose operands are constants, by its value. */
static ir_ref fold_last(struct ir_builder *ir)
{
    const struct ir_op *op = &ir->ops[--ir->count];
    struct ir_value operands[IR_MAX_ARGUMENTS] = { { .low = ir->ops[op->a].constant },
                                                   { .low = ir->ops[op->b].constant } };

    return ir_const(ir, op->type, ir_evaluate(op, NULL, operands).low);
}

/* Appends an operation with one or two operands, or its value if they are constants. */
__attribute__((always_inline)) static inline ir_ref append_or_fold(struct ir_builder *ir, struct ir_op op)
{
    bool is_known = is_constant(ir, op.a) && (op.b == IR_NONE || is_constant(ir, op.b));
    ir_ref ref = ir_append(ir, op);

    return is_known ? fold_last(ir) : ref;
}

ir_ref ir_unary(struct ir_builder *ir, enum ir_opcode opcode, ir_ref a)
{
    enum ir_type type = ir_type_of(ir, a);

    if (opcode == IR_FWIDEN_BITS || opcode == IR_FNARROW_BITS) {
        assert(type == (opcode == IR_FWIDEN_BITS ? IR_F32 : IR_F64));
        type = opcode == IR_FWIDEN_BITS ? IR_F64 : IR_F32;
    }
    assert(ir_opcode_has(opcode, IR_MOVES_FLOAT_BITS) ? type == IR_F32 || type == IR_F64
                                                      : type == IR_I32 || type == IR_I64);
    return append_or_fold(ir, (struct ir_op){ opcode, type, .a = a });
}

/* Applies a logical opcode to two conditions, each of which is a set of relations (see enum ir_condition). */
static unsigned combine_sets(enum ir_opcode opcode, unsigned a, unsigned b)
{
    if (opcode == IR_AND)
        return a & b;
    if (opcode == IR_AND_NOT)
        return a & ~b;
    return opcode == IR_OR ? a | b : a ^ b;
}

/* Whether a condition is equality or inequality, which mean the same for signed and unsigned operands. */
static bool ignores_sign(unsigned condition)
{
    return (condition & ALL_ORDERINGS) == IR_EQ || (condition & ALL_ORDERINGS) == IR_NE;
}

/*
 * The one test that equals a logical operation on two tests of the same operands, as a < b or a == b gives a <= b.
 * IR_NONE if there is no such test.
 */
static ir_ref combine_conditions(struct ir_builder *ir, enum ir_opcode opcode, ir_ref first, ir_ref second)
{
    const struct ir_op *x = &ir->ops[first];
    const struct ir_op *y = &ir->ops[second];
    bool is_test = x->opcode == IR_COMPARE || x->opcode == IR_IN_SET;

    if (!is_test || x->opcode != y->opcode || !is_same(ir, x->a, y->a) || !is_same(ir, x->b, y->b))
        return IR_NONE;
    if (x->opcode == IR_IN_SET)
        return ir_in_set(ir, combine_sets(opcode, x->condition, y->condition), x->a);

    if (ir_condition_is_ordering(x->condition) && ir_condition_is_ordering(y->condition)) {
        if ((x->condition ^ y->condition) & IR_UNSIGNED && !ignores_sign(x->condition) && !ignores_sign(y->condition))
            return IR_NONE;
        unsigned orderings = combine_sets(opcode, x->condition, y->condition) & ALL_ORDERINGS;
        return ir_compare(ir, orderings | ((x->condition | y->condition) & IR_UNSIGNED), x->a, x->b);
    }

    /* After a subtraction, the flags N (negative) and V (overflow) differ just when a < b, as signed numbers. */
    if (opcode == IR_XOR && ((x->condition == IR_SUB_NEGATIVE && y->condition == IR_SUB_OVERFLOWS) ||
                             (x->condition == IR_SUB_OVERFLOWS && y->condition == IR_SUB_NEGATIVE)))
        return ir_compare(ir, IR_LT, x->a, x->b);
    return IR_NONE;
}

/* The negation of an IR_BOOL, where that needs no XOR. Otherwise IR_NONE. */
static ir_ref opposite_condition(struct ir_builder *ir, ir_ref condition)
{
    const struct ir_op *op = &ir->ops[condition];

    if (op->opcode == IR_COMPARE)
        return ir_compare(ir, ir_condition_opposite(op->condition), op->a, op->b);
    if (op->opcode == IR_IN_SET)
        return ir_in_set(ir, op->condition ^ ALL_RELATIONS, op->a);
    if (op->opcode == IR_XOR && equals(ir, op->b, 1))
        return op->a;
    return IR_NONE;
}

/* A simpler form of an operation whose second operand is a constant, or IR_NONE. */
static ir_ref simplify_with_constant(struct ir_builder *ir, enum ir_opcode opcode, ir_ref a, ir_ref b)
{
    enum ir_type type = ir_type_of(ir, a);
    uint64_t constant = ir->ops[b].constant;
    uint64_t all_ones = ir_type_mask(type);
    const struct ir_op *inner = made_here_by(ir, a, opcode);
    bool can_merge = inner && is_constant(ir, inner->b);

    switch (opcode) {
    case IR_SUB:
        return ir_add_imm(ir, a, -constant);
    case IR_AND_NOT:
        return ir_and_imm(ir, a, ~constant);
    case IR_ADD:
        if (can_merge)
            return ir_add_imm(ir, inner->a, ir->ops[inner->b].constant + constant);
        return constant == 0 ? a : IR_NONE;
    case IR_AND:
        if (can_merge)
            return ir_and_imm(ir, inner->a, ir->ops[inner->b].constant & constant);
        if (constant == 0)
            return b;
        return constant == all_ones ? a : IR_NONE;
    case IR_OR:
        if (constant == all_ones)
            return b;
        return constant == 0 ? a : IR_NONE;
    case IR_XOR:
        if (constant == 0)
            return a;
        return type == IR_BOOL ? opposite_condition(ir, a) : IR_NONE;
    case IR_MUL:
        return is_power_of_two(constant) ? ir_shl_imm(ir, a, __builtin_ctzll(constant)) : IR_NONE;
    case IR_SHL:
    case IR_SHR:
    case IR_SAR:
    case IR_ROR:
        return constant % (8 * ir_type_size(type)) == 0 ? a : IR_NONE;
    default:
        return IR_NONE;
    }
}

ir_ref ir_binary(struct ir_builder *ir, enum ir_opcode opcode, ir_ref a, ir_ref b)
{
    enum ir_type type = ir_type_of(ir, a);
    bool is_shift = ir_opcode_has(opcode, IR_IS_SHIFT);
    bool is_logic = ir_opcode_has(opcode, IR_IS_LOGIC);

    assert(type == IR_I32 || type == IR_I64 || (type == IR_BOOL && is_logic));
    assert(is_shift ? ir_type_is_integer(ir_type_of(ir, b)) : ir_type_of(ir, b) == type);

    if (is_constant(ir, a) && !is_constant(ir, b) && ir_opcode_has(opcode, IR_COMMUTES))
        return ir_binary(ir, opcode, b, a);
    if (a == b && (opcode == IR_AND || opcode == IR_OR))
        return a;
    if (a == b && (opcode == IR_SUB || opcode == IR_XOR))
        return ir_const(ir, type, 0);

    ir_ref simpler = IR_NONE;
    if (is_constant(ir, b) && !is_constant(ir, a))
        simpler = simplify_with_constant(ir, opcode, a, b);
    else if (type == IR_BOOL)
        simpler = combine_conditions(ir, opcode, a, b);
    return simpler != IR_NONE ? simpler : append_or_fold(ir, (struct ir_op){ opcode, type, .a = a, .b = b });
}

ir_ref ir_binary_imm(struct ir_builder *ir, enum ir_opcode opcode, ir_ref a, uint64_t b)
{
    return ir_binary(ir, opcode, a, ir_const(ir, ir_type_of(ir, a), b));
}

ir_ref ir_compare(struct ir_builder *ir, enum ir_condition condition, ir_ref a, ir_ref b)
{
    assert(ir_type_is_integer(ir_type_of(ir, a)) && ir_type_of(ir, a) == ir_type_of(ir, b));

    if (ir_condition_is_ordering(condition)) {
        unsigned orderings = condition & ALL_ORDERINGS;
        if (orderings == 0 || orderings == ALL_ORDERINGS)
            return ir_const(ir, IR_BOOL, orderings != 0);
        if (ignores_sign(condition))
            condition = orderings;
        if (ir_type_of(ir, a) == IR_BOOL && ignores_sign(condition))
            return condition == IR_NE ? ir_xor(ir, a, b) : ir_not(ir, ir_xor(ir, a, b));
    }
    return append_or_fold(ir, (struct ir_op){ IR_COMPARE, IR_BOOL, .a = a, .b = b, .condition = condition });
}

ir_ref ir_compare_imm(struct ir_builder *ir, enum ir_condition condition, ir_ref a, uint64_t b)
{
    return ir_compare(ir, condition, a, ir_const(ir, ir_type_of(ir, a), b));
}

ir_ref ir_in_set(struct ir_builder *ir, enum ir_condition relations, ir_ref relation)
{
    unsigned set = relations & ALL_RELATIONS;

    assert(ir_type_of(ir, relation) == IR_I32);
    if (set == 0 || set == ALL_RELATIONS)
        return ir_const(ir, IR_BOOL, set != 0);
    return append_or_fold(ir, (struct ir_op){ IR_IN_SET, IR_BOOL, .a = relation, .condition = set });
}

ir_ref ir_select(struct ir_builder *ir, ir_ref condition, ir_ref if_true, ir_ref if_false)
{
    enum ir_type type = ir_type_of(ir, if_true);
    assert(ir_type_of(ir, condition) == IR_BOOL && ir_type_of(ir, if_false) == type);

    if (equals(ir, condition, 1) || is_same(ir, if_true, if_false))
        return if_true;
    if (equals(ir, condition, 0))
        return if_false;
    if (ir_type_is_integer(type) && equals(ir, if_true, 1) && equals(ir, if_false, 0))
        return ir_resize(ir, type, condition);
    return ir_append(ir, (struct ir_op){ IR_SELECT, type, .a = condition, .b = if_true, .c = if_false });
}

ir_ref ir_resize(struct ir_builder *ir, enum ir_type type, ir_ref a)
{
    assert(ir_type_of(ir, a) != IR_VOID);
    if (ir_type_of(ir, a) == type)
        return a;

    const struct ir_op *inner = made_here_by(ir, a, IR_RESIZE);
    /* A resize that lost no bits can be skipped. */
    if (inner && ir_type_size(inner->type) >= ir_type_size(inner->operand_type))
        return ir_resize(ir, type, inner->a);
    return append_or_fold(ir, (struct ir_op){ IR_RESIZE, type, .a = a });
}

ir_ref ir_sign_extend(struct ir_builder *ir, enum ir_type type, ir_ref a, unsigned from_bits)
{
    unsigned width = 8 * ir_type_size(type);
    assert((type == IR_I32 || type == IR_I64) && ir_type_is_integer(ir_type_of(ir, a)) && from_bits > 0);

    /* There is nothing to extend if the sign bit is the result's top bit or beyond, or lies above all bits of `a`. */
    if (from_bits >= width || from_bits > 8 * ir_type_size(ir_type_of(ir, a)))
        return ir_resize(ir, type, a);
    if (from_bits != 8 && from_bits != 16 && from_bits != 32)
        return ir_sar_imm(ir, ir_shl_imm(ir, ir_resize(ir, type, a), width - from_bits), width - from_bits);
    return append_or_fold(ir, (struct ir_op){ IR_SIGN_EXTEND, type, .a = a, .from_bits = from_bits });
}

ir_ref ir_not(struct ir_builder *ir, ir_ref a)
{
    return ir_binary_imm(ir, IR_XOR, a, UINT64_MAX);
}

ir_ref ir_negate(struct ir_builder *ir, ir_ref a)
{
    return ir_sub(ir, ir_const(ir, ir_type_of(ir, a), 0), a);
}

ir_ref ir_extract(struct ir_builder *ir, ir_ref a, unsigned low, unsigned width)
{
    ir_ref shifted = ir_shr_imm(ir, a, low);
    return low + width >= 8 * ir_type_size(ir_type_of(ir, a)) ? shifted : ir_and_imm(ir, shifted, low_mask(width));
}

ir_ref ir_test_bit(struct ir_builder *ir, ir_ref a, unsigned position)
{
    if (position + 1 == 8 * ir_type_size(ir_type_of(ir, a)))
        return ir_compare_imm(ir, IR_LT, a, 0);
    return ir_compare_imm(ir, IR_NE, ir_and_imm(ir, a, (uint64_t)1 << position), 0);
}

static struct ir_sum sum_with_sign_and_zero(struct ir_builder *ir, ir_ref result)
{
    return (struct ir_sum){
        .result = result,
        .negative = ir_compare_imm(ir, IR_LT, result, 0),
        .zero = ir_compare_imm(ir, IR_EQ, result, 0),
    };
}

struct ir_sum ir_sub_with_flags(struct ir_builder *ir, ir_ref a, ir_ref b)
{
    if (equals(ir, b, 0)) {
        struct ir_sum sum = sum_with_sign_and_zero(ir, a);
        sum.carry = ir_const(ir, IR_BOOL, true);
        sum.overflow = ir_const(ir, IR_BOOL, false);
        return sum;
    }
    return (struct ir_sum){
        .result = ir_sub(ir, a, b),
        .negative = ir_compare(ir, IR_SUB_NEGATIVE, a, b),
        .zero = ir_compare(ir, IR_EQ, a, b),
        .carry = ir_compare(ir, IR_GEU, a, b),
        .overflow = ir_compare(ir, IR_SUB_OVERFLOWS, a, b),
    };
}

struct ir_sum ir_add_with_flags(struct ir_builder *ir, ir_ref a, ir_ref b)
{
    /* Adding a constant sets the flags as subtracting its negation does, unless it is its own negation. */
    uint64_t constant;
    if (ir_is_const(ir, b, &constant) && (constant << 1 & ir_type_mask(ir_type_of(ir, b))) != 0)
        return ir_sub_with_flags(ir, a, ir_negate(ir, b));

    struct ir_sum sum = sum_with_sign_and_zero(ir, ir_add(ir, a, b));
    bool adds_nothing = equals(ir, b, 0);
    sum.carry = adds_nothing ? ir_const(ir, IR_BOOL, false) : ir_compare(ir, IR_ADD_CARRIES, a, b);
    sum.overflow = adds_nothing ? sum.carry : ir_compare(ir, IR_ADD_OVERFLOWS, a, b);
    return sum;
}

struct ir_sum ir_add_with_carry(struct ir_builder *ir, ir_ref a, ir_ref b, ir_ref carry)
{
    assert(ir_type_of(ir, carry) == IR_BOOL);
    if (equals(ir, carry, 0))
        return ir_add_with_flags(ir, a, b);

    ir_ref partial = ir_add(ir, a, b);
    ir_ref carry_in = ir_resize(ir, ir_type_of(ir, a), carry);
    struct ir_sum sum = sum_with_sign_and_zero(ir, ir_add(ir, partial, carry_in));
    ir_ref first_carries = ir_compare(ir, IR_LTU, partial, a);
    sum.carry = ir_or(ir, first_carries, ir_compare(ir, IR_LTU, sum.result, partial));

    /* The sum overflows if the signs of both operands differ from the result's. */
    ir_ref sign_changes = ir_xor(ir, a, sum.result);
    sum.overflow = ir_compare_imm(ir, IR_LT, ir_and(ir, sign_changes, ir_xor(ir, b, sum.result)), 0);
    return sum;
}
