/*
 * Instructions that work on the sign, exponent and significand of a floating-point number as bits, and so raise no
 * exception. A quad's sign and exponent are in its doubleword 0, so one lane of that size serves for it. See
 * "Vector-Scalar Floating-Point Operations" in Book I of the Power ISA.
 */
#include "cpu/ppc/float/status.h"
#include "cpu/ppc/vector/operands.h"
#include "cpu/ppc/vsx/tables.h"
#include "support/containers/array.h"

struct layout {
    enum ir_lane lane;
    unsigned fraction_bits;
};

/* Except in the operations on signs, the variant is the precision: single, double or quad. */
enum {
    SP,
    DP,
    QP,
};

/* Of a quad's 112 bits of fraction, 48 lie in doubleword 0. */
static const struct layout layouts[] = {
    [SP] = { .lane = IR_LANE_U32, .fraction_bits = 23 },
    [DP] = { .lane = IR_LANE_U64, .fraction_bits = 52 },
    [QP] = { .lane = IR_LANE_U64, .fraction_bits = 48 },
};

static uint64_t exponent_mask(struct layout layout)
{
    return low_mask(ir_lane_bits(layout.lane) - 1) & ~low_mask(layout.fraction_bits);
}

/* A scalar is worked on in lane 0 of a vector. */
static ir_ref in_lane(struct lifter *l, ir_ref scalar)
{
    return ir_resize(l->ir, IR_V128, scalar);
}

/* Doubleword 0 of `high`, with doubleword 1 of `low`. */
static ir_ref with_high_half(struct ir_builder *ir, ir_ref high, ir_ref low)
{
    return ir_vinsert(ir, IR_LANE_U64, high, 0, low);
}

/* ---- Signs. The operation is the one that is done with the sign bit. ---- */

static ir_ref quad_sign(struct ir_builder *ir)
{
    return ir_vconst(ir, 0, PPC_SIGN_BIT);
}

static void lift_xv_sign(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref b = ppc_vsr(l, f->B);
    set_vsr(l, f->T, ir_vbinary(l->ir, operation_of(f), IR_LANE_U8, b, ir_vsign_bit(l->ir, lane_of(f))));
}

static void lift_quad_sign(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref b = vr(l, f->VRB);
    set_vr(l, f->VRT, ir_vbinary(l->ir, operation_of(f), IR_LANE_U8, b, quad_sign(l->ir)));
}

static void lift_xvcpsgn(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref a = ppc_vsr(l, f->A);
    ir_ref b = ppc_vsr(l, f->B);
    set_vsr(l, f->T, ir_vselect(l->ir, ir_vsign_bit(l->ir, lane_of(f)), a, b));
}

static void lift_xscpsgnqp(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref a = vr(l, f->VRA);
    ir_ref b = vr(l, f->VRB);
    set_vr(l, f->VRT, ir_vselect(l->ir, quad_sign(l->ir), a, b));
}

/* ---- Exponents and significands ---- */

static ir_ref exponents(struct ir_builder *ir, struct layout layout, ir_ref a)
{
    return ir_vshr_imm(ir, layout.lane, and_lanes(ir, layout.lane, a, exponent_mask(layout)), layout.fraction_bits);
}

/* Only a normal number has the leading one. */
static ir_ref significands(struct ir_builder *ir, struct layout layout, ir_ref a)
{
    enum ir_lane lane = layout.lane;
    ir_ref all_ones = ir_vconst_lanes(ir, lane, exponent_mask(layout));
    ir_ref field = ir_vand(ir, a, all_ones);
    ir_ref is_lowest = ir_vequal(ir, lane, field, ir_vzero(ir));
    ir_ref is_special = ir_vor(ir, is_lowest, ir_vequal(ir, lane, field, all_ones));
    ir_ref one = ir_vand_not(ir, ir_vconst_lanes(ir, lane, (uint64_t)1 << layout.fraction_bits), is_special);

    return ir_vor(ir, one, and_lanes(ir, lane, a, low_mask(layout.fraction_bits)));
}

static ir_ref with_exponents(struct ir_builder *ir, struct layout layout, ir_ref a, ir_ref b)
{
    ir_ref field = ir_vshl_imm(ir, layout.lane, b, layout.fraction_bits);
    return ir_vselect(ir, ir_vconst_lanes(ir, layout.lane, exponent_mask(layout)), field, a);
}

static void lift_xvxexp(struct lifter *l, const struct ppc_fields *f)
{
    set_vsr(l, f->T, exponents(l->ir, layouts[f->variant], ppc_vsr(l, f->B)));
}

