/*
 * The rows and lifters of the VSX scalar instructions that no floating-point instruction resembles. The others are in
 * cpu/ppc/float/arithmetic.c. See "Vector-Scalar Floating-Point Operations" in Book I of the Power ISA.
 */
#include "cpu/ppc/float/status.h"
#include "cpu/ppc/vector/operands.h"
#include "cpu/ppc/vsx/tables.h"

static ir_ref compare(struct lifter *l, const struct ppc_fields *f, unsigned options)
{
    struct ir_fp fp = { .format = FP_DOUBLE, .options = options };
    ir_ref a = fpr(l, f->A);
    return ir_float(l->ir, IR_FCOMPARE, fp, a, fpr(l, f->B), IR_NONE);
}

/* ---- Masks, minimums and maximums. The variant is the enum ir_condition under which A wins. ---- */

/* Gives all ones if the condition holds, as the negation of 1. Only the test for equality accepts a quiet NaN. */
static void lift_xscmp(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    ir_ref holds = ir_in_set(ir, f->variant, compare(l, f, f->variant == IR_EQ ? 0 : IR_FP_SIGNALLING));
    set_vsr(l, f->T, scalar_and_zero(ir, ir_negate(ir, ir_resize(ir, IR_I64, holds))));
}

/* The maximum or minimum as IEEE 754 has it. */
static void lift_extreme(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_fp fp = { .format = FP_DOUBLE, .options = IR_FP_PREFER_NUMBER };
    ir_ref a = fpr(l, f->A);
    set_fpr(l, f->T, ir_float(l->ir, f->variant == IR_GT ? IR_FMAX : IR_FMIN, fp, a, fpr(l, f->B), IR_NONE));
}

/* The maximum or minimum as C's conditional operator has it. */
static void lift_extreme_c(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref a_wins = ir_in_set(l->ir, f->variant, compare(l, f, 0));
    ir_ref a = fpr(l, f->A);
    set_fpr(l, f->T, ir_select(l->ir, a_wins, a, fpr(l, f->B)));
}

/*
 * The maximum or minimum as Java has it: the first NaN wins, unchanged, and -0 is below +0. Other equal numbers have
 * equal bits.
 */
static void lift_extreme_j(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    ir_ref relation = compare(l, f, 0);
    ir_ref a = fpr_bits(l, f->A);
    ir_ref b = fpr_bits(l, f->B);
    ir_ref a_is_nan = ir_compare_imm(ir, IR_GTU, ir_shl_imm(ir, a, 1), PPC_INFINITY << 1);
    ir_ref winner = ir_select(ir, ir_or(ir, a_is_nan, ir_in_set(ir, f->variant, relation)), a, b);
    /* Equal operands differ only as zeros of both signs. AND then gives +0, and OR gives -0. */
    ir_ref tie = ir_binary(ir, f->variant == IR_GT ? IR_AND : IR_OR, a, b);

    set_fpr(l, f->T, ir_select(ir, ir_in_set(ir, IR_EQ, relation), tie, winner));
}

/* ---- Rounding and conversion ---- */

static void lift_xsrdpic(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_fp fp = { .format = FP_DOUBLE, .options = IR_FP_REPORT_INEXACT };
    set_fpr(l, f->T, ppc_float(l, IR_FROUND, fp, fpr(l, f->B), IR_NONE, IR_NONE));
}

/* The manual puts a word in one half of the scalar. Silicon puts it in both, and compilers rely on that. */
static void set_both_words(struct lifter *l, unsigned n, ir_ref word)
{
    set_fpr(l, n, ir_vsplat(l->ir, IR_LANE_U32, word, 0));
}

static ir_ref first_word(struct lifter *l, unsigned n)
{
    return ir_vextract(l->ir, IR_F32, IR_LANE_U32, ir_resize(l->ir, IR_V128, fpr(l, n)), 1);
}

static ir_ref convert(struct lifter *l, enum fp_format from, enum fp_format to, ir_ref value)
{
    return ppc_float(l, IR_FCONVERT, (struct ir_fp){ .format = from, .to = to }, value, IR_NONE, IR_NONE);
}

static void lift_xscvdpxws(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_fp fp = { .format = FP_DOUBLE, .options = IR_FP_OWN_ROUNDING, .rounding = FP_ROUND_TO_ZERO };

    fp.integer = integer_type_of(lane_of(f));
    set_both_words(l, f->T, ppc_float(l, IR_FTO_INTEGER, fp, fpr(l, f->B), IR_NONE, IR_NONE));
}

static void lift_xscvdpsp(struct lifter *l, const struct ppc_fields *f)
{
    set_both_words(l, f->T, convert(l, FP_DOUBLE, FP_SINGLE, fpr(l, f->B)));
}

