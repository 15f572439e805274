/* The meaning of the floating-point operations, which scalars and the lanes of vectors share. */
#pragma once

#include "cpu/ir/ir.h"

/* The environment that an operation asks for, given the thread's. */
static inline struct fp_env ir_float_env(const struct ir_fp *fp, const struct fp_env *shared)
{
    struct fp_env env = *shared;
    if (fp->options & IR_FP_STANDARD_MODE) {
        env.flush_to_zero = env.default_nan = true;
        env.rounding = FP_ROUND_NEAREST_EVEN;
    }
    if (fp->options & IR_FP_OWN_ROUNDING)
        env.rounding = fp->rounding;
    return env;
}

/* Any opcode that has IR_USES_FP_ENV. */
static inline fp_bits ir_run_float(enum ir_opcode opcode, const struct ir_fp *fp, struct fp_env *env, fp_bits a,
                                   fp_bits b, fp_bits c)
{
    switch (opcode) {
    case IR_FADD:
        return fp_add(env, fp->format, a, b);
    case IR_FSUB:
        return fp_subtract(env, fp->format, a, b);
    case IR_FMUL:
        return fp_multiply(env, fp->format, a, b);
    case IR_FDIV:
        return fp_divide(env, fp->format, a, b);
    case IR_FSQRT:
        return fp_square_root(env, fp->format, a);
    case IR_FMUL_ADD:
        return fp_multiply_add(env, fp->format, a, b, c, fp->options & IR_FP_NEGATIONS);
    case IR_FMIN:
        return fp_minimum(env, fp->format, a, b, fp->options & IR_FP_PREFER_NUMBER);
    case IR_FMAX:
        return fp_maximum(env, fp->format, a, b, fp->options & IR_FP_PREFER_NUMBER);
    case IR_FCOMPARE:
        return fp_compare(env, fp->format, a, b, fp->options & IR_FP_SIGNALLING);
    case IR_FCONVERT:
        return fp_convert(env, fp->to, fp->format, a);
    case IR_FROUND:
        return fp_round_to_integral(env, fp->format, a, fp->options & IR_FP_REPORT_INEXACT);
    case IR_FTO_INTEGER:
        return fp_to_integer(env, fp->integer, fp->format, a);
    default: /* IR_FFROM_INTEGER */
        return fp_from_integer(env, fp->format, fp->integer, a);
    }
}