static void lift_xvxsig(struct lifter *l, const struct ppc_fields *f)
{
    set_vsr(l, f->T, significands(l->ir, layouts[f->variant], ppc_vsr(l, f->B)));
}

static void lift_xviexp(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref a = ppc_vsr(l, f->A);
    set_vsr(l, f->T, with_exponents(l->ir, layouts[f->variant], a, ppc_vsr(l, f->B)));
}

static void lift_xsxexpdp(struct lifter *l, const struct ppc_fields *f)
{
    set_gpr(l, f->RT, exponents(l->ir, layouts[DP], in_lane(l, fpr(l, f->B))));
}

static void lift_xsxsigdp(struct lifter *l, const struct ppc_fields *f)
{
    set_gpr(l, f->RT, significands(l->ir, layouts[DP], in_lane(l, fpr(l, f->B))));
}

static void lift_xsiexpdp(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref a = in_lane(l, gpr(l, f->RA));
    set_fpr(l, f->T, with_exponents(l->ir, layouts[DP], a, in_lane(l, gpr(l, f->RB))));
}

static void lift_xsxexpqp(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref exponent = exponents(l->ir, layouts[QP], vr(l, f->VRB));
    set_vr(l, f->VRT, with_high_half(l->ir, exponent, ir_vzero(l->ir)));
}

static void lift_xsxsigqp(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref b = vr(l, f->VRB);
    set_vr(l, f->VRT, with_high_half(l->ir, significands(l->ir, layouts[QP], b), b));
}

static void lift_xsiexpqp(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref a = vr(l, f->VRA);
    set_vr(l, f->VRT, with_high_half(l->ir, with_exponents(l->ir, layouts[QP], a, vr(l, f->VRB)), a));
}

/* ---- Classes ---- */

/* The bits of DCMX. */
enum {
    NEGATIVE_DENORMAL = 1 << 0,
    POSITIVE_DENORMAL = 1 << 1,
    NEGATIVE_ZERO = 1 << 2,
    POSITIVE_ZERO = 1 << 3,
    NEGATIVE_INFINITY = 1 << 4,
    POSITIVE_INFINITY = 1 << 5,
    ANY_NAN = 1 << 6,
};

#define SMALLEST_NORMAL_SINGLE UINT64_C(0x3810000000000000) /* As a double. */

/* A mask of the lanes that are in one of the classes. Each class is a range of encodings. */
static ir_ref in_classes(struct ir_builder *ir, struct layout layout, uint64_t first_normal, unsigned classes, ir_ref a)
{
    enum ir_lane lane = layout.lane;
    uint64_t sign = (uint64_t)1 << (ir_lane_bits(lane) - 1);
    uint64_t infinity = exponent_mask(layout);
    const struct {
        unsigned class;
        uint64_t first, end;
    } ranges[] = {
        { POSITIVE_ZERO, 0, 1 },
        { POSITIVE_DENORMAL, 1, first_normal },
        { POSITIVE_INFINITY, infinity, infinity + 1 },
        { ANY_NAN, infinity + 1, sign },
        { NEGATIVE_ZERO, sign, sign + 1 },
        { NEGATIVE_DENORMAL, sign + 1, sign + first_normal },
        { NEGATIVE_INFINITY, sign + infinity, sign + infinity + 1 },
        { ANY_NAN, sign + infinity + 1, 2 * sign },
    };
    ir_ref matches = ir_vzero(ir);

    for (size_t i = 0; i < COUNT(ranges); i++) {
        if (!(classes & ranges[i].class))
            continue;
        /* One unsigned comparison tests both ends, since a value below `first` wraps round to a large offset. */
        ir_ref offset = ir_vsub(ir, lane, a, ir_vconst_lanes(ir, lane, ranges[i].first));
        ir_ref length = ir_vconst_lanes(ir, lane, ranges[i].end - ranges[i].first);
        matches = ir_vor(ir, ir_vgreater(ir, lane, length, offset), matches);
    }
    return matches;
}

static uint64_t smallest_normal(struct layout layout)
{
    return (uint64_t)1 << layout.fraction_bits;
}

static void lift_xvtstdc(struct lifter *l, const struct ppc_fields *f)
{
    struct layout layout = layouts[f->variant];
    set_vsr(l, f->T, in_classes(l->ir, layout, smallest_normal(layout), f->DCMX | f->UIM, ppc_vsr(l, f->B)));
}

/*
 * An IR_I64 with the sign, exponent and class of scalar register n. For a quad that is its high half, with bit 0 set if
 * its low half is not zero.
 */
