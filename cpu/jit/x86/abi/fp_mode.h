/* The guest's floating-point environment as generated code has it: MXCSR, and the limits that values are tested by. */
#pragma once

#include "cpu/jit/x86/runtime/gateway.h"

/* Call these before generated code runs, and after. */
void fp_mode_apply(struct jit_context *context, const struct fp_env *env);
void fp_mode_collect_flags(const struct jit_context *context, struct fp_env *env);

static inline unsigned float_fraction_bits(bool is_double)
{
    return is_double ? 52 : 23;
}

/* The encoding of 2 to that power. */
static inline uint64_t float_power_of_two(bool is_double, int exponent)
{
    int bias = is_double ? 1023 : 127;
    return (uint64_t)(bias + exponent) << float_fraction_bits(is_double);
}

enum {
    SINGLE_MIN_EXPONENT = -126, /* Of a normal number. */
    DOUBLE_MIN_EXPONENT = -1022,
};
