/* Converts between a struct fp_env and the bits of the FPSCR, or of the FPCR and FPSR. */
#include "cpu/arm/common/fp_status.h"

#include "support/containers/array.h"

enum {
    AHP_BIT = 26,
    DN_BIT = 25,
    FZ_BIT = 24,
    RMODE_LOW_BIT = 22,
};

/* Indexed by the field RMode. */
static const uint8_t rounding_modes[] = { FP_ROUND_NEAREST_EVEN, FP_ROUND_UP, FP_ROUND_DOWN, FP_ROUND_TO_ZERO };

/* By bit number: IOC, DZC, OFC, UFC, IXC and IDC. */
static const uint32_t exception_flags[] = {
    FP_INVALID, FP_DIVIDE_BY_ZERO, FP_OVERFLOW, FP_UNDERFLOW, FP_INEXACT, [7] = FP_INPUT_DENORMAL,
};

uint32_t arm_get_fp_controls(const struct fp_env *env)
{
    uint32_t controls = env->alternative_half << AHP_BIT | env->default_nan << DN_BIT | env->flush_to_zero << FZ_BIT;

    for (unsigned mode = 0; mode < COUNT(rounding_modes); mode++) {
        if (rounding_modes[mode] == env->rounding)
            controls |= mode << RMODE_LOW_BIT;
    }
    return controls | (env->flush_half_to_zero ? ARM_FP_FZ16 : 0);
}

void arm_set_fp_controls(struct fp_env *env, uint32_t controls)
{
    env->alternative_half = bit(controls, AHP_BIT);
    env->default_nan = bit(controls, DN_BIT);
    env->flush_to_zero = bit(controls, FZ_BIT);
    env->rounding = rounding_modes[bits(controls, RMODE_LOW_BIT + 1, RMODE_LOW_BIT)];
    env->flush_half_to_zero = controls & ARM_FP_FZ16;
}

uint32_t arm_get_fp_exceptions(const struct fp_env *env)
{
    uint32_t exceptions = 0;

    for (unsigned i = 0; i < COUNT(exception_flags); i++)
        exceptions |= ((env->flags & exception_flags[i]) != 0) << i;
    return exceptions;
}

void arm_set_fp_exceptions(struct fp_env *env, uint32_t exceptions)
{
    env->flags = 0;
    for (unsigned i = 0; i < COUNT(exception_flags); i++)
        env->flags |= bit(exceptions, i) ? exception_flags[i] : 0;
}