static ir_ref summary(struct lifter *l, const struct ppc_fields *f, unsigned n)
{
    struct ir_builder *ir = l->ir;

    if (f->variant != QP)
        return fpr_bits(l, n);
    ir_ref quad = vr(l, n);
    ir_ref has_more = ir_compare_imm(ir, IR_NE, ir_vextract(ir, IR_I64, IR_LANE_U64, quad, 0), 0);
    return ir_or(ir, ir_resize(ir, IR_I64, has_more), ir_vextract(ir, IR_I64, IR_LANE_U64, quad, 1));
}

/*
 * Sets a field of the condition register: LT is the sign, GT is 0, and EQ says that the class matches. For xststdcsp,
 * SO says that a single cannot hold the number.
 */
static void lift_xststdc(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    struct layout layout = layouts[f->variant == QP ? QP : DP];
    ir_ref b = summary(l, f, f->variant == QP ? f->VRB : f->B);
    uint64_t normal = f->variant == SP ? SMALLEST_NORMAL_SINGLE : smallest_normal(layout);
    ir_ref matches = ir_resize(ir, IR_I64, in_classes(ir, layout, normal, f->DCMX, in_lane(l, b)));
    ir_ref sign = ir_and_imm(ir, ir_sar_imm(ir, b, 63), PPC_FIELD_LT);
    ir_ref field = ir_or(ir, sign, ir_and_imm(ir, matches, PPC_FIELD_EQ));

    if (f->variant == SP) {
        ir_ref as_single = ir_unary(ir, IR_FWIDEN_BITS, ir_unary(ir, IR_FNARROW_BITS, fpr(l, f->B)));
        field = ir_or(ir, field, ir_resize(ir, IR_I64, ir_compare(ir, IR_NE, ir_resize(ir, IR_I64, as_single), b)));
    }
    ppc_set_condition_code(l, f->BF, ir_resize(ir, IR_I32, field));
}

static void lift_xscmpexp(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    uint64_t mask = exponent_mask(layouts[f->variant]);
    ir_ref a = ir_and_imm(ir, summary(l, f, f->variant == QP ? f->VRA : f->A), ~PPC_SIGN_BIT);
    ir_ref b = ir_and_imm(ir, summary(l, f, f->variant == QP ? f->VRB : f->B), ~PPC_SIGN_BIT);
    ir_ref larger = ir_select(ir, ir_compare(ir, IR_GTU, a, b), a, b);
    ir_ref a_exponent = ir_and_imm(ir, a, mask);
    ir_ref b_exponent = ir_and_imm(ir, b, mask);
    ir_ref is_equal = ir_compare(ir, IR_EQ, a_exponent, b_exponent);
    ir_ref is_greater = ir_compare(ir, IR_GTU, a_exponent, b_exponent);
    /* Without its sign, a NaN is above infinity, whose encoding is `mask`. */
    ir_ref has_nan = ir_compare_imm(ir, IR_GTU, larger, mask);
    ir_ref relation = ir_const(ir, IR_I32, FP_LESS);

    relation = ir_select(ir, is_equal, ir_const(ir, IR_I32, FP_EQUAL), relation);
    relation = ir_select(ir, is_greater, ir_const(ir, IR_I32, FP_GREATER), relation);
    relation = ir_select(ir, has_nan, ir_const(ir, IR_I32, FP_UNORDERED), relation);
    ppc_set_relation(l, f->BF, relation);
}

