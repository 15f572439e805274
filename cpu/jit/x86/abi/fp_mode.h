/*
 * The guest's floating-point environment as compiled code has it. MXCSR holds the rounding mode and gathers the flags,
 * so neither costs an instruction. For a mode that the host cannot imitate, the limits that every result is tested
 * against become NaNs. Each test then fails and leads to C, so the same code serves all modes.
 */
#pragma once

#include "cpu/jit/x86/abi/context.h"

/* Sets the context's MXCSR and limits from the guest's environment. Call it before compiled code runs. */
void fp_mode_apply(struct jit_context *context, const struct fp_env *env);
/* Adds the flags that compiled code has raised to the guest's environment. */
void fp_mode_collect_flags(const struct jit_context *context, struct fp_env *env);

_Static_assert(FP_ROUND_NEAREST_EVEN == 0 && FP_ROUND_DOWN == 1 && FP_ROUND_UP == 2 && FP_ROUND_TO_ZERO == 3,
               "the rounding modes that the host has are numbered as in MXCSR and in the immediate of VROUNDSS");

static inline bool host_has_rounding(enum fp_rounding rounding)
{
    return rounding != FP_ROUND_NEAREST_AWAY && rounding != FP_ROUND_TO_ODD;
}

static inline unsigned float_fraction_bits(bool is_double)
{
    return is_double ? 52 : 23;
}

/* The encoding of 2 to the power of `exponent`. */
static inline uint64_t float_power_of_two(bool is_double, int exponent)
{
    int bias = is_double ? 1023 : 127;
    return (uint64_t)(bias + exponent) << float_fraction_bits(is_double);
}

/* The exponents of the least normal numbers. */
enum {
    SINGLE_MIN_EXPONENT = -126,
    DOUBLE_MIN_EXPONENT = -1022,
};
