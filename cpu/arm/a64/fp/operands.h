/* Scalar floating-point operands, by the `ftype` field. */
#pragma once

#include "cpu/arm/a64/lift/registers.h"

enum a64_ftype {
    A64_SINGLE = 0,
    A64_DOUBLE = 1,
    A64_HALF = 3,
};

/* A row for each precision. `head` is the pattern of the bits before the field ftype, and `tail` of those after. */
/* clang-format off */
#define FP_INSN(name, head, tail, lifter, single_timing, double_timing)             \
    INSN(name,              head " 00 ftype=0 " tail, lifter, single_timing)        \
    INSN(name,              head " 01 ftype=1 " tail, lifter, double_timing)        \
    INSN_IF(FULLFP16, name, head " 11 ftype=3 " tail, lifter, single_timing)
/* clang-format on */

static inline enum fp_format a64_format(enum a64_ftype ftype)
{
    static const enum fp_format formats[] = {
        [A64_SINGLE] = FP_SINGLE, [A64_DOUBLE] = FP_DOUBLE, [A64_HALF] = FP_HALF
    };
    return formats[ftype];
}

static inline enum ir_type a64_float_type(enum a64_ftype ftype)
{
    return ftype == A64_DOUBLE ? IR_F64 : IR_F32;
}

/* An H, S or D register. */
static inline ir_ref a64_float(struct lifter *l, enum a64_ftype ftype, unsigned n)
{
    if (ftype == A64_HALF)
        return ir_resize(l->ir, IR_F32, ir_and_imm(l->ir, a64_v(l, IR_I32, n), UINT16_MAX));
    return a64_v(l, a64_float_type(ftype), n);
}
