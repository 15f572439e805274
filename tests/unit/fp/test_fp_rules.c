/* What IEEE 754 leaves open, as the Arm ARM's pseudocode and Power ISA Book I settle it. */
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include "cpu/fp/fp.h"
#include "support/containers/array.h"

#include <cmocka.h>

/* Singles. A NaN's payload tells which operand it was. */
#define ONE 0x3f800000u
#define HALF 0x3f000000u
#define INF 0x7f800000u
#define MINUS 0x80000000u
#define LEAST_NORMAL 0x00800000u
#define DENORMAL 0x00400000u
#define DEFAULT_NAN 0x7fc00000u
#define QNAN(payload) (0x7fc00000u | (payload))
#define SNAN(payload) (0x7f800000u | (payload))

static const struct fp_env arm = { .nan_rules = FP_NANS_ARM };
static const struct fp_env arm_dn = { .default_nan = true };
static const struct fp_env arm_fz = { .flush_to_zero = true };
static const struct fp_env arm_fz16 = { .flush_half_to_zero = true };
static const struct fp_env arm_ahp = { .alternative_half = true };
static const struct fp_env ppc = { .nan_rules = FP_NANS_PPC };
static const struct fp_env ppc_up = { .nan_rules = FP_NANS_PPC, .rounding = FP_ROUND_UP };

enum operation {
    ADD,
    SUB,
    MUL,
    DIV,
    SQRT,
    MADD,
    NMADD,
    MSUB,
    MIN_NAN,
    MAX_NUM,
    COMPARE,
    COMPARE_SIGNALLING,
    ROUND
};

struct outcome {
    uint64_t result;
    uint32_t flags;
};

struct example {
    const char *name;
    const struct fp_env *env;
    enum operation operation;
    uint64_t operands[3];
    struct outcome expected;
};

static fp_bits perform(struct fp_env *env, enum fp_format format, enum operation operation, const uint64_t *operands)
{
    fp_bits a = operands[0], b = operands[1], addend = operands[2];
    switch (operation) {
    case ADD:
        return fp_add(env, format, a, b);
    case SUB:
        return fp_subtract(env, format, a, b);
    case MUL:
        return fp_multiply(env, format, a, b);
    case DIV:
        return fp_divide(env, format, a, b);
    case SQRT:
        return fp_square_root(env, format, a);
    case MADD:
        return fp_multiply_add(env, format, a, b, addend, 0);
    case NMADD:
        return fp_multiply_add(env, format, a, b, addend, FP_NEGATE_RESULT);
    case MSUB:
        return fp_multiply_add(env, format, a, b, addend, FP_NEGATE_ADDEND);
    case MIN_NAN:
        return fp_minimum(env, format, a, b, false);
    case MAX_NUM:
        return fp_maximum(env, format, a, b, true);
    case ROUND:
        return fp_round_to_integral(env, format, a, true);
    default:
        return fp_compare(env, format, a, b, operation == COMPARE_SIGNALLING);
    }
}

static void check(const char *name, uint64_t result, uint32_t flags, struct outcome expected)
{
    if (result != expected.result || flags != expected.flags)
        fail_msg("%s: %#" PRIx64 " with flags %#x, expected %#" PRIx64 " with %#x", name, result, flags,
                 expected.result, expected.flags);
}

static void check_examples(enum fp_format format, const struct example *examples, size_t count)
{
    for (const struct example *e = examples; e < examples + count; e++) {
        struct fp_env env = *e->env;
        fp_bits result = perform(&env, format, e->operation, e->operands);
        check(e->name, result, env.flags, e->expected);
    }
}