static void lift_xscvspdp(struct lifter *l, const struct ppc_fields *f)
{
    set_fpr(l, f->T, convert(l, FP_SINGLE, FP_DOUBLE, first_word(l, f->B)));
}

/* xscvdpspn and xscvspdpn convert as stfs and lfs do. */
static void lift_xscvdpspn(struct lifter *l, const struct ppc_fields *f)
{
    set_both_words(l, f->T, ir_unary(l->ir, IR_FNARROW_BITS, fpr(l, f->B)));
}

static void lift_xscvspdpn(struct lifter *l, const struct ppc_fields *f)
{
    set_fpr(l, f->T, ir_unary(l->ir, IR_FWIDEN_BITS, first_word(l, f->B)));
}

static void lift_xscvdphp(struct lifter *l, const struct ppc_fields *f)
{
    set_fpr(l, f->T, convert(l, FP_DOUBLE, FP_HALF, fpr(l, f->B)));
}

static void lift_xscvhpdp(struct lifter *l, const struct ppc_fields *f)
{
    set_fpr(l, f->T, convert(l, FP_HALF, FP_DOUBLE, ir_resize(l->ir, IR_F32, fpr(l, f->B))));
}

/* clang-format off */
static const struct ppc_row rows[] = {
    INSN("xscmpeqdp", "111100 T:5 A:5 B:5 00000011 AX:1 BX:1 TX:1", FP_COMPARE, V3_0, lift_xscmp, IR_EQ),
    INSN("xscmpgtdp", "111100 T:5 A:5 B:5 00001011 AX:1 BX:1 TX:1", FP_COMPARE, V3_0, lift_xscmp, IR_GT),
    INSN("xscmpgedp", "111100 T:5 A:5 B:5 00010011 AX:1 BX:1 TX:1", FP_COMPARE, V3_0, lift_xscmp, IR_GE),
    INSN("xsmaxdp",   "111100 T:5 A:5 B:5 10100000 AX:1 BX:1 TX:1", FP_COMPARE, VSX,  lift_extreme, IR_GT),
    INSN("xsmindp",   "111100 T:5 A:5 B:5 10101000 AX:1 BX:1 TX:1", FP_COMPARE, VSX,  lift_extreme, IR_LT),
    INSN("xsmaxcdp",  "111100 T:5 A:5 B:5 10000000 AX:1 BX:1 TX:1", FP_COMPARE, V3_0, lift_extreme_c, IR_GT),
    INSN("xsmincdp",  "111100 T:5 A:5 B:5 10001000 AX:1 BX:1 TX:1", FP_COMPARE, V3_0, lift_extreme_c, IR_LT),
    INSN("xsmaxjdp",  "111100 T:5 A:5 B:5 10010000 AX:1 BX:1 TX:1", FP_COMPARE, V3_0, lift_extreme_j, IR_GT),
    INSN("xsminjdp",  "111100 T:5 A:5 B:5 10011000 AX:1 BX:1 TX:1", FP_COMPARE, V3_0, lift_extreme_j, IR_LT),

    INSN("xsrdpic",    "111100 T:5 00000 B:5 001101011 BX:1 TX:1", FP_CONVERT, VSX,   lift_xsrdpic),
    INSN("xscvdpsxws", "111100 T:5 00000 B:5 001011000 BX:1 TX:1", FP_CONVERT, VSX,   lift_xscvdpxws, S32),
    INSN("xscvdpuxws", "111100 T:5 00000 B:5 001001000 BX:1 TX:1", FP_CONVERT, VSX,   lift_xscvdpxws, U32),
    INSN("xscvdpsp",   "111100 T:5 00000 B:5 100001001 BX:1 TX:1", FP_CONVERT, VSX,   lift_xscvdpsp),
    INSN("xscvspdp",   "111100 T:5 00000 B:5 101001001 BX:1 TX:1", FP_CONVERT, VSX,   lift_xscvspdp),
    INSN("xscvdpspn",  "111100 T:5 00000 B:5 100001011 BX:1 TX:1", FP_CONVERT, V2_07, lift_xscvdpspn),
    INSN("xscvspdpn",  "111100 T:5 00000 B:5 101001011 BX:1 TX:1", FP_MOVE,    V2_07, lift_xscvspdpn),
    INSN("xscvdphp",   "111100 T:5 10001 B:5 101011011 BX:1 TX:1", FP_CONVERT, V3_0,  lift_xscvdphp),
    INSN("xscvhpdp",   "111100 T:5 10000 B:5 101011011 BX:1 TX:1", FP_CONVERT, V3_0,  lift_xscvhpdp),
};
/* clang-format on */

const struct decode_table ppc_vsx_scalar_table = DECODE_TABLE(rows);
