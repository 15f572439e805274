/*
 * The rows and lifters of AltiVec's single precision. It ignores the FPSCR, rounds to nearest, and flushes denormals if
 * VSCR.NJ is set. See "Vector Floating-Point Instruction Set" in Book I of the Power ISA.
 */
#include "cpu/ir/vector_evaluate.h"
#include "cpu/ppc/vector/operands.h"
#include "cpu/ppc/vector/tables.h"

enum {
    SINGLE_BIAS = 127,
    SINGLE_FRACTION_BITS = 23,
    QUIET_BIT = 1 << (SINGLE_FRACTION_BITS - 1),
    INFINITY_BITS = 0x7f800000,
    DEFAULT_NAN = INFINITY_BITS | QUIET_BIT,
};

#define SIGN_BIT UINT32_C(0x80000000)

static const struct ir_fp single = { .format = FP_SINGLE };

static ir_ref apply(struct ir_builder *ir, enum ir_vector_operation operation, ir_ref a, ir_ref b)
{
    return ir_vfloat_silent(ir, operation, single, a, b, IR_NONE);
}

static ir_ref power_of_two(struct ir_builder *ir, int exponent)
{
    return ir_vconst_lanes(ir, IR_LANE_U32, (SINGLE_BIAS + exponent) << SINGLE_FRACTION_BITS);
}

static ir_ref negate(struct ir_builder *ir, ir_ref a)
{
    return ir_vxor(ir, a, ir_vsign_bit(ir, IR_LANE_U32));
}

/* ---- Arithmetic and comparisons ---- */

/* Arithmetic and comparisons alike. Only a comparison has a record form, which sums its mask up in CR6. */
static void lift_binary(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref a = vr(l, f->VRA);
    ir_ref result = apply(l->ir, operation_of(f), a, vr(l, f->VRB));

    set_vr(l, f->VRT, result);
    ppc_record_mask(l, f, result);
}

/* The variant is an enum fp_negation. */
static void lift_vmaddfp(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_fp fp = { .format = FP_SINGLE, .options = f->variant };
    ir_ref a = vr(l, f->VRA);
    ir_ref c = vr(l, f->VRC);

    set_vr(l, f->VRT, ir_vfloat_silent(l->ir, IR_V_FMUL_ADD, fp, a, c, vr(l, f->VRB)));
}

/* The top two bits of each element say that A is not at most B, and that it is not at least -B. */
static void lift_vcmpbfp(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    ir_ref a = vr(l, f->VRA);
    ir_ref b = vr(l, f->VRB);
    ir_ref at_most = apply(ir, IR_V_FGREATER_OR_EQUAL, b, a);
    ir_ref at_least = apply(ir, IR_V_FGREATER_OR_EQUAL, a, negate(ir, b));
    ir_ref both = ir_vselect(ir, ir_vsign_bit(ir, IR_LANE_U32), at_most, at_least);
    ir_ref result = ir_vand_not(ir, ir_vconst_lanes(ir, IR_LANE_U32, SIGN_BIT | SIGN_BIT >> 1), both);

    set_vr(l, f->VRT, result);
    if (f->Rc) {
        ir_ref clear = bool_const(l, false);
        ppc_set_cr_field(l, PPC_CR6, clear, clear, ir_not(ir, ir_vany(ir, result)), clear);
    }
}

/* ---- Rounding and conversion ---- */

/* The variant is an enum fp_rounding. */
static void lift_vrfi(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_fp fp = { .format = FP_SINGLE, .options = IR_FP_OWN_ROUNDING, .rounding = f->variant };
    set_vr(l, f->VRT, ir_vfloat_silent(l->ir, IR_V_FROUND, fp, vr(l, f->VRB), IR_NONE, IR_NONE));
}

static struct ir_fp fixed_point(const struct ppc_fields *f)
{
    return (struct ir_fp){
        .format = FP_SINGLE,
        .integer = { .width = 32, .is_signed = ir_lane_is_signed(lane_of(f)), .fraction_bits = f->UIM },
    };
}

static void lift_vcf(struct lifter *l, const struct ppc_fields *f)
{
    set_vr(l, f->VRT, ir_vfloat_silent(l->ir, IR_V_FFROM_INTEGER, fixed_point(f), vr(l, f->VRB), IR_NONE, IR_NONE));
}

/*
 * Converts to fixed point, toward zero. SAT is set where the scaled number truncates to something out of range, which
 * for an unsigned result means -1 or less. A NaN gives zero, and does not count as saturation.
 */