static void names_the_cause_of_an_invalid_operation(void **state)
{
    (void)state;
    static const struct example examples[] = {
        { "inf - inf", &ppc, SUB, { INF, INF }, { DEFAULT_NAN, FP_INVALID_INF_MINUS_INF } },
        { "inf / inf", &ppc, DIV, { INF, MINUS | INF }, { DEFAULT_NAN, FP_INVALID_INF_OVER_INF } },
        { "0 / 0", &ppc, DIV, { 0, 0 }, { DEFAULT_NAN, FP_INVALID_ZERO_OVER_ZERO } },
        { "0 * inf", &ppc, MUL, { MINUS, INF }, { DEFAULT_NAN, FP_INVALID_INF_TIMES_ZERO } },
        { "root of -1", &ppc, SQRT, { MINUS | ONE }, { DEFAULT_NAN, FP_INVALID_SQRT } },
        { "inf * 1 - inf", &ppc, MSUB, { INF, ONE, INF }, { DEFAULT_NAN, FP_INVALID_INF_MINUS_INF } },
        { "inf * 0 - inf", &ppc, MSUB, { INF, 0, INF }, { DEFAULT_NAN, FP_INVALID_INF_TIMES_ZERO } },
        { "fcmpu of qNaN", &ppc, COMPARE, { QNAN(1), ONE }, { FP_UNORDERED, 0 } },
        { "fcmpu of sNaN", &ppc, COMPARE, { ONE, SNAN(2) }, { FP_UNORDERED, FP_INVALID_SNAN } },
        { "fcmpo of qNaN", &ppc, COMPARE_SIGNALLING, { QNAN(1), ONE }, { FP_UNORDERED, FP_INVALID_COMPARE } },
        { "fcmpo of sNaN",
          &ppc,
          COMPARE_SIGNALLING,
          { SNAN(1) },
          { FP_UNORDERED, FP_INVALID_COMPARE | FP_INVALID_SNAN } },
    };
    check_examples(FP_SINGLE, examples, COUNT(examples));
}

static void picks_nans_as_arm_does(void **state)
{
    (void)state;
    static const struct example examples[] = {
        { "first quiet", &arm, ADD, { QNAN(1), QNAN(2) }, { QNAN(1), 0 } },
        { "signalling before quiet", &arm, MUL, { QNAN(1), SNAN(2) }, { QNAN(2), FP_INVALID_SNAN } },
        { "first signalling", &arm, DIV, { SNAN(1), SNAN(2) }, { QNAN(1), FP_INVALID_SNAN } },
        { "subtrahend keeps its sign", &arm, SUB, { ONE, QNAN(2) }, { QNAN(2), 0 } },
        { "root of a negative NaN", &arm, SQRT, { MINUS | QNAN(1) }, { MINUS | QNAN(1), 0 } },
        { "rounded", &arm, ROUND, { SNAN(1) }, { QNAN(1), FP_INVALID_SNAN } },
        { "addend first", &arm, MADD, { QNAN(1), QNAN(2), QNAN(3) }, { QNAN(3), 0 } },
        { "signalling factor", &arm, MADD, { QNAN(1), SNAN(2), QNAN(3) }, { QNAN(2), FP_INVALID_SNAN } },
        { "0 * inf + qNaN", &arm, MADD, { 0, INF, QNAN(3) }, { DEFAULT_NAN, FP_INVALID_INF_TIMES_ZERO } },
        { "0 * inf + sNaN", &arm, MADD, { 0, INF, SNAN(3) }, { QNAN(3), FP_INVALID_SNAN } },
        { "FMIN propagates", &arm, MIN_NAN, { ONE, QNAN(2) }, { QNAN(2), 0 } },
        { "FMAXNM ignores qNaN", &arm, MAX_NUM, { QNAN(1), MINUS | INF }, { MINUS | INF, 0 } },
        { "FMAXNM keeps sNaN", &arm, MAX_NUM, { ONE, SNAN(2) }, { QNAN(2), FP_INVALID_SNAN } },
        { "FMAXNM of two NaNs", &arm, MAX_NUM, { QNAN(1), QNAN(2) }, { QNAN(1), 0 } },
        { "DN with qNaN", &arm_dn, ADD, { MINUS | QNAN(1), ONE }, { DEFAULT_NAN, 0 } },
        { "DN with sNaN", &arm_dn, ADD, { ONE, SNAN(2) }, { DEFAULT_NAN, FP_INVALID_SNAN } },
    };
    check_examples(FP_SINGLE, examples, COUNT(examples));
}

