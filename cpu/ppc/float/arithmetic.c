/*
 * The rows and lifters of floating-point moves, arithmetic, conversions and comparisons, and of the VSX scalar
 * instructions that match them. See "Floating-Point Facility" in Book I of the Power ISA.
 */
#include <assert.h>

#include "cpu/ppc/float/status.h"
#include "cpu/ppc/float/tables.h"

/* The flags of a variant. Its low byte is whatever else the lifter takes, such as an IR operation. */
enum {
    S = 1 << 8,    /* Single precision. */
    WIDE = 1 << 9, /* A conversion's integer has 64 bits, not 32. */
    UNSIGNED = 1 << 10,
    Z = 1 << 11, /* Rounds toward zero. */
    M = 1 << 12, /* In a VSX multiply-add the target is a factor, not the addend. */
};

static_assert(IR_OPCODE_COUNT <= UINT8_MAX + 1, "an IR operation lies below the flags of a variant");

/* The variants of a multiply-add. */
enum {
    SUB = FP_NEGATE_ADDEND,
    NEG = FP_NEGATE_RESULT,
};

static uint8_t base_variant(const struct ppc_fields *f)
{
    return (uint8_t)f->variant;
}

static struct ir_fp precision(const struct ppc_fields *f)
{
    return (struct ir_fp){ .format = f->variant & S ? FP_SINGLE_IN_DOUBLE : FP_DOUBLE };
}

static void finish(struct lifter *l, const struct ppc_fields *f, ir_ref result)
{
    set_fpr(l, f->FRT, result);
    ppc_record_fpscr(l, f);
}

/* ---- Moves, which leave the FPSCR alone ---- */

static void lift_fmr(struct lifter *l, const struct ppc_fields *f)
{
    finish(l, f, fpr(l, f->FRB));
}

/* The variant is the IR's operation. */
static void lift_sign(struct lifter *l, const struct ppc_fields *f)
{
    finish(l, f, ir_unary(l->ir, f->variant, fpr(l, f->FRB)));
}

static void lift_fnabs(struct lifter *l, const struct ppc_fields *f)
{
    finish(l, f, ir_unary(l->ir, IR_FNEG, ir_unary(l->ir, IR_FABS, fpr(l, f->FRB))));
}

/* Compilers move a single with an fcpsgn whose two sources are one register, so that case is lifted as fmr. */
static void lift_fcpsgn(struct lifter *l, const struct ppc_fields *f)
{
    if (f->FRA == f->FRB) {
        lift_fmr(l, f);
        return;
    }
    ir_ref sign = ir_and_imm(l->ir, fpr_bits(l, f->FRA), PPC_SIGN_BIT);
    finish(l, f, ir_or(l->ir, sign, ir_and_imm(l->ir, fpr_bits(l, f->FRB), ~PPC_SIGN_BIT)));
}

static void lift_fmrgew(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref high = ir_and_imm(l->ir, fpr_bits(l, f->FRA), ~low_mask(32));
    finish(l, f, ir_or(l->ir, high, ir_shr_imm(l->ir, fpr_bits(l, f->FRB), 32)));
}

static void lift_fmrgow(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref high = ir_shl_imm(l->ir, fpr_bits(l, f->FRA), 32);
    finish(l, f, ir_or(l->ir, high, ir_and_imm(l->ir, fpr_bits(l, f->FRB), low_mask(32))));
}

/*
 * Gives FRC if FRA >= 0, and otherwise FRB. The test is on FRA's bits, since not even a signalling NaN may raise an
 * exception: it passes for +0 up to +infinity, and for -0.
 */
static void lift_fsel(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    ir_ref a = fpr_bits(l, f->FRA);
    ir_ref b = fpr(l, f->FRB);
    ir_ref c = fpr(l, f->FRC);
    ir_ref is_positive = ir_compare_imm(ir, IR_LEU, a, PPC_INFINITY);

    finish(l, f, ir_select(ir, ir_or(ir, is_positive, ir_compare_imm(ir, IR_EQ, a, PPC_SIGN_BIT)), c, b));
}

/* ---- Arithmetic ---- */

/* The variant is the IR's operation. A row names one of FRB and FRC, and the other is 0. */
static void lift_binary(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref a = fpr(l, f->FRA);
    ir_ref b = fpr(l, f->FRB | f->FRC);
    finish(l, f, ppc_float(l, base_variant(f), precision(f), a, b, IR_NONE));
}

