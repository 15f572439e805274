/* The vector operations, against the definitions in the Arm ARM and the Power ISA and the examples of FIPS 197. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <inttypes.h>

#include "cpu/ir/evaluate.h"
#include "cpu/ir/vector_builder.h"
#include "support/containers/array.h"

/* Written as a manual draws it, with lane 0 on the right. */
#define V(upper, lower) ((struct ir_value){ .low = (lower), .high = (upper) })
#define LOW(lower) V(0, lower)

#define BYTES_0_TO_15 V(0x0f0e0d0c0b0a0908, 0x0706050403020100)
#define BYTES_16_TO_31 V(0x1f1e1d1c1b1a1918, 0x1716151413121110)

struct integer_case {
    const char *name;
    enum ir_vector_operation operation;
    enum ir_lane lane;
    struct ir_value expected, a, b, c;
    unsigned n;
};

static void check(const char *name, struct ir_value actual, struct ir_value expected)
{
    if (actual.low != expected.low || actual.high != expected.high)
        fail_msg("%s: got %016" PRIx64 " %016" PRIx64 ", expected %016" PRIx64 " %016" PRIx64, name, actual.high,
                 actual.low, expected.high, expected.low);
}

static void check_cases(const struct integer_case *cases, size_t count)
{
    for (const struct integer_case *c = cases; c < cases + count; c++) {
        struct ir_op op = { IR_VECTOR, IR_V128,
                            .vector = { .operation = c->operation, .lane = c->lane, .immediate = c->n } };
        assert_false(ir_has_effect(&op));
        check(c->name, ir_evaluate(&op, NULL, (struct ir_value[]){ c->a, c->b, c->c }), c->expected);
    }
}

static void arithmetic_keeps_to_its_lanes(void **state)
{
    const struct integer_case cases[] = {
        { "select", IR_V_SELECT, 0, V(0x14, 0x32), V(0xf0, 0x0f), V(0x12, 0x12), .c = V(0x34, 0x34) },
        { "and not", IR_V_AND_NOT, 0, V(4, 8), V(6, 12), .b = V(3, 6) },
        { "add drops carries", IR_V_ADD, IR_LANE_U8, V(3, 0x0100), V(1, 0x01ff), .b = V(2, 0x0001) },
        { "sub drops borrows", IR_V_SUB, IR_LANE_U16, LOW(0x0001ffff), LOW(0x00010000), .b = LOW(1) },
        { "signed saturation", IR_V_ADD_SATURATE, IR_LANE_S8, LOW(0x7f8000), LOW(0x7f80ff), .b = LOW(0x01ff01) },
        { "unsigned saturation", IR_V_ADD_SATURATE, IR_LANE_U64, V(UINT64_MAX, 3), V(UINT64_MAX, 1), .b = V(2, 2) },
        { "floor of zero", IR_V_SUB_SATURATE, IR_LANE_U16, LOW(0x00000001), LOW(0x00010003), .b = LOW(0x00020002) },
        { "mul wraps", IR_V_MUL, IR_LANE_U8, LOW(0x0100), LOW(0xff10), .b = LOW(0xff10) },
        { "fraction", IR_V_MUL_FRACTION, IR_LANE_S16, LOW(0x80000000), LOW(0x80004000), .b = LOW(0x80000001) },
        { "rounded fraction", IR_V_MUL_FRACTION, IR_LANE_S16, LOW(1), LOW(0x40004000), LOW(0xffff0001), .n = 1 },
        { "signed min", IR_V_MIN, IR_LANE_S8, LOW(0x80), LOW(0x80), .b = LOW(0x7f) },
        { "unsigned max", IR_V_MAX, IR_LANE_U8, LOW(0x80), LOW(0x80), .b = LOW(0x7f) },
        { "abs", IR_V_ABS, IR_LANE_S8, LOW(0x800105), .a = LOW(0x80ff05) },
        { "average", IR_V_AVERAGE, IR_LANE_U8, LOW(0xff02), LOW(0xff01), .b = LOW(0xfe02) },
        { "signed average", IR_V_AVERAGE, IR_LANE_S8, LOW(0xff), LOW(0xfd), .b = LOW(0) },
        { "equal", IR_V_EQUAL, IR_LANE_U32, V(UINT64_MAX, 0xffffffff), LOW(0x100000005), .b = LOW(5) },
        { "signed greater", IR_V_GREATER, IR_LANE_S64, LOW(UINT64_MAX), V(UINT64_MAX, 1), .b = V(1, UINT64_MAX) },
        { "shift left", IR_V_SHL, IR_LANE_U8, LOW(0x00008002), LOW(0x01010101), .b = LOW(0xff080701) },
        { "shift in signs", IR_V_SHR, IR_LANE_S8, LOW(0xffffc0), LOW(0x808080), .b = LOW(0xff0801) },
        { "shift out all", IR_V_SHR_IMM, IR_LANE_U64, LOW(0), LOW(UINT64_MAX), .n = 64 },
        { "popcount", IR_V_POPCOUNT, IR_LANE_S8, LOW(0x0802), .a = LOW(0xff81) },
        { "leading zeros", IR_V_LEADING_ZEROS, IR_LANE_U32, V(0x2000000020, 0x1f), .a = LOW(0x8000000000000001) },
    };
    (void)state;
    check_cases(cases, COUNT(cases));
}