static void picks_nans_as_powerpc_does(void **state)
{
    (void)state;
    static const struct example examples[] = {
        { "first of either kind", &ppc, ADD, { QNAN(1), SNAN(2) }, { QNAN(1), FP_INVALID_SNAN } },
        { "FRA first", &ppc, MADD, { QNAN(1), QNAN(2), SNAN(3) }, { QNAN(1), FP_INVALID_SNAN } },
        { "FRB before FRC", &ppc, MADD, { ONE, QNAN(2), QNAN(3) }, { QNAN(3), 0 } },
        { "0 * inf + qNaN", &ppc, MADD, { 0, INF, QNAN(3) }, { QNAN(3), FP_INVALID_INF_TIMES_ZERO } },
        { "0 * inf + sNaN", &ppc, MADD, { 0, INF, SNAN(3) }, { QNAN(3), FP_INVALID_INF_TIMES_ZERO | FP_INVALID_SNAN } },
        { "fmsub keeps the sign", &ppc, MSUB, { ONE, ONE, QNAN(3) }, { QNAN(3), 0 } },
        { "fnmadd keeps the sign", &ppc, NMADD, { MINUS | QNAN(1), ONE, ONE }, { MINUS | QNAN(1), 0 } },
        { "fnmadd makes a positive NaN", &ppc, NMADD, { INF, 0, ONE }, { DEFAULT_NAN, FP_INVALID_INF_TIMES_ZERO } },
        { "xsmaxdp of two NaNs", &ppc, MAX_NUM, { QNAN(1), SNAN(2) }, { QNAN(1), FP_INVALID_SNAN } },
    };
    check_examples(FP_SINGLE, examples, COUNT(examples));
}

static void rounds_as_the_guests_do(void **state)
{
    (void)state;
    enum {
        TINY = FP_UNDERFLOW | FP_INEXACT,
    };
    static const struct example examples[] = {
        { "tiny before rounding", &arm, MUL, { LEAST_NORMAL - 1, ONE + 1 }, { LEAST_NORMAL, TINY } },
        { "tiny but exact", &arm, MUL, { LEAST_NORMAL, HALF }, { DENORMAL, 0 } },
        { "fnmadd rounds, then negates", &ppc_up, NMADD, { ONE, ONE, DENORMAL }, { MINUS | (ONE + 1), FP_INEXACT } },
        { "fnmadd negates a cancelled sum", &ppc, NMADD, { ONE, ONE, MINUS | ONE }, { MINUS, 0 } },
    };
    check_examples(FP_SINGLE, examples, COUNT(examples));
}

static void flushes_to_zero(void **state)
{
    (void)state;
    static const struct example singles[] = {
        { "operand", &arm_fz, ADD, { ONE, DENORMAL }, { ONE, FP_INPUT_DENORMAL } },
        { "operand beside a NaN", &arm_fz, ADD, { QNAN(1), DENORMAL }, { QNAN(1), FP_INPUT_DENORMAL } },
        { "divisor", &arm_fz, DIV, { ONE, MINUS | DENORMAL }, { MINUS | INF, FP_INPUT_DENORMAL | FP_DIVIDE_BY_ZERO } },
        { "compared", &arm_fz, COMPARE, { DENORMAL, MINUS }, { FP_EQUAL, FP_INPUT_DENORMAL } },
        { "chosen", &arm_fz, MIN_NAN, { DENORMAL, ONE }, { 0, FP_INPUT_DENORMAL } },
        { "exact result", &arm_fz, MUL, { MINUS | LEAST_NORMAL, HALF }, { MINUS, FP_UNDERFLOW } },
        { "result that would round to normal", &arm_fz, MUL, { LEAST_NORMAL, ONE - 1 }, { 0, FP_UNDERFLOW } },
        { "FZ16 spares singles", &arm_fz16, ADD, { DENORMAL, 0 }, { DENORMAL, 0 } },
    };
    static const struct example halves[] = {
        { "operand, with no flag", &arm_fz16, ADD, { 0x3c00, 0x0001 }, { 0x3c00, 0 } },
        { "result", &arm_fz16, MUL, { 0x0400, 0x3800 }, { 0, FP_UNDERFLOW } },
        { "FZ spares halves", &arm_fz, ADD, { 0x0001, 0x0001 }, { 0x0002, 0 } },
        { "AHP is for conversions alone", &arm_ahp, SQRT, { 0x7c00 }, { 0x7c00, 0 } },
    };
    check_examples(FP_SINGLE, singles, COUNT(singles));
    check_examples(FP_HALF, halves, COUNT(halves));
}

