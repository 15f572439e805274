/*
 * The lifters of multiplication and division. A multiply-accumulate whose Ra is the PC adds nothing: MLA is then MUL,
 * and so on. See "Multiply instructions" and "Divide instructions" in the ARMv7-A Architecture Reference Manual.
 */
#include "cpu/arm/a32/base/lifters.h"
#include "cpu/arm/a32/lift/operands.h"

static ir_ref addend(struct lifter *l, const struct a32_fields *f)
{
    return f->Ra == ARM_PC ? a32_const(l, 0) : a32_get(l, f->Ra);
}

static ir_ref widen(struct lifter *l, ir_ref word, bool is_unsigned)
{
    return is_unsigned ? ir_resize(l->ir, IR_I64, word) : ir_sign_extend(l->ir, IR_I64, word, 32);
}

static ir_ref product(struct lifter *l, const struct a32_fields *f)
{
    ir_ref n = a32_get(l, f->Rn);
    return ir_mul(l->ir, n, a32_get(l, f->Rm));
}

static ir_ref long_product(struct lifter *l, const struct a32_fields *f)
{
    ir_ref n = widen(l, a32_get(l, f->Rn), f->U);
    return ir_mul(l->ir, n, widen(l, a32_get(l, f->Rm), f->U));
}

static ir_ref product_of_halves(struct lifter *l, const struct a32_fields *f, bool n_top, bool m_top)
{
    ir_ref n = a32_signed_half(l, a32_get(l, f->Rn), n_top);
    return ir_mul(l->ir, n, a32_signed_half(l, a32_get(l, f->Rm), m_top));
}

void a32_mla(struct lifter *l, const struct a32_fields *f)
{
    ir_ref result = product(l, f);

    result = ir_add(l->ir, result, addend(l, f));
    a32_set(l, f->Rd, result);
    if (f->S)
        a32_set_nz(l, result);
}

void a32_mls(struct lifter *l, const struct a32_fields *f)
{
    ir_ref subtrahend = product(l, f);
    a32_set(l, f->Rd, ir_sub(l->ir, a32_get(l, f->Ra), subtrahend));
}

static void finish_long(struct lifter *l, const struct a32_fields *f, ir_ref result)
{
    a32_set_pair(l, f->RdLo, f->RdHi, result);
    if (f->S)
        a32_set_nz(l, result);
}

static void accumulate_long(struct lifter *l, const struct a32_fields *f, ir_ref value)
{
    finish_long(l, f, ir_add(l->ir, value, a32_get_pair(l, f->RdLo, f->RdHi)));
}

void a32_mull(struct lifter *l, const struct a32_fields *f)
{
    finish_long(l, f, long_product(l, f));
}

void a32_mlal(struct lifter *l, const struct a32_fields *f)
{
    accumulate_long(l, f, long_product(l, f));
}

void a32_umaal(struct lifter *l, const struct a32_fields *f)
{
    ir_ref result = long_product(l, f);

    result = ir_add(l->ir, result, widen(l, a32_get(l, f->RdLo), true));
    finish_long(l, f, ir_add(l->ir, result, widen(l, a32_get(l, f->RdHi), true)));
}

/* Division by zero gives 0, as it does in the IR, unless an M-profile processor is set to trap it. */
void a32_divide(struct lifter *l, const struct a32_fields *f)
{
    if (l->guest->traps_division_by_zero) {
        ir_if(l->ir, ir_compare_imm(l->ir, IR_EQ, a32_get(l, f->Rm), 0));
        lift_trap(l, CPU_EVENT_DIVIDE_BY_ZERO, IR_NONE);
        ir_end_if(l->ir);
        ir_forget_reads(l->ir);
    }

    ir_ref n = a32_get(l, f->Rn);
    a32_set(l, f->Rd, ir_binary(l->ir, f->U ? IR_DIV_UNSIGNED : IR_DIV_SIGNED, n, a32_get(l, f->Rm)));
}

/* The sum wraps, but an overflow sets Q. */
static void accumulate_setting_q(struct lifter *l, const struct a32_fields *f, ir_ref value)
{
    struct ir_sum sum = ir_add_with_flags(l->ir, value, addend(l, f));

    if (f->Ra != ARM_PC)
        a32_set_q_if(l, sum.overflow);
    a32_set(l, f->Rd, sum.result);
}

void a32_smla_xy(struct lifter *l, const struct a32_fields *f)
{
    accumulate_setting_q(l, f, product_of_halves(l, f, f->N, f->M));
}

void a32_smlaw_y(struct lifter *l, const struct a32_fields *f)
{
    ir_ref n = widen(l, a32_get(l, f->Rn), false);
    ir_ref whole = ir_mul(l->ir, n, widen(l, a32_signed_half(l, a32_get(l, f->Rm), f->M), false));
    accumulate_setting_q(l, f, ir_resize(l->ir, IR_I32, ir_shr_imm(l->ir, whole, 16)));
}

void a32_smlal_xy(struct lifter *l, const struct a32_fields *f)
{
    accumulate_long(l, f, widen(l, product_of_halves(l, f, f->N, f->M), false));
}

/* The sum of two products of halves, or with `op` their difference, in 64 bits. M exchanges the halves of Rm. */
static ir_ref dual_product(struct lifter *l, const struct a32_fields *f)
{
    ir_ref bottom = widen(l, product_of_halves(l, f, false, f->M), false);
    ir_ref top = widen(l, product_of_halves(l, f, true, !f->M), false);
    return ir_binary(l->ir, f->op ? IR_SUB : IR_ADD, bottom, top);
}

/* SMLAD, SMLSD, SMUAD and SMUSD. */
void a32_smlad(struct lifter *l, const struct a32_fields *f)
{
    ir_ref products = dual_product(l, f);
    ir_ref exact = ir_add(l->ir, products, widen(l, addend(l, f), false));
    ir_ref result = ir_resize(l->ir, IR_I32, exact);

    a32_set_q_if(l, ir_compare(l->ir, IR_NE, exact, widen(l, result, false)));
    a32_set(l, f->Rd, result);
}

/* SMLALD and SMLSLD. */
void a32_smlald(struct lifter *l, const struct a32_fields *f)
{
    accumulate_long(l, f, dual_product(l, f));
}

/* SMMLA and SMMLS: Rd is the top word of (start << 32) plus or minus Rn * Rm. With R, that is rounded. */
static void most_significant_word(struct lifter *l, const struct a32_fields *f, enum ir_opcode opcode, ir_ref start)
{
    struct ir_builder *ir = l->ir;
    ir_ref scaled = ir_shl_imm(ir, widen(l, start, true), 32);
    ir_ref exact = ir_binary(ir, opcode, scaled, long_product(l, f));
    ir_ref rounded = ir_add_imm(ir, exact, f->R ? 0x80000000 : 0);

    a32_set(l, f->Rd, ir_resize(ir, IR_I32, ir_shr_imm(ir, rounded, 32)));
}

void a32_smmla(struct lifter *l, const struct a32_fields *f)
{
    most_significant_word(l, f, IR_ADD, addend(l, f));
}

void a32_smmls(struct lifter *l, const struct a32_fields *f)
{
    most_significant_word(l, f, IR_SUB, a32_get(l, f->Ra));
}
