/*
 * The rows and lifters of scalar floating-point arithmetic, comparison and selection. See "Data processing - SIMD and
 * floating-point" in the A-profile Architecture Reference Manual.
 */
#include "cpu/arm/a64/fp/operands.h"
#include "cpu/arm/a64/fp/tables.h"
#include "cpu/arm/a64/lift/flags.h"
#include "cpu/arm/common/fp_operands.h"

static struct ir_fp with_options(const struct a64_fields *f, unsigned options)
{
    return (struct ir_fp){ .format = a64_format(f->ftype), .options = options };
}

static ir_ref operand(struct lifter *l, const struct a64_fields *f, unsigned n)
{
    return a64_float(l, f->ftype, n);
}

static ir_ref negated(struct lifter *l, const struct a64_fields *f, ir_ref value)
{
    return arm_fp_neg(l->ir, a64_format(f->ftype), value);
}

static void lift_fmov(struct lifter *l, const struct a64_fields *f)
{
    a64_set_v(l, f->Rd, operand(l, f, f->Rn));
}

static void lift_fmov_immediate(struct lifter *l, const struct a64_fields *f)
{
    a64_set_v(l, f->Rd, ir_const(l->ir, IR_F64, arm_expand_fp_immediate(a64_format(f->ftype), f->imm)));
}

static void lift_fabs(struct lifter *l, const struct a64_fields *f)
{
    a64_set_v(l, f->Rd, arm_fp_abs(l->ir, a64_format(f->ftype), operand(l, f, f->Rn)));
}

static void lift_fneg(struct lifter *l, const struct a64_fields *f)
{
    a64_set_v(l, f->Rd, negated(l, f, operand(l, f, f->Rn)));
}

static void lift_fsqrt(struct lifter *l, const struct a64_fields *f)
{
    a64_set_v(l, f->Rd, ir_float(l->ir, IR_FSQRT, with_options(f, 0), operand(l, f, f->Rn), IR_NONE, IR_NONE));
}

static ir_ref rn_with_rm(struct lifter *l, const struct a64_fields *f, enum ir_opcode opcode, unsigned options)
{
    ir_ref operand1 = operand(l, f, f->Rn);
    return ir_float(l->ir, opcode, with_options(f, options), operand1, operand(l, f, f->Rm), IR_NONE);
}

/* FADD, and with `op` FSUB. */
static void lift_fadd(struct lifter *l, const struct a64_fields *f)
{
    a64_set_v(l, f->Rd, rn_with_rm(l, f, f->op ? IR_FSUB : IR_FADD, 0));
}

/* FMUL, and with `op` FNMUL. */
static void lift_fmul(struct lifter *l, const struct a64_fields *f)
{
    ir_ref product = rn_with_rm(l, f, IR_FMUL, 0);
    a64_set_v(l, f->Rd, f->op ? negated(l, f, product) : product);
}

static void lift_fdiv(struct lifter *l, const struct a64_fields *f)
{
    a64_set_v(l, f->Rd, rn_with_rm(l, f, IR_FDIV, 0));
}

/* `op` takes the minimum, and N prefers a number to a NaN. */
static void lift_fmax(struct lifter *l, const struct a64_fields *f)
{
    a64_set_v(l, f->Rd, rn_with_rm(l, f, f->op ? IR_FMIN : IR_FMAX, f->N ? IR_FP_PREFER_NUMBER : 0));
}

/*
 * `op` negates the first factor and N the addend. The operands are negated beforehand, since that must change the sign
 * of a NaN too, which the negations that IR_FMUL_ADD offers do not.
 */
static void lift_fmadd(struct lifter *l, const struct a64_fields *f)
{
    ir_ref addend = operand(l, f, f->Ra);
    ir_ref factor1 = operand(l, f, f->Rn);
    ir_ref factor2 = operand(l, f, f->Rm);

    if (f->N)
        addend = negated(l, f, addend);
    if (f->op)
        factor1 = negated(l, f, factor1);
    a64_set_v(l, f->Rd, ir_float(l->ir, IR_FMUL_ADD, with_options(f, 0), factor1, factor2, addend));
}

static ir_ref zero(struct lifter *l, const struct a64_fields *f)
{
    return ir_const(l->ir, a64_float_type(f->ftype), 0);
}

/* With `op`, a quiet NaN is invalid too. */
static struct ir_sum comparison_flags(struct lifter *l, const struct a64_fields *f, ir_ref a, ir_ref b)
{
    ir_ref relation = ir_float(l->ir, IR_FCOMPARE, with_options(f, f->op ? IR_FP_SIGNALLING : 0), a, b, IR_NONE);
    return arm_flags_of_relation(l->ir, relation);
}

static void lift_fcmp(struct lifter *l, const struct a64_fields *f)
{
    ir_ref operand1 = operand(l, f, f->Rn);
    a64_set_flags(l, comparison_flags(l, f, operand1, operand(l, f, f->Rm)));
}

static void lift_fcmp_zero(struct lifter *l, const struct a64_fields *f)
{
    ir_ref operand1 = operand(l, f, f->Rn);
    a64_set_flags(l, comparison_flags(l, f, operand1, zero(l, f)));
}

/* If the condition fails, FCCMP is lifted as a comparison of two zeros, which raises no exception. */
static void lift_fccmp(struct lifter *l, const struct a64_fields *f)
{
    ir_ref holds = a64_condition(l, f->cond);
    ir_ref harmless = zero(l, f);
    ir_ref operand1 = ir_select(l->ir, holds, operand(l, f, f->Rn), harmless);
    ir_ref operand2 = ir_select(l->ir, holds, operand(l, f, f->Rm), harmless);
    a64_set_flags_or_else(l, holds, comparison_flags(l, f, operand1, operand2), f->nzcv);
}