static void converts_between_formats(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        const struct fp_env *env;
        enum fp_format to, from;
        uint64_t operand;
        struct outcome expected;
    } examples[] = {
        { "NaN widened", &arm, FP_DOUBLE, FP_HALF, 0xfd01, { 0xfffc040000000000, FP_INVALID_SNAN } },
        { "NaN narrowed", &arm, FP_HALF, FP_SINGLE, 0x7f803fff, { 0x7e01, FP_INVALID_SNAN } },
        { "DN", &arm_dn, FP_HALF, FP_SINGLE, 0xffffffff, { 0x7e00, 0 } },
        { "frsp of a NaN", &ppc, FP_SINGLE_IN_DOUBLE, FP_DOUBLE, UINT64_MAX, { 0xffffffffe0000000, 0 } },
        { "FZ operand", &arm_fz, FP_DOUBLE, FP_SINGLE, DENORMAL, { 0, FP_INPUT_DENORMAL } },
        { "FZ result", &arm_fz, FP_SINGLE, FP_DOUBLE, 0x3800000000000000, { 0, FP_UNDERFLOW } },
        { "FZ16 spares the operand", &arm_fz16, FP_SINGLE, FP_HALF, 0x0001, { 0x33800000, 0 } },
        { "FZ16 spares the result", &arm_fz16, FP_HALF, FP_SINGLE, 0x33800000, { 0x0001, 0 } },
        { "AHP 65536", &arm_ahp, FP_SINGLE, FP_HALF, 0x7c00, { 0x47800000, 0 } },
        { "AHP largest", &arm_ahp, FP_HALF, FP_SINGLE, 0x47ffe000, { 0x7fff, 0 } },
        { "AHP 65520", &arm_ahp, FP_HALF, FP_SINGLE, 0x477ff000, { 0x7c00, FP_INEXACT } },
        { "AHP overflow", &arm_ahp, FP_HALF, FP_SINGLE, 0x47fff000, { 0x7fff, FP_INVALID_CONVERT } },
        { "AHP infinity", &arm_ahp, FP_HALF, FP_SINGLE, MINUS | INF, { 0xffff, FP_INVALID_CONVERT } },
        { "AHP NaN", &arm_ahp, FP_HALF, FP_SINGLE, MINUS | QNAN(1), { 0x8000, FP_INVALID_CONVERT } },
    };
    for (size_t i = 0; i < COUNT(examples); i++) {
        struct fp_env env = *examples[i].env;
        fp_bits result = fp_convert(&env, examples[i].to, examples[i].from, examples[i].operand);
        check(examples[i].name, result, env.flags, examples[i].expected);
    }
}

static void keeps_nan_payloads_in_quads(void **state)
{
    (void)state;
    struct fp_env env = ppc;
    fp_bits quad = fp_convert(&env, FP_QUAD, FP_DOUBLE, 0xfff0000000000011);
    assert_int_equal(quad >> 64, 0xffff800000000001);
    assert_int_equal((uint64_t)quad, 0x1000000000000000);
    assert_true(fp_add(&env, FP_QUAD, 0, quad | 1) == (quad | 1));
}