static void lift_fsqrt(struct lifter *l, const struct ppc_fields *f)
{
    finish(l, f, ppc_float(l, IR_FSQRT, precision(f), fpr(l, f->FRB), IR_NONE, IR_NONE));
}

static void multiply_add(struct lifter *l, const struct ppc_fields *f, unsigned factor, unsigned addend)
{
    struct ir_fp fp = precision(f);
    ir_ref a = fpr(l, f->FRA);
    ir_ref c = fpr(l, factor);

    fp.options = base_variant(f);
    finish(l, f, ppc_float(l, IR_FMUL_ADD, fp, a, c, fpr(l, addend)));
}

static void lift_fma(struct lifter *l, const struct ppc_fields *f)
{
    multiply_add(l, f, f->FRC, f->FRB);
}

static void lift_xma(struct lifter *l, const struct ppc_fields *f)
{
    multiply_add(l, f, f->variant & M ? f->T : f->B, f->variant & M ? f->B : f->T);
}

/* The manual only bounds the error of an estimate, and cores differ. So an estimate is lifted as a true division. */
static void finish_reciprocal(struct lifter *l, const struct ppc_fields *f, ir_ref divisor)
{
    finish(l, f, ppc_float(l, IR_FDIV, precision(f), ir_const(l->ir, IR_F64, PPC_ONE), divisor, IR_NONE));
}

static void lift_fre(struct lifter *l, const struct ppc_fields *f)
{
    finish_reciprocal(l, f, fpr(l, f->FRB));
}

static void lift_frsqrte(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_fp fp = { .format = FP_DOUBLE };
    finish_reciprocal(l, f, ir_float(l->ir, IR_FSQRT, fp, fpr(l, f->FRB), IR_NONE, IR_NONE));
}

/* ---- Rounding and conversion ---- */

static void lift_frsp(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_fp fp = { .format = FP_DOUBLE, .to = FP_SINGLE_IN_DOUBLE };
    finish(l, f, ppc_float(l, IR_FCONVERT, fp, fpr(l, f->FRB), IR_NONE, IR_NONE));
}

/* The variant is an enum fp_rounding. */
static void lift_fri(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_fp fp = { .format = FP_DOUBLE, .options = IR_FP_OWN_ROUNDING, .rounding = f->variant };
    finish(l, f, ppc_float(l, IR_FROUND, fp, fpr(l, f->FRB), IR_NONE, IR_NONE));
}

static struct fp_integer_type integer_type(const struct ppc_fields *f)
{
    return (struct fp_integer_type){ .width = f->variant & WIDE ? 64 : 32, .is_signed = !(f->variant & UNSIGNED) };
}

/* The high half is undefined after a conversion to a word. */
static void lift_fcti(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_fp fp = { .format = FP_DOUBLE, .integer = integer_type(f) };

    if (f->variant & Z) {
        fp.options = IR_FP_OWN_ROUNDING;
        fp.rounding = FP_ROUND_TO_ZERO;
    }
    finish(l, f, ppc_float(l, IR_FTO_INTEGER, fp, fpr(l, f->FRB), IR_NONE, IR_NONE));
}

static void lift_fcfi(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_fp fp = precision(f);

    fp.integer = integer_type(f);
    finish(l, f, ppc_float(l, IR_FFROM_INTEGER, fp, fpr_bits(l, f->FRB), IR_NONE, IR_NONE));
}

/* ---- Comparisons ---- */

/* The variant is the IR's options. */
static void lift_fcmp(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_fp fp = { .format = FP_DOUBLE, .options = f->variant };
    ir_ref a = fpr(l, f->FRA);
    ppc_set_relation(l, f->BF, ir_float(l->ir, IR_FCOMPARE, fp, a, fpr(l, f->FRB), IR_NONE));
}