static void lift_fcsel(struct lifter *l, const struct a64_fields *f)
{
    ir_ref holds = a64_condition(l, f->cond);
    ir_ref operand1 = operand(l, f, f->Rn);
    a64_set_v(l, f->Rd, ir_select(l->ir, holds, operand1, operand(l, f, f->Rm)));
}

static const struct a64_row rows[] = {
    /* clang-format off */
    FP_INSN(FMOV,  "00011110", "1 imm:8 100 00000 Rd:5",   lift_fmov_immediate, FP_MOVE,        FP_MOVE)
    FP_INSN(FMOV,  "00011110", "1 000000 10000 Rn:5 Rd:5", lift_fmov,           FP_MOVE,        FP_MOVE)
    FP_INSN(FABS,  "00011110", "1 000001 10000 Rn:5 Rd:5", lift_fabs,           FP_MOVE,        FP_MOVE)
    FP_INSN(FNEG,  "00011110", "1 000010 10000 Rn:5 Rd:5", lift_fneg,           FP_MOVE,        FP_MOVE)
    FP_INSN(FSQRT, "00011110", "1 000011 10000 Rn:5 Rd:5", lift_fsqrt,          FP_SQRT_SINGLE, FP_SQRT_DOUBLE)

    FP_INSN(FMUL,   "00011110", "1 Rm:5 0000 10 Rn:5 Rd:5",          lift_fmul, FP_MUL_SINGLE, FP_MUL_DOUBLE)
    FP_INSN(FDIV,   "00011110", "1 Rm:5 0001 10 Rn:5 Rd:5",          lift_fdiv, FP_DIV_SINGLE, FP_DIV_DOUBLE)
    FP_INSN(FADD,   "00011110", "1 Rm:5 0010 10 Rn:5 Rd:5",          lift_fadd, FP_ADD,        FP_ADD)
    FP_INSN(FSUB,   "00011110", "1 Rm:5 0011 10 Rn:5 Rd:5 op=1",     lift_fadd, FP_ADD,        FP_ADD)
    FP_INSN(FMAX,   "00011110", "1 Rm:5 0100 10 Rn:5 Rd:5",          lift_fmax, FP_ADD,        FP_ADD)
    FP_INSN(FMIN,   "00011110", "1 Rm:5 0101 10 Rn:5 Rd:5 op=1",     lift_fmax, FP_ADD,        FP_ADD)
    FP_INSN(FMAXNM, "00011110", "1 Rm:5 0110 10 Rn:5 Rd:5 N=1",      lift_fmax, FP_ADD,        FP_ADD)
    FP_INSN(FMINNM, "00011110", "1 Rm:5 0111 10 Rn:5 Rd:5 N=1 op=1", lift_fmax, FP_ADD,        FP_ADD)
    FP_INSN(FNMUL,  "00011110", "1 Rm:5 1000 10 Rn:5 Rd:5 op=1",     lift_fmul, FP_MUL_SINGLE, FP_MUL_DOUBLE)

    FP_INSN(FMADD,  "00011111", "0 Rm:5 0 Ra:5 Rn:5 Rd:5",          lift_fmadd, FP_MAC_SINGLE, FP_MAC_DOUBLE)
    FP_INSN(FMSUB,  "00011111", "0 Rm:5 1 Ra:5 Rn:5 Rd:5 op=1",     lift_fmadd, FP_MAC_SINGLE, FP_MAC_DOUBLE)
    FP_INSN(FNMADD, "00011111", "1 Rm:5 0 Ra:5 Rn:5 Rd:5 N=1 op=1", lift_fmadd, FP_MAC_SINGLE, FP_MAC_DOUBLE)
    FP_INSN(FNMSUB, "00011111", "1 Rm:5 1 Ra:5 Rn:5 Rd:5 N=1",      lift_fmadd, FP_MAC_SINGLE, FP_MAC_DOUBLE)

    FP_INSN(FCMP,  "00011110", "1 Rm:5  00 1000 Rn:5 00 000",      lift_fcmp,      FP_COMPARE, FP_COMPARE)
    FP_INSN(FCMP,  "00011110", "1 xxxxx 00 1000 Rn:5 01 000",      lift_fcmp_zero, FP_COMPARE, FP_COMPARE)
    FP_INSN(FCMPE, "00011110", "1 Rm:5  00 1000 Rn:5 10 000 op=1", lift_fcmp,      FP_COMPARE, FP_COMPARE)
    FP_INSN(FCMPE, "00011110", "1 xxxxx 00 1000 Rn:5 11 000 op=1", lift_fcmp_zero, FP_COMPARE, FP_COMPARE)

    FP_INSN(FCCMP,  "00011110", "1 Rm:5 cond:4 01 Rn:5 0 nzcv:4",      lift_fccmp, FP_COMPARE, FP_COMPARE)
    FP_INSN(FCCMPE, "00011110", "1 Rm:5 cond:4 01 Rn:5 1 nzcv:4 op=1", lift_fccmp, FP_COMPARE, FP_COMPARE)
    FP_INSN(FCSEL,  "00011110", "1 Rm:5 cond:4 11 Rn:5 Rd:5",          lift_fcsel, FP_MOVE,    FP_MOVE)
    /* clang-format on */
};

const struct decode_table a64_fp_arithmetic_table = DECODE_TABLE(rows);