static void lanes_change_width(void **state)
{
    const struct integer_case cases[] = {
        { "widen low", IR_V_WIDEN_LOW, IR_LANE_S8, LOW(0xff80007f), .a = V(1, 0x807f) },
        { "widen high", IR_V_WIDEN_HIGH, IR_LANE_U32, V(2, 0xffffffff), .a = V(0x2ffffffff, 1) },
        { "add pairs", IR_V_ADD_PAIRS, IR_LANE_U8, LOW(0x000301fe), .a = LOW(0x0102ffff) },
        { "mul even", IR_V_MUL_EVEN, IR_LANE_S32, LOW(-6), LOW(0x7fffffffe), .b = LOW(0x700000003) },
        { "mul add pairs", IR_V_MUL_ADD_PAIRS, IR_LANE_S16, LOW(14), LOW(0x0004fffe), .b = LOW(0x00050003) },
        { "carry-less", IR_V_CARRYLESS_MUL_EVEN, IR_LANE_U8, LOW(0x5555), LOW(0x01ff), .b = LOW(0x01ff) },
        { "carry-less 64", IR_V_CARRYLESS_MUL_EVEN, IR_LANE_U64, V(1, 1), LOW(UINT64_MAX), .b = LOW(3) },
        { "narrow", IR_V_NARROW_SATURATE, IR_LANE_S16, V(5, 0x807f), LOW(0xff000080), .b = LOW(5) },
        { "narrow unsigned", IR_V_NARROW_SATURATE, IR_LANE_U16, LOW(0xff80), .a = LOW(0xff000080) },
        { "narrow to unsigned", IR_V_NARROW_TO_UNSIGNED, IR_LANE_S16, LOW(0xff0080), .a = LOW(0x0100ff000080) },
        { "sum", IR_V_SUM, IR_LANE_U8, LOW(120), .a = BYTES_0_TO_15 },
        { "signed sum", IR_V_SUM, IR_LANE_S16, LOW(-1), .a = V(0xfffe, 1) },
        { "sign bits", IR_V_SIGN_BITS, IR_LANE_U32, LOW(0x9), .a = V(0x8000000000000000, 0x80000000) },
    };
    (void)state;
    check_cases(cases, COUNT(cases));
}

static void lanes_move(void **state)
{
    const struct ir_value a = BYTES_0_TO_15;
    const struct ir_value b = BYTES_16_TO_31;
    const struct integer_case cases[] = {
        { "zip low", IR_V_ZIP_LOW, IR_LANE_U8, V(0x1707160615051404, 0x1303120211011000), a, .b = b },
        { "zip high", IR_V_ZIP_HIGH, IR_LANE_U32, V(0x1f1e1d1c0f0e0d0c, 0x1b1a19180b0a0908), a, .b = b },
        { "unzip even", IR_V_UNZIP_EVEN, IR_LANE_U16, V(0x1d1c191815141110, 0x0d0c090805040100), a, .b = b },
        { "unzip odd", IR_V_UNZIP_ODD, IR_LANE_U64, V(b.high, a.high), a, .b = b },
        { "slice", IR_V_SLICE, 0, V(0x1211100f0e0d0c0b, 0x0a09080706050403), a, b, .n = 3 },
        { "lookup", IR_V_LOOKUP, 0, V(0x1010101010101010, 0x101010101000001f), b, .b = LOW(0x80100f) },
        { "lookup pair", IR_V_LOOKUP_PAIR, 0, LOW(0x001f1005), a, b, .c = LOW(0x201f1005) },
        { "keep low", IR_V_KEEP_LOW, 0, LOW(0x1110), b, .n = 2 },
        { "splat", IR_V_SPLAT, IR_LANE_U16, V(0x0b0a0b0a0b0a0b0a, 0x0b0a0b0a0b0a0b0a), a, .n = 5 },
        { "insert", IR_V_INSERT, IR_LANE_U16, V(0x0f0e0d0c11100908, a.low), a, b, .n = 5 },
        { "extract", IR_V_EXTRACT, IR_LANE_S8, LOW(-128), V(0x8000, 0), .n = 9 },
    };
    (void)state;
    check_cases(cases, COUNT(cases));
}