static void saturates_integers(void **state)
{
    (void)state;
    static const struct fp_integer_type int32 = { 32, true, 0 }, uint32 = { 32, false, 0 }, int64 = { 64, true, 0 };
    static const struct {
        const char *name;
        const struct fp_env *env;
        const struct fp_integer_type *type;
        uint32_t operand;
        struct outcome expected;
    } examples[] = {
        { "ARM NaN", &arm, &int32, QNAN(1), { 0, FP_INVALID_CONVERT } },
        { "fctiw of qNaN", &ppc, &int32, QNAN(1), { INT32_MIN, FP_INVALID_CONVERT } },
        { "fctid of sNaN", &ppc, &int64, SNAN(1), { INT64_MIN, FP_INVALID_CONVERT | FP_INVALID_SNAN } },
        { "fctiwu of qNaN", &ppc, &uint32, QNAN(1), { 0, FP_INVALID_CONVERT } },
        { "2^31", &ppc, &int32, 0x4f000000, { INT32_MAX, FP_INVALID_CONVERT } },
        { "-2^31", &ppc, &int32, 0xcf000000, { INT32_MIN, 0 } },
        { "infinity", &arm, &uint32, INF, { UINT32_MAX, FP_INVALID_CONVERT } },
        { "-0.5 rounds into range", &arm, &uint32, MINUS | HALF, { 0, FP_INEXACT } },
        { "-0.75 rounds out of range", &arm, &uint32, 0xbf400000, { 0, FP_INVALID_CONVERT } },
        { "flushed", &arm_fz, &int32, DENORMAL, { 0, FP_INPUT_DENORMAL } },
    };
    for (size_t i = 0; i < COUNT(examples); i++) {
        struct fp_env env = *examples[i].env;
        uint64_t result = fp_to_integer(&env, *examples[i].type, FP_SINGLE, examples[i].operand);
        check(examples[i].name, result, env.flags, examples[i].expected);
    }
}

static void loads_and_stores_singles_without_rounding(void **state)
{
    (void)state;
    assert_int_equal(fp_widen_bits(SNAN(1)), 0x7ff0000020000000);
    assert_int_equal(fp_narrow_bits(0x7ff0000020000000), SNAN(1));
    assert_int_equal(fp_narrow_bits(0x3fffffffffffffff), 0x3fffffff);
    assert_int_equal(fp_narrow_bits(0xb80fffffffffffff), MINUS | (LEAST_NORMAL - 1));
    assert_int_equal(fp_narrow_bits(0x4800000000000000), 0x40000000); /* 2^129 loses its upper exponent bits. */
}

static void classifies(void **state)
{
    (void)state;
    assert_int_equal(fp_classify(FP_SINGLE, MINUS), FP_CLASS_ZERO);
    assert_int_equal(fp_classify(FP_SINGLE, LEAST_NORMAL - 1), FP_CLASS_DENORMAL);
    assert_int_equal(fp_classify(FP_SINGLE, LEAST_NORMAL), FP_CLASS_NORMAL);
    assert_int_equal(fp_classify(FP_SINGLE, INF), FP_CLASS_INFINITY);
    assert_int_equal(fp_classify(FP_SINGLE, QNAN(0)), FP_CLASS_QUIET_NAN);
    assert_int_equal(fp_classify(FP_SINGLE, SNAN(1)), FP_CLASS_SIGNALLING_NAN);
    assert_int_equal(fp_classify(FP_DOUBLE, 0x3800000000000000), FP_CLASS_NORMAL);
    assert_int_equal(fp_classify(FP_SINGLE_IN_DOUBLE, 0x3800000000000000), FP_CLASS_DENORMAL);
    assert_int_equal(fp_classify(FP_SINGLE_IN_DOUBLE, 0x3810000000000000), FP_CLASS_NORMAL);
    assert_true(fp_is_negative(FP_SINGLE, MINUS));
    assert_false(fp_is_negative(FP_SINGLE_IN_DOUBLE, MINUS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_cause_of_an_invalid_operation),
        cmocka_unit_test(picks_nans_as_arm_does),
        cmocka_unit_test(picks_nans_as_powerpc_does),
        cmocka_unit_test(rounds_as_the_guests_do),
        cmocka_unit_test(flushes_to_zero),
        cmocka_unit_test(converts_between_formats),
        cmocka_unit_test(keeps_nan_payloads_in_quads),
        cmocka_unit_test(saturates_integers),
        cmocka_unit_test(loads_and_stores_singles_without_rounding),
        cmocka_unit_test(classifies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
