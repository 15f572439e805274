/*
 * How A64's lifters set the condition flags, and test them. See "Condition flags and related instructions" in the
 * A-profile Architecture Reference Manual.
 */
#pragma once

#include "cpu/arm/a64/lift/registers.h"

static inline ir_ref a64_condition(struct lifter *l, unsigned cond)
{
    return arm_condition(l->ir, A64_SLOT(flags), cond);
}

static inline void a64_set_flags(struct lifter *l, struct ir_sum flags)
{
    arm_set_flags(l->ir, A64_SLOT(flags), flags);
}

/* `holds ? flag : otherwise` in plain logic, which a constant `otherwise` allows. */
static inline ir_ref a64_flag_or_else(struct lifter *l, ir_ref holds, ir_ref flag, bool otherwise)
{
    return otherwise ? ir_or(l->ir, flag, ir_not(l->ir, holds)) : ir_and(l->ir, flag, holds);
}

/* For conditional compares: the flags if the IR_BOOL holds, and otherwise the four bits of `nzcv`. */
static inline void a64_set_flags_or_else(struct lifter *l, ir_ref holds, struct ir_sum flags, unsigned nzcv)
{
    flags.negative = a64_flag_or_else(l, holds, flags.negative, bit(nzcv, 3));
    flags.zero = a64_flag_or_else(l, holds, flags.zero, bit(nzcv, 2));
    flags.carry = a64_flag_or_else(l, holds, flags.carry, bit(nzcv, 1));
    flags.overflow = a64_flag_or_else(l, holds, flags.overflow, bit(nzcv, 0));
    a64_set_flags(l, flags);
}
