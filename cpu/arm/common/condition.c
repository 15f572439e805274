/* Packs and unpacks the condition flags, and builds the IR that sets and tests them. */
#include "cpu/arm/common/condition.h"

#define FLAG(name) (flags + offsetof(struct arm_flags, name))

enum {
    N_BIT = 31, /* In a status register, Z, C and V follow N downwards, in the order of struct arm_flags' bytes. */
};

uint32_t arm_pack_flags(struct arm_flags flags)
{
    return (uint32_t)flags.n << 31 | flags.z << 30 | flags.c << 29 | flags.v << 28;
}

struct arm_flags arm_unpack_flags(uint32_t status)
{
    return (struct arm_flags){ bit(status, 31), bit(status, 30), bit(status, 29), bit(status, 28) };
}

ir_ref arm_get_packed_flags(struct ir_builder *ir, ir_slot flags)
{
    ir_ref status = ir_const(ir, IR_I32, 0);

    for (unsigned i = 0; i < sizeof(struct arm_flags); i++) {
        ir_ref flag = ir_resize(ir, IR_I32, ir_get(ir, IR_BOOL, flags + i));
        status = ir_or(ir, status, ir_shl_imm(ir, flag, N_BIT - i));
    }
    return status;
}

void arm_set_packed_flags(struct ir_builder *ir, ir_slot flags, ir_ref status)
{
    for (unsigned i = 0; i < sizeof(struct arm_flags); i++)
        ir_set(ir, flags + i, ir_test_bit(ir, status, N_BIT - i));
}

static ir_ref and_not_zero(struct ir_builder *ir, ir_slot flags, ir_ref condition)
{
    return ir_and(ir, condition, ir_not(ir, ir_get(ir, IR_BOOL, FLAG(z))));
}

static ir_ref n_equals_v(struct ir_builder *ir, ir_slot flags)
{
    ir_ref n = ir_get(ir, IR_BOOL, FLAG(n));
    return ir_not(ir, ir_xor(ir, n, ir_get(ir, IR_BOOL, FLAG(v))));
}

/* Plain logic on the flags, which the builder folds back into the comparison that set them. */
ir_ref arm_condition(struct ir_builder *ir, ir_slot flags, unsigned condition)
{
    ir_ref holds;

    /* Conditions come in pairs, in which the odd one is the opposite of the even one. Both 14 and 15 always hold. */
    switch (condition & ~1u) {
    case ARM_CONDITION_EQ:
        holds = ir_get(ir, IR_BOOL, FLAG(z));
        break;
    case ARM_CONDITION_CS:
        holds = ir_get(ir, IR_BOOL, FLAG(c));
        break;
    case ARM_CONDITION_MI:
        holds = ir_get(ir, IR_BOOL, FLAG(n));
        break;
    case ARM_CONDITION_VS:
        holds = ir_get(ir, IR_BOOL, FLAG(v));
        break;
    case ARM_CONDITION_HI:
        holds = and_not_zero(ir, flags, ir_get(ir, IR_BOOL, FLAG(c)));
        break;
    case ARM_CONDITION_GE:
        holds = n_equals_v(ir, flags);
        break;
    case ARM_CONDITION_GT:
        holds = and_not_zero(ir, flags, n_equals_v(ir, flags));
        break;
    default:
        return ir_const(ir, IR_BOOL, true);
    }
    return condition & 1 ? ir_not(ir, holds) : holds;
}

void arm_set_flags(struct ir_builder *ir, ir_slot flags, struct ir_sum sum)
{
    ir_set(ir, FLAG(n), sum.negative);
    ir_set(ir, FLAG(z), sum.zero);
    ir_set(ir, FLAG(c), sum.carry);
    ir_set(ir, FLAG(v), sum.overflow);
}

struct ir_sum arm_flags_of_relation(struct ir_builder *ir, ir_ref relation)
{
    return (struct ir_sum){
        .negative = ir_in_set(ir, IR_LT, relation),
        .zero = ir_in_set(ir, IR_EQ, relation),
        .carry = ir_in_set(ir, IR_GE | IR_UNORDERED, relation),
        .overflow = ir_in_set(ir, IR_UNORDERED, relation),
    };
}