/* Round 1 of the example in appendix B. */
static void aes_steps_match_fips_197(void **state)
{
    const struct ir_value start = V(0x0848f8e92a8dc69a, 0x2be2f4a0bee33d19);
    const struct ir_value shifted = V(0xe598271ef11141b8, 0xae52b4e0305dbfd4);
    const struct ir_value mixed = V(0x4c2606287ad3f848, 0x9a19cbe0e5816604);
    const struct integer_case cases[] = {
        { "substitute", IR_V_AES_SUBSTITUTE, 0, shifted, .a = start },
        { "mix", IR_V_AES_MIX_COLUMNS, 0, mixed, .a = shifted },
        { "unmix", IR_V_AES_UNMIX_COLUMNS, 0, shifted, .a = mixed },
        { "unsubstitute", IR_V_AES_UNSUBSTITUTE, 0, start, .a = shifted },
    };
    (void)state;
    check_cases(cases, COUNT(cases));
}

static void floating_point_gathers_the_flags_of_all_lanes(void **state)
{
    const struct ir_fp singles = { .format = FP_SINGLE };
    const struct ir_value one_and_two = LOW(0x400000003f800000);
    const struct {
        const char *name;
        struct ir_vector vector;
        uint32_t flags;
        struct ir_value expected, a, b;
    } cases[] = {
        { "add", { IR_V_FADD, .fp = singles }, 0, LOW(0x4080000040000000), one_and_two, one_and_two },
        { "overflow in the top lane",
          { IR_V_FADD, .fp = singles },
          FP_OVERFLOW | FP_INEXACT,
          V(0x7f80000000000000, 0),
          V(0x7f00000000000000, 0),
          V(0x7f00000000000000, 0) },
        { "unordered",
          { IR_V_FGREATER, .fp = { FP_SINGLE, .options = IR_FP_SIGNALLING } },
          FP_INVALID_COMPARE,
          LOW(UINT64_MAX),
          .a = V(0x7fc00000, one_and_two.low) },
        { "widen",
          { IR_V_FCONVERT, .fp = { FP_SINGLE, .to = FP_DOUBLE } },
          0,
          V(0x4000000000000000, 0x3ff0000000000000),
          .a = V(0x7f800001, one_and_two.low) },
        { "to narrower integers",
          { IR_V_FTO_INTEGER, .fp = { FP_DOUBLE, .integer = { 32, true, 0 } } },
          0,
          LOW(0x2ffffffff),
          .a = V(0x4000000000000000, 0xbff0000000000000) },
        { "from fixed point",
          { IR_V_FFROM_INTEGER, .fp = { FP_HALF, .integer = { 16, true, 1 } } },
          0,
          LOW(0xb8003c00),
          .a = LOW(0xffff0002) },
    };

    (void)state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct ir_op op = { IR_VECTOR, IR_V128, .vector = cases[i].vector };
        struct fp_env env = { 0 };
        assert_true(ir_has_effect(&op));
        check(cases[i].name, ir_evaluate(&op, &env, (struct ir_value[3]){ cases[i].a, cases[i].b }), cases[i].expected);
        assert_int_equal(env.flags, cases[i].flags);
    }
}

static void altivec_arithmetic_follows_only_the_non_java_bit(void **state)
{
    const struct ir_op add = { IR_VECTOR, IR_V128, .vector = { IR_V_FADD, true, .fp = { .format = FP_SINGLE } } };
    const struct ir_value operands[3] = { LOW(0x3f80000000000001), LOW(0x0080000000000001) };
    struct fp_env env = { .rounding = FP_ROUND_UP };

    (void)state;
    assert_false(ir_has_effect(&add));
    check("Java mode", ir_evaluate(&add, &env, operands), LOW(0x3f80000000000002));
    env.non_java = true;
    check("non-Java mode", ir_evaluate(&add, &env, operands), LOW(0x3f80000000000000));
    assert_int_equal(env.flags, 0);
}

static void the_builder_folds_constants(void **state)
{
    static struct ir_builder ir;
    struct ir_value constant;

    (void)state;
    ir_begin_block(&ir, false);
    ir_begin_insn(&ir, 0);
    ir_ref reversed = ir_vreverse(&ir, IR_LANE_U16, 8, ir_vconst(&ir, BYTES_0_TO_15.low, BYTES_0_TO_15.high));
    assert_true(ir_vector_is_const(ir.ops, reversed, &constant));
    check("reversed", constant, V(0x09080b0a0d0c0f0e, 0x0100030205040706));
    assert_false(ir_vector_is_const(ir.ops, ir_vnot(&ir, ir_get(&ir, IR_V128, 64)), &constant));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_keeps_to_its_lanes),
        cmocka_unit_test(lanes_change_width),
        cmocka_unit_test(lanes_move),
        cmocka_unit_test(aes_steps_match_fips_197),
        cmocka_unit_test(floating_point_gathers_the_flags_of_all_lanes),
        cmocka_unit_test(altivec_arithmetic_follows_only_the_non_java_bit),
        cmocka_unit_test(the_builder_folds_constants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