/* clang-format off */
static const struct ppc_row rows[] = {
    INSN("xvabssp",   "111100 T:5 00000 B:5 110011001 BX:1 TX:1",   VECTOR_ALU, VSX,  lift_xv_sign, OP(AND_NOT) | U32),
    INSN("xvabsdp",   "111100 T:5 00000 B:5 111011001 BX:1 TX:1",   VECTOR_ALU, VSX,  lift_xv_sign, OP(AND_NOT) | U64),
    INSN("xvnabssp",  "111100 T:5 00000 B:5 110101001 BX:1 TX:1",   VECTOR_ALU, VSX,  lift_xv_sign, OP(OR) | U32),
    INSN("xvnabsdp",  "111100 T:5 00000 B:5 111101001 BX:1 TX:1",   VECTOR_ALU, VSX,  lift_xv_sign, OP(OR) | U64),
    INSN("xvnegsp",   "111100 T:5 00000 B:5 110111001 BX:1 TX:1",   VECTOR_ALU, VSX,  lift_xv_sign, OP(XOR) | U32),
    INSN("xvnegdp",   "111100 T:5 00000 B:5 111111001 BX:1 TX:1",   VECTOR_ALU, VSX,  lift_xv_sign, OP(XOR) | U64),
    INSN("xvcpsgnsp", "111100 T:5 A:5 B:5 11010000 AX:1 BX:1 TX:1", VECTOR_ALU, VSX,  lift_xvcpsgn, U32),
    INSN("xvcpsgndp", "111100 T:5 A:5 B:5 11110000 AX:1 BX:1 TX:1", VECTOR_ALU, VSX,  lift_xvcpsgn, U64),
    INSN("xsabsqp",   "111111 VRT:5 00000 VRB:5 1100100100 0",      VECTOR_ALU, V3_0, lift_quad_sign, OP(AND_NOT)),
    INSN("xsnabsqp",  "111111 VRT:5 01000 VRB:5 1100100100 0",      VECTOR_ALU, V3_0, lift_quad_sign, OP(OR)),
    INSN("xsnegqp",   "111111 VRT:5 10000 VRB:5 1100100100 0",      VECTOR_ALU, V3_0, lift_quad_sign, OP(XOR)),
    INSN("xscpsgnqp", "111111 VRT:5 VRA:5 VRB:5 0001100100 0",      VECTOR_ALU, V3_0, lift_xscpsgnqp),

    INSN("xvxexpsp",   "111100 T:5 01000 B:5 111011011 BX:1 TX:1",   VECTOR_ALU,  V3_0, lift_xvxexp, SP),
    INSN("xvxexpdp",   "111100 T:5 00000 B:5 111011011 BX:1 TX:1",   VECTOR_ALU,  V3_0, lift_xvxexp, DP),
    INSN("xvxsigsp",   "111100 T:5 01001 B:5 111011011 BX:1 TX:1",   VECTOR_ALU,  V3_0, lift_xvxsig, SP),
    INSN("xvxsigdp",   "111100 T:5 00001 B:5 111011011 BX:1 TX:1",   VECTOR_ALU,  V3_0, lift_xvxsig, DP),
    INSN("xviexpsp",   "111100 T:5 A:5 B:5 11011000 AX:1 BX:1 TX:1", VECTOR_ALU,  V3_0, lift_xviexp, SP),
    INSN("xviexpdp",   "111100 T:5 A:5 B:5 11111000 AX:1 BX:1 TX:1", VECTOR_ALU,  V3_0, lift_xviexp, DP),
    INSN("xsxexpdp",   "111100 RT:5 00000 B:5 101011011 BX:1 0",     FP_TRANSFER, V3_0, lift_xsxexpdp),
    INSN64("xsxsigdp", "111100 RT:5 00001 B:5 101011011 BX:1 0",     FP_TRANSFER, V3_0, lift_xsxsigdp),
    INSN64("xsiexpdp", "111100 T:5 RA:5 RB:5 1110010110 TX:1",       FP_TRANSFER, V3_0, lift_xsiexpdp),
    INSN("xsxexpqp",   "111111 VRT:5 00010 VRB:5 1100100100 0",      VECTOR_ALU,  V3_0, lift_xsxexpqp),
    INSN("xsxsigqp",   "111111 VRT:5 10010 VRB:5 1100100100 0",      VECTOR_ALU,  V3_0, lift_xsxsigqp),
    INSN("xsiexpqp",   "111111 VRT:5 VRA:5 VRB:5 1101100100 0",      VECTOR_ALU,  V3_0, lift_xsiexpqp),

    /* The vector forms keep the low five bits of DCMX apart, as UIM. */
    INSN("xvtstdcsp", "111100 T:5 UIM:5 B:5 1101 DCMX:1 101 DCMX:1<<5 BX:1 TX:1", VECTOR_ALU, V3_0, lift_xvtstdc, SP),
    INSN("xvtstdcdp", "111100 T:5 UIM:5 B:5 1111 DCMX:1 101 DCMX:1<<5 BX:1 TX:1", VECTOR_ALU, V3_0, lift_xvtstdc, DP),

    INSN("xststdcsp",  "111100 BF:3 DCMX:7 B:5 100101010 BX:1 0",     FP_COMPARE, V3_0, lift_xststdc, SP),
    INSN("xststdcdp",  "111100 BF:3 DCMX:7 B:5 101101010 BX:1 0",     FP_COMPARE, V3_0, lift_xststdc, DP),
    INSN("xststdcqp",  "111111 BF:3 DCMX:7 VRB:5 1011000100 0",       FP_COMPARE, V3_0, lift_xststdc, QP),
    INSN("xscmpexpdp", "111100 BF:3 00 A:5 B:5 00111011 AX:1 BX:1 0", FP_COMPARE, V3_0, lift_xscmpexp, DP),
    INSN("xscmpexpqp", "111111 BF:3 00 VRA:5 VRB:5 0010100100 0",     FP_COMPARE, V3_0, lift_xscmpexp, QP),
};
/* clang-format on */

const struct decode_table ppc_vsx_number_field_table = DECODE_TABLE(rows);
