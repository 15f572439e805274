/*
 * The rows and lifters of the tests that tell a division or square root in software whether it needs its slow path. See
 * ftdiv and ftsqrt in Book I of the Power ISA.
 */
#include "cpu/ppc/vector/operands.h"
#include "cpu/ppc/vsx/tables.h"

/* What a test sets in a field of the condition register. FG and FE are the manual's fg_flag and fe_flag. */
enum {
    ALWAYS = PPC_FIELD_LT, /* Every test sets this bit. */
    FG = PPC_FIELD_GT,
    FE = PPC_FIELD_EQ,
};

/* A variant is the lane type of the format, with SQRT for a square root and VECTOR for all elements. */
enum {
    SQRT = FIRST_FLAG,
    VECTOR = FIRST_FLAG << 1,
};

struct number {
    int exponent;
    int bias, precision; /* Of its format. */
    enum fp_class class;
    bool is_negative;
};

static struct number unpack(enum ir_lane lane, uint64_t value)
{
    enum fp_format format = lane == IR_LANE_U32 ? FP_SINGLE : FP_DOUBLE;
    int bias = format == FP_SINGLE ? 127 : 1023;
    int precision = format == FP_SINGLE ? 24 : 53;
    int exponent = (int)bits(value, ir_lane_bits(lane) - 2, precision - 1) - bias;

    return (struct number){
        .exponent = exponent,
        .bias = bias,
        .precision = precision,
        .class = fp_classify(format, value),
        .is_negative = fp_is_negative(format, value),
    };
}

/* The classes of a divisor, or of a square root's operand, that set FG. */
static bool is_unusual(struct number x)
{
    return x.class == FP_CLASS_ZERO || x.class == FP_CLASS_DENORMAL || x.class == FP_CLASS_INFINITY;
}

/* Not finite, or so small that a remainder would underflow. */
static bool is_extreme(struct number x)
{
    return x.exponent > x.bias || x.exponent <= x.precision - x.bias;
}

/* The limits on the exponents are those that the manual gives for ftdiv, in terms of the format's bias. */
static uint64_t test_division(struct cpu *cpu, uint64_t dividend, uint64_t divisor, uint64_t lane)
{
    struct number a = unpack(lane, dividend);
    struct number b = unpack(lane, divisor);
    int difference = a.exponent - b.exponent;
    bool a_is_awkward = a.class != FP_CLASS_ZERO && (is_extreme(a) || difference >= a.bias || difference <= 2 - a.bias);
    bool b_is_awkward = b.exponent <= 1 - b.bias || b.exponent >= b.bias - 2;

    (void)cpu;
    return (a.class == FP_CLASS_INFINITY || is_unusual(b) ? FG : 0) | (a_is_awkward || b_is_awkward ? FE : 0);
}

static uint64_t test_square_root(struct cpu *cpu, uint64_t unused, uint64_t operand, uint64_t lane)
{
    struct number b = unpack(lane, operand);

    (void)cpu;
    (void)unused;
    return (is_unusual(b) ? FG : 0) | (is_extreme(b) || b.is_negative ? FE : 0);
}

static ir_ref operand(struct lifter *l, const struct ppc_fields *f, unsigned n, unsigned index)
{
    return f->variant & VECTOR ? ir_vextract(l->ir, IR_I64, lane_of(f), ppc_vsr(l, n), index) : fpr_bits(l, n);
}

static void lift_test(struct lifter *l, const struct ppc_fields *f)
{
    static const struct ir_helper division = { "test_division", test_division, IR_HELPER_PURE };
    static const struct ir_helper square_root = { "test_square_root", test_square_root, IR_HELPER_PURE };
    struct ir_builder *ir = l->ir;
    unsigned count = f->variant & VECTOR ? ir_lane_count(lane_of(f)) : 1;
    ir_ref lane = ir_const(ir, IR_I32, lane_of(f));
    ir_ref field = ir_const(ir, IR_I32, ALWAYS);

    for (unsigned i = 0; i < count; i++) {
        ir_ref b = operand(l, f, f->FRB, i);
        ir_ref a = f->variant & SQRT ? b : operand(l, f, f->FRA, i);
        field = ir_or(ir, field, ir_call(ir, f->variant & SQRT ? &square_root : &division, IR_I32, a, b, lane));
    }
    ppc_unpack_cr_field(l, f->BF, field, 0);
}

/* clang-format off */
static const struct ppc_row rows[] = {
    INSN("ftdiv",    "111111 BF:3 00 FRA:5 FRB:5 0010000000 0",     FP_COMPARE, V2_06, lift_test, U64),
    INSN("xstdivdp", "111100 BF:3 00 A:5 B:5 00111101 AX:1 BX:1 0", FP_COMPARE, VSX,   lift_test, U64),
    INSN("xvtdivdp", "111100 BF:3 00 A:5 B:5 01111101 AX:1 BX:1 0", FP_COMPARE, VSX,   lift_test, U64 | VECTOR),
    INSN("xvtdivsp", "111100 BF:3 00 A:5 B:5 01011101 AX:1 BX:1 0", FP_COMPARE, VSX,   lift_test, U32 | VECTOR),

    INSN("ftsqrt",    "111111 BF:3 00 00000 FRB:5 0010100000 0",   FP_COMPARE, V2_06, lift_test, U64 | SQRT),
    INSN("xstsqrtdp", "111100 BF:3 00 00000 B:5 001101010 BX:1 0", FP_COMPARE, VSX,   lift_test, U64 | SQRT),
    INSN("xvtsqrtdp", "111100 BF:3 00 00000 B:5 011101010 BX:1 0", FP_COMPARE, VSX,   lift_test, U64 | SQRT | VECTOR),
    INSN("xvtsqrtsp", "111100 BF:3 00 00000 B:5 010101010 BX:1 0", FP_COMPARE, VSX,   lift_test, U32 | SQRT | VECTOR),
};
/* clang-format on */

const struct decode_table ppc_vsx_software_test_table = DECODE_TABLE(rows);