static void lift_vct(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    struct ir_fp fp = fixed_point(f);
    ir_ref b = vr(l, f->VRB);
    ir_ref limit = power_of_two(ir, 32 - fp.integer.is_signed - f->UIM);
    ir_ref too_high = apply(ir, IR_V_FGREATER_OR_EQUAL, b, limit);
    ir_ref too_low = fp.integer.is_signed ? apply(ir, IR_V_FGREATER, negate(ir, limit), b)
                                          : apply(ir, IR_V_FGREATER_OR_EQUAL, negate(ir, power_of_two(ir, -f->UIM)), b);
    /* Only a NaN is unequal to itself, so this mask turns NaNs into zeros. */
    ir_ref numbers = ir_vand(ir, b, apply(ir, IR_V_FEQUAL, b, b));

    fp.options = IR_FP_OWN_ROUNDING;
    fp.rounding = FP_ROUND_TO_ZERO;
    set_sat_if_any(l, ir_vor(ir, too_high, too_low));
    set_vr(l, f->VRT, ir_vfloat_silent(ir, IR_V_FTO_INTEGER, fp, numbers, IR_NONE, IR_NONE));
}

/* ---- Estimates. The manual only bounds their error, and ours are good to about the last place. ---- */

static void lift_vrefp(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref b = vr(l, f->VRB);
    set_vr(l, f->VRT, apply(l->ir, IR_V_FDIV, power_of_two(l->ir, 0), b));
}

static void lift_vrsqrtefp(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref root = apply(l->ir, IR_V_FSQRT, vr(l, f->VRB), IR_NONE);
    set_vr(l, f->VRT, apply(l->ir, IR_V_FDIV, power_of_two(l->ir, 0), root));
}

/*
 * vexptefp and vlogefp are computed in fixed point, so that their results do not depend on the host's math library. The
 * fraction has as many bits as a double's.
 */
enum {
    PLACES = 52,
    DOUBLE_BIAS = 1023,
};

#define FIXED_ONE (UINT64_C(1) << PLACES)
#define FIXED_LN_2 UINT64_C(0xb17217f7d1cf7)

static const struct fp_integer_type fixed = { .width = 64, .is_signed = true, .fraction_bits = PLACES };

static uint64_t fixed_multiply(uint64_t a, uint64_t b)
{
    return (uint128)a * b >> PLACES;
}

/*
 * The base-2 logarithm of a single. The exponent gives the whole part. Squaring the significand doubles its logarithm,
 * so each squaring gives one more bit of the fraction.
 */
static uint32_t logarithm(uint32_t x)
{
    if ((x & ~SIGN_BIT) == 0)
        return SIGN_BIT | INFINITY_BITS;
    if (x >= INFINITY_BITS)
        return x == INFINITY_BITS ? x : DEFAULT_NAN;

    uint64_t wide = fp_widen_bits(x);
    uint64_t significand = FIXED_ONE | (wide & (FIXED_ONE - 1));
    uint64_t result = (wide >> PLACES) - DOUBLE_BIAS;
    for (unsigned i = 0; i < PLACES; i++) {
        significand = fixed_multiply(significand, significand);
        bool is_set = significand >= 2 * FIXED_ONE;
        result = 2 * result + is_set;
        significand >>= is_set;
    }
    return fp_from_integer(&(struct fp_env){ 0 }, FP_SINGLE, fixed, result);
}

/*
 * 2 to the power of a single. The whole part of x becomes the exponent. 2 to the power of the rest is e to the power of
 * y, where y is that rest times ln 2, and comes from the Taylor series.
 */
static uint32_t exponential(uint32_t x)
{
    struct fp_env env = { 0 };
    int64_t limit = 200 * FIXED_ONE; /* Well outside the range of a single. */
    int64_t power = fp_to_integer(&env, fixed, FP_SINGLE, x);

    power = MAX(-limit, MIN(power, limit));
    uint64_t y = fixed_multiply(power & (FIXED_ONE - 1), FIXED_LN_2);
    uint64_t fraction = 0;
    for (uint64_t term = y, n = 2; term > 0; term = fixed_multiply(term, y) / n++)
        fraction += term;
    return fp_convert(&env, FP_SINGLE, FP_DOUBLE, ((uint64_t)((power >> PLACES) + DOUBLE_BIAS) << PLACES) + fraction);
}

enum {
    EXPONENTIAL,
    LOGARITHM,
};

/* Applies the function to each element that is not a NaN. */
static struct ir_value estimate(struct ir_value b, struct ir_value function, struct ir_value unused)
{
    union ir_lanes lanes = { b };

    (void)unused;
    for (unsigned i = 0; i < 4; i++) {
        uint32_t x = lanes.u32[i];
        if ((x & ~SIGN_BIT) <= INFINITY_BITS)
            lanes.u32[i] = function.low == LOGARITHM ? logarithm(x) : exponential(x);
    }
    return lanes.value;
}