/* clang-format off */
static const struct ppc_row rows[] = {
    INSN("fmr",    "111111 FRT:5 00000 FRB:5 0001001000 Rc:1",  FP_MOVE, FPU,      lift_fmr),
    INSN("fneg",   "111111 FRT:5 00000 FRB:5 0000101000 Rc:1",  FP_MOVE, FPU,      lift_sign, IR_FNEG),
    INSN("fabs",   "111111 FRT:5 00000 FRB:5 0100001000 Rc:1",  FP_MOVE, FPU,      lift_sign, IR_FABS),
    INSN("fnabs",  "111111 FRT:5 00000 FRB:5 0010001000 Rc:1",  FP_MOVE, FPU,      lift_fnabs),
    INSN("fcpsgn", "111111 FRT:5 FRA:5 FRB:5 0000001000 Rc:1",  FP_MOVE, V2_05,    lift_fcpsgn),
    INSN("fmrgew", "111111 FRT:5 FRA:5 FRB:5 1111000110 0",     FP_MOVE, V2_07,    lift_fmrgew),
    INSN("fmrgow", "111111 FRT:5 FRA:5 FRB:5 1101000110 0",     FP_MOVE, V2_07,    lift_fmrgow),
    INSN("fsel",   "111111 FRT:5 FRA:5 FRB:5 FRC:5 10111 Rc:1", FP_ADD,  GRAPHICS, lift_fsel),

    INSN("fadd",  "111111 FRT:5 FRA:5 FRB:5 00000 10101 Rc:1", FP_ADD,        FPU, lift_binary, IR_FADD),
    INSN("fadds", "111011 FRT:5 FRA:5 FRB:5 00000 10101 Rc:1", FP_ADD,        FPU, lift_binary, IR_FADD | S),
    INSN("fsub",  "111111 FRT:5 FRA:5 FRB:5 00000 10100 Rc:1", FP_ADD,        FPU, lift_binary, IR_FSUB),
    INSN("fsubs", "111011 FRT:5 FRA:5 FRB:5 00000 10100 Rc:1", FP_ADD,        FPU, lift_binary, IR_FSUB | S),
    INSN("fmul",  "111111 FRT:5 FRA:5 00000 FRC:5 11001 Rc:1", FP_MUL_DOUBLE, FPU, lift_binary, IR_FMUL),
    INSN("fmuls", "111011 FRT:5 FRA:5 00000 FRC:5 11001 Rc:1", FP_MUL_SINGLE, FPU, lift_binary, IR_FMUL | S),
    INSN("fdiv",  "111111 FRT:5 FRA:5 FRB:5 00000 10010 Rc:1", FP_DIV_DOUBLE, FPU, lift_binary, IR_FDIV),
    INSN("fdivs", "111011 FRT:5 FRA:5 FRB:5 00000 10010 Rc:1", FP_DIV_SINGLE, FPU, lift_binary, IR_FDIV | S),

    INSN("fsqrt",    "111111 FRT:5 00000 FRB:5 00000 10110 Rc:1", FP_SQRT_DOUBLE, FSQRT,    lift_fsqrt),
    INSN("fsqrts",   "111011 FRT:5 00000 FRB:5 00000 10110 Rc:1", FP_SQRT_SINGLE, FSQRT,    lift_fsqrt, S),
    INSN("fre",      "111111 FRT:5 00000 FRB:5 00000 11000 Rc:1", FP_ESTIMATE,    V2_02,    lift_fre),
    INSN("fres",     "111011 FRT:5 00000 FRB:5 00000 11000 Rc:1", FP_ESTIMATE,    GRAPHICS, lift_fre, S),
    INSN("frsqrte",  "111111 FRT:5 00000 FRB:5 00000 11010 Rc:1", FP_ESTIMATE,    GRAPHICS, lift_frsqrte),
    INSN("frsqrtes", "111011 FRT:5 00000 FRB:5 00000 11010 Rc:1", FP_ESTIMATE,    V2_02,    lift_frsqrte, S),

    INSN("fmadd",   "111111 FRT:5 FRA:5 FRB:5 FRC:5 11101 Rc:1", FP_MAC_DOUBLE, FPU, lift_fma),
    INSN("fmadds",  "111011 FRT:5 FRA:5 FRB:5 FRC:5 11101 Rc:1", FP_MAC_SINGLE, FPU, lift_fma, S),
    INSN("fmsub",   "111111 FRT:5 FRA:5 FRB:5 FRC:5 11100 Rc:1", FP_MAC_DOUBLE, FPU, lift_fma, SUB),
    INSN("fmsubs",  "111011 FRT:5 FRA:5 FRB:5 FRC:5 11100 Rc:1", FP_MAC_SINGLE, FPU, lift_fma, SUB | S),
    INSN("fnmadd",  "111111 FRT:5 FRA:5 FRB:5 FRC:5 11111 Rc:1", FP_MAC_DOUBLE, FPU, lift_fma, NEG),
    INSN("fnmadds", "111011 FRT:5 FRA:5 FRB:5 FRC:5 11111 Rc:1", FP_MAC_SINGLE, FPU, lift_fma, NEG | S),
    INSN("fnmsub",  "111111 FRT:5 FRA:5 FRB:5 FRC:5 11110 Rc:1", FP_MAC_DOUBLE, FPU, lift_fma, NEG | SUB),
    INSN("fnmsubs", "111011 FRT:5 FRA:5 FRB:5 FRC:5 11110 Rc:1", FP_MAC_SINGLE, FPU, lift_fma, NEG | SUB | S),

    INSN("frsp", "111111 FRT:5 00000 FRB:5 0000001100 Rc:1", FP_CONVERT, FPU,   lift_frsp),
    INSN("frin", "111111 FRT:5 00000 FRB:5 0110001000 Rc:1", FP_CONVERT, V2_02, lift_fri, FP_ROUND_NEAREST_AWAY),
    INSN("friz", "111111 FRT:5 00000 FRB:5 0110101000 Rc:1", FP_CONVERT, V2_02, lift_fri, FP_ROUND_TO_ZERO),
    INSN("frip", "111111 FRT:5 00000 FRB:5 0111001000 Rc:1", FP_CONVERT, V2_02, lift_fri, FP_ROUND_UP),
    INSN("frim", "111111 FRT:5 00000 FRB:5 0111101000 Rc:1", FP_CONVERT, V2_02, lift_fri, FP_ROUND_DOWN),

    INSN("fctiw",   "111111 FRT:5 00000 FRB:5 0000001110 Rc:1", FP_CONVERT, FPU,   lift_fcti),
    INSN("fctiwz",  "111111 FRT:5 00000 FRB:5 0000001111 Rc:1", FP_CONVERT, FPU,   lift_fcti, Z),
    INSN("fctiwu",  "111111 FRT:5 00000 FRB:5 0010001110 Rc:1", FP_CONVERT, V2_06, lift_fcti, UNSIGNED),
    INSN("fctiwuz", "111111 FRT:5 00000 FRB:5 0010001111 Rc:1", FP_CONVERT, V2_06, lift_fcti, UNSIGNED | Z),
    INSN("fctid",   "111111 FRT:5 00000 FRB:5 1100101110 Rc:1", FP_CONVERT, 64,    lift_fcti, WIDE),
    INSN("fctidz",  "111111 FRT:5 00000 FRB:5 1100101111 Rc:1", FP_CONVERT, 64,    lift_fcti, WIDE | Z),
    INSN("fctidu",  "111111 FRT:5 00000 FRB:5 1110101110 Rc:1", FP_CONVERT, V2_06, lift_fcti, WIDE | UNSIGNED),
    INSN("fctiduz", "111111 FRT:5 00000 FRB:5 1110101111 Rc:1", FP_CONVERT, V2_06, lift_fcti, WIDE | UNSIGNED | Z),
    INSN("fcfid",   "111111 FRT:5 00000 FRB:5 1101001110 Rc:1", FP_CONVERT, 64,    lift_fcfi, WIDE),
    INSN("fcfids",  "111011 FRT:5 00000 FRB:5 1101001110 Rc:1", FP_CONVERT, V2_06, lift_fcfi, WIDE | S),
    INSN("fcfidu",  "111111 FRT:5 00000 FRB:5 1111001110 Rc:1", FP_CONVERT, V2_06, lift_fcfi, WIDE | UNSIGNED),
    INSN("fcfidus", "111011 FRT:5 00000 FRB:5 1111001110 Rc:1", FP_CONVERT, V2_06, lift_fcfi, WIDE | UNSIGNED | S),

    INSN("fcmpu", "111111 BF:3 00 FRA:5 FRB:5 0000000000 0", FP_COMPARE, FPU, lift_fcmp),
    INSN("fcmpo", "111111 BF:3 00 FRA:5 FRB:5 0000100000 0", FP_COMPARE, FPU, lift_fcmp, IR_FP_SIGNALLING),

    INSN("xsnegdp",   "111100 T:5 00000 B:5 101111001 BX:1 TX:1",   FP_MOVE, VSX, lift_sign, IR_FNEG),
    INSN("xsabsdp",   "111100 T:5 00000 B:5 101011001 BX:1 TX:1",   FP_MOVE, VSX, lift_sign, IR_FABS),
    INSN("xsnabsdp",  "111100 T:5 00000 B:5 101101001 BX:1 TX:1",   FP_MOVE, VSX, lift_fnabs),
    INSN("xscpsgndp", "111100 T:5 A:5 B:5 10110000 AX:1 BX:1 TX:1", FP_MOVE, VSX, lift_fcpsgn),

    INSN("xsadddp", "111100 T:5 A:5 B:5 00100000 AX:1 BX:1 TX:1", FP_ADD,        VSX,   lift_binary, IR_FADD),
    INSN("xsaddsp", "111100 T:5 A:5 B:5 00000000 AX:1 BX:1 TX:1", FP_ADD,        V2_07, lift_binary, IR_FADD | S),
    INSN("xssubdp", "111100 T:5 A:5 B:5 00101000 AX:1 BX:1 TX:1", FP_ADD,        VSX,   lift_binary, IR_FSUB),
    INSN("xssubsp", "111100 T:5 A:5 B:5 00001000 AX:1 BX:1 TX:1", FP_ADD,        V2_07, lift_binary, IR_FSUB | S),
    INSN("xsmuldp", "111100 T:5 A:5 B:5 00110000 AX:1 BX:1 TX:1", FP_MUL_DOUBLE, VSX,   lift_binary, IR_FMUL),
    INSN("xsmulsp", "111100 T:5 A:5 B:5 00010000 AX:1 BX:1 TX:1", FP_MUL_SINGLE, V2_07, lift_binary, IR_FMUL | S),
    INSN("xsdivdp", "111100 T:5 A:5 B:5 00111000 AX:1 BX:1 TX:1", FP_DIV_DOUBLE, VSX,   lift_binary, IR_FDIV),
    INSN("xsdivsp", "111100 T:5 A:5 B:5 00011000 AX:1 BX:1 TX:1", FP_DIV_SINGLE, V2_07, lift_binary, IR_FDIV | S),

    INSN("xssqrtdp",   "111100 T:5 00000 B:5 001001011 BX:1 TX:1", FP_SQRT_DOUBLE, VSX,   lift_fsqrt),
    INSN("xssqrtsp",   "111100 T:5 00000 B:5 000001011 BX:1 TX:1", FP_SQRT_SINGLE, V2_07, lift_fsqrt, S),
    INSN("xsredp",     "111100 T:5 00000 B:5 001011010 BX:1 TX:1", FP_ESTIMATE,    VSX,   lift_fre),
    INSN("xsresp",     "111100 T:5 00000 B:5 000011010 BX:1 TX:1", FP_ESTIMATE,    V2_07, lift_fre, S),
    INSN("xsrsqrtedp", "111100 T:5 00000 B:5 001001010 BX:1 TX:1", FP_ESTIMATE,    VSX,   lift_frsqrte),
    INSN("xsrsqrtesp", "111100 T:5 00000 B:5 000001010 BX:1 TX:1", FP_ESTIMATE,    V2_07, lift_frsqrte, S),

    INSN("xsmaddadp",  "111100 T:5 A:5 B:5 00100001 AX:1 BX:1 TX:1", FP_MAC_DOUBLE, VSX,   lift_xma),
    INSN("xsmaddasp",  "111100 T:5 A:5 B:5 00000001 AX:1 BX:1 TX:1", FP_MAC_SINGLE, V2_07, lift_xma, S),
    INSN("xsmaddmdp",  "111100 T:5 A:5 B:5 00101001 AX:1 BX:1 TX:1", FP_MAC_DOUBLE, VSX,   lift_xma, M),
    INSN("xsmaddmsp",  "111100 T:5 A:5 B:5 00001001 AX:1 BX:1 TX:1", FP_MAC_SINGLE, V2_07, lift_xma, M | S),
    INSN("xsmsubadp",  "111100 T:5 A:5 B:5 00110001 AX:1 BX:1 TX:1", FP_MAC_DOUBLE, VSX,   lift_xma, SUB),
    INSN("xsmsubasp",  "111100 T:5 A:5 B:5 00010001 AX:1 BX:1 TX:1", FP_MAC_SINGLE, V2_07, lift_xma, SUB | S),
    INSN("xsmsubmdp",  "111100 T:5 A:5 B:5 00111001 AX:1 BX:1 TX:1", FP_MAC_DOUBLE, VSX,   lift_xma, SUB | M),
    INSN("xsmsubmsp",  "111100 T:5 A:5 B:5 00011001 AX:1 BX:1 TX:1", FP_MAC_SINGLE, V2_07, lift_xma, SUB | M | S),
    INSN("xsnmaddadp", "111100 T:5 A:5 B:5 10100001 AX:1 BX:1 TX:1", FP_MAC_DOUBLE, VSX,   lift_xma, NEG),
    INSN("xsnmaddasp", "111100 T:5 A:5 B:5 10000001 AX:1 BX:1 TX:1", FP_MAC_SINGLE, V2_07, lift_xma, NEG | S),
    INSN("xsnmaddmdp", "111100 T:5 A:5 B:5 10101001 AX:1 BX:1 TX:1", FP_MAC_DOUBLE, VSX,   lift_xma, NEG | M),
    INSN("xsnmaddmsp", "111100 T:5 A:5 B:5 10001001 AX:1 BX:1 TX:1", FP_MAC_SINGLE, V2_07, lift_xma, NEG | M | S),
    INSN("xsnmsubadp", "111100 T:5 A:5 B:5 10110001 AX:1 BX:1 TX:1", FP_MAC_DOUBLE, VSX,   lift_xma, NEG | SUB),
    INSN("xsnmsubasp", "111100 T:5 A:5 B:5 10010001 AX:1 BX:1 TX:1", FP_MAC_SINGLE, V2_07, lift_xma, NEG | SUB | S),
    INSN("xsnmsubmdp", "111100 T:5 A:5 B:5 10111001 AX:1 BX:1 TX:1", FP_MAC_DOUBLE, VSX,   lift_xma, NEG | SUB | M),
    INSN("xsnmsubmsp", "111100 T:5 A:5 B:5 10011001 AX:1 BX:1 TX:1", FP_MAC_SINGLE, V2_07, lift_xma, NEG | SUB | M | S),

    INSN("xsrsp",   "111100 T:5 00000 B:5 100011001 BX:1 TX:1", FP_CONVERT, V2_07, lift_frsp),
    INSN("xsrdpi",  "111100 T:5 00000 B:5 001001001 BX:1 TX:1", FP_CONVERT, VSX,   lift_fri, FP_ROUND_NEAREST_AWAY),
    INSN("xsrdpiz", "111100 T:5 00000 B:5 001011001 BX:1 TX:1", FP_CONVERT, VSX,   lift_fri, FP_ROUND_TO_ZERO),
    INSN("xsrdpip", "111100 T:5 00000 B:5 001101001 BX:1 TX:1", FP_CONVERT, VSX,   lift_fri, FP_ROUND_UP),
    INSN("xsrdpim", "111100 T:5 00000 B:5 001111001 BX:1 TX:1", FP_CONVERT, VSX,   lift_fri, FP_ROUND_DOWN),

    INSN("xscvdpsxds", "111100 T:5 00000 B:5 101011000 BX:1 TX:1", FP_CONVERT, VSX,   lift_fcti, WIDE | Z),
    INSN("xscvdpuxds", "111100 T:5 00000 B:5 101001000 BX:1 TX:1", FP_CONVERT, VSX,   lift_fcti, WIDE | UNSIGNED | Z),
    INSN("xscvsxddp",  "111100 T:5 00000 B:5 101111000 BX:1 TX:1", FP_CONVERT, VSX,   lift_fcfi, WIDE),
    INSN("xscvsxdsp",  "111100 T:5 00000 B:5 100111000 BX:1 TX:1", FP_CONVERT, V2_07, lift_fcfi, WIDE | S),
    INSN("xscvuxddp",  "111100 T:5 00000 B:5 101101000 BX:1 TX:1", FP_CONVERT, VSX,   lift_fcfi, WIDE | UNSIGNED),
    INSN("xscvuxdsp",  "111100 T:5 00000 B:5 100101000 BX:1 TX:1", FP_CONVERT, V2_07, lift_fcfi, WIDE | UNSIGNED | S),

    INSN("xscmpudp", "111100 BF:3 00 A:5 B:5 00100011 AX:1 BX:1 0", FP_COMPARE, VSX, lift_fcmp),
    INSN("xscmpodp", "111100 BF:3 00 A:5 B:5 00101011 AX:1 BX:1 0", FP_COMPARE, VSX, lift_fcmp, IR_FP_SIGNALLING),
};
/* clang-format on */

const struct decode_table ppc_float_table = DECODE_TABLE(rows);