/* The operand and the result are multiplied by one, which quietens a NaN, and flushes a denormal if VSCR.NJ is set. */
static void lift_estimate(struct lifter *l, const struct ppc_fields *f)
{
    static const struct ir_vector_helper helper = { "estimate", estimate };
    struct ir_builder *ir = l->ir;
    ir_ref one = power_of_two(ir, 0);
    ir_ref b = apply(ir, IR_V_FMUL, vr(l, f->VRB), one);

    set_vr(l, f->VRT, apply(ir, IR_V_FMUL, ir_vcall(ir, &helper, b, ir_vconst(ir, f->variant, 0), IR_NONE), one));
}

enum {
    NEGATED_DIFFERENCE = FP_NEGATE_ADDEND | FP_NEGATE_RESULT,
};

/* clang-format off */
static const struct ppc_row rows[] = {
    INSN("vaddfp", "000100 VRT:5 VRA:5 VRB:5 00000001010", VECTOR_FP,      ALTIVEC, lift_binary, OP(FADD)),
    INSN("vsubfp", "000100 VRT:5 VRA:5 VRB:5 00001001010", VECTOR_FP,      ALTIVEC, lift_binary, OP(FSUB)),
    INSN("vmaxfp", "000100 VRT:5 VRA:5 VRB:5 10000001010", VECTOR_COMPLEX, ALTIVEC, lift_binary, OP(FMAX)),
    INSN("vminfp", "000100 VRT:5 VRA:5 VRB:5 10001001010", VECTOR_COMPLEX, ALTIVEC, lift_binary, OP(FMIN)),

    INSN("vmaddfp",  "000100 VRT:5 VRA:5 VRB:5 VRC:5 101110", VECTOR_FP_MAC, ALTIVEC, lift_vmaddfp),
    INSN("vnmsubfp", "000100 VRT:5 VRA:5 VRB:5 VRC:5 101111", VECTOR_FP_MAC, ALTIVEC, lift_vmaddfp, NEGATED_DIFFERENCE),

    INSN("vcmpeqfp", "000100 VRT:5 VRA:5 VRB:5 Rc:1 0011000110", VECTOR_COMPLEX, ALTIVEC, lift_binary, OP(FEQUAL)),
    INSN("vcmpgtfp", "000100 VRT:5 VRA:5 VRB:5 Rc:1 1011000110", VECTOR_COMPLEX, ALTIVEC, lift_binary, OP(FGREATER)),
    INSN("vcmpgefp", "000100 VRT:5 VRA:5 VRB:5 Rc:1 0111000110", VECTOR_COMPLEX, ALTIVEC, lift_binary, AT_LEAST),
    INSN("vcmpbfp",  "000100 VRT:5 VRA:5 VRB:5 Rc:1 1111000110", VECTOR_COMPLEX, ALTIVEC, lift_vcmpbfp),

    INSN("vrfin",  "000100 VRT:5 00000 VRB:5 01000001010", VECTOR_FP, ALTIVEC, lift_vrfi, FP_ROUND_NEAREST_EVEN),
    INSN("vrfiz",  "000100 VRT:5 00000 VRB:5 01001001010", VECTOR_FP, ALTIVEC, lift_vrfi, FP_ROUND_TO_ZERO),
    INSN("vrfip",  "000100 VRT:5 00000 VRB:5 01010001010", VECTOR_FP, ALTIVEC, lift_vrfi, FP_ROUND_UP),
    INSN("vrfim",  "000100 VRT:5 00000 VRB:5 01011001010", VECTOR_FP, ALTIVEC, lift_vrfi, FP_ROUND_DOWN),
    INSN("vcfux",  "000100 VRT:5 UIM:5 VRB:5 01100001010", VECTOR_FP, ALTIVEC, lift_vcf, U32),
    INSN("vcfsx",  "000100 VRT:5 UIM:5 VRB:5 01101001010", VECTOR_FP, ALTIVEC, lift_vcf, S32),
    INSN("vctuxs", "000100 VRT:5 UIM:5 VRB:5 01110001010", VECTOR_FP, ALTIVEC, lift_vct, U32),
    INSN("vctsxs", "000100 VRT:5 UIM:5 VRB:5 01111001010", VECTOR_FP, ALTIVEC, lift_vct, S32),

    INSN("vrefp",     "000100 VRT:5 00000 VRB:5 00100001010", VECTOR_FP, ALTIVEC, lift_vrefp),
    INSN("vrsqrtefp", "000100 VRT:5 00000 VRB:5 00101001010", VECTOR_FP, ALTIVEC, lift_vrsqrtefp),
    INSN("vexptefp",  "000100 VRT:5 00000 VRB:5 00110001010", VECTOR_FP, ALTIVEC, lift_estimate, EXPONENTIAL),
    INSN("vlogefp",   "000100 VRT:5 00000 VRB:5 00111001010", VECTOR_FP, ALTIVEC, lift_estimate, LOGARITHM),
};
/* clang-format on */

const struct decode_table ppc_vector_float_table = DECODE_TABLE(rows);
