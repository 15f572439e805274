/* ARM's estimates and steps. Expected values are those of the instructions under qemu-aarch64 and qemu-arm 7.2. */
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include "cpu/fp/estimate.h"
#include "support/containers/array.h"

#include <cmocka.h>

static const struct fp_env plain = { 0 };
static const struct fp_env to_zero = { .rounding = FP_ROUND_TO_ZERO };
static const struct fp_env down = { .rounding = FP_ROUND_DOWN };
static const struct fp_env flushing = { .flush_to_zero = true, .flush_half_to_zero = true };
static const struct fp_env standard = { .flush_to_zero = true, .default_nan = true };

struct example {
    const char *name;
    enum fp_format format;
    const struct fp_env *env;
    uint64_t operands[2];
    struct {
        uint64_t result;
        uint32_t flags;
    } expected;
};

static void check(const struct example *example, uint64_t result, uint32_t flags)
{
    /* ARM has one flag for all invalid operations. */
    flags = flags & FP_INVALID ? flags | FP_INVALID : flags;
    if (result != example->expected.result || flags != example->expected.flags)
        fail_msg("%s: %#" PRIx64 " with flags %#x", example->name, result, flags);
}

static void check_unary(fp_bits (*operation)(struct fp_env *, enum fp_format, fp_bits), const struct example *examples,
                        size_t count)
{
    for (const struct example *e = examples; e < examples + count; e++) {
        struct fp_env env = *e->env;
        fp_bits result = operation(&env, e->format, e->operands[0]);
        check(e, result, env.flags);
    }
}

static void check_binary(fp_bits (*operation)(struct fp_env *, enum fp_format, fp_bits, fp_bits),
                         const struct example *examples, size_t count)
{
    for (const struct example *e = examples; e < examples + count; e++) {
        struct fp_env env = *e->env;
        fp_bits result = operation(&env, e->format, e->operands[0], e->operands[1]);
        check(e, result, env.flags);
    }
}

static void matches_frecpe(void **state)
{
    (void)state;
    static const struct example examples[] = {
        { "one", FP_SINGLE, &plain, { 0x3f800000 }, { 0x3f7f8000, 0 } },
        { "three", FP_DOUBLE, &plain, { 0x4008000000000000 }, { 0x3fd5500000000000, 0 } },
        { "minus ten", FP_HALF, &plain, { 0xc900 }, { 0xae64, 0 } },
        { "zero", FP_SINGLE, &plain, { 0x80000000 }, { 0xff800000, FP_DIVIDE_BY_ZERO } },
        { "infinity", FP_SINGLE, &plain, { 0xff800000 }, { 0x80000000, 0 } },
        { "signalling NaN", FP_SINGLE, &plain, { 0x7f800001 }, { 0x7fc00001, FP_INVALID } },
        { "least that fits", FP_SINGLE, &plain, { 0x00200000 }, { 0x7f7f8000, 0 } },
        { "overflow", FP_SINGLE, &plain, { 0x001fffff }, { 0x7f800000, FP_OVERFLOW | FP_INEXACT } },
        { "truncated overflow", FP_SINGLE, &to_zero, { 0x001fffff }, { 0x7f7fffff, FP_OVERFLOW | FP_INEXACT } },
        { "denormal result", FP_HALF, &plain, { 0x7bff }, { 0x0100, 0 } },
        { "flushed result", FP_SINGLE, &flushing, { 0x7e800000 }, { 0x00000000, FP_UNDERFLOW } },
        { "flushed operand",
          FP_SINGLE,
          &flushing,
          { 0x00400000 },
          { 0x7f800000, FP_DIVIDE_BY_ZERO | FP_INPUT_DENORMAL } },
    };
    check_unary(fp_reciprocal_estimate, examples, COUNT(examples));
}

static void matches_frsqrte(void **state)
{
    (void)state;
    static const struct example examples[] = {
        { "one", FP_SINGLE, &plain, { 0x3f800000 }, { 0x3f7f8000, 0 } },
        { "two", FP_SINGLE, &plain, { 0x40000000 }, { 0x3f348000, 0 } },
        { "ten", FP_DOUBLE, &plain, { 0x4024000000000000 }, { 0x3fd4300000000000, 0 } },
        { "denormal", FP_HALF, &plain, { 0x0001 }, { 0x6bfc, 0 } },
        { "largest", FP_DOUBLE, &plain, { 0x7fefffffffffffff }, { 0x1ff0000000000000, 0 } },
        { "minus zero", FP_SINGLE, &plain, { 0x80000000 }, { 0xff800000, FP_DIVIDE_BY_ZERO } },
        { "negative", FP_SINGLE, &plain, { 0xbf800000 }, { 0x7fc00000, FP_INVALID } },
        { "infinity", FP_HALF, &plain, { 0x7c00 }, { 0x0000, 0 } },
    };
    check_unary(fp_reciprocal_sqrt_estimate, examples, COUNT(examples));
}

static void matches_frecpx(void **state)
{
    (void)state;
    static const struct example examples[] = {
        { "minus three", FP_SINGLE, &plain, { 0xc0400000 }, { 0xbf800000, 0 } },
        { "zero", FP_DOUBLE, &plain, { 0x0000000000000000 }, { 0x7fe0000000000000, 0 } },
        { "flushed operand", FP_SINGLE, &flushing, { 0x00000001 }, { 0x7f000000, FP_INPUT_DENORMAL } },
        { "infinity", FP_HALF, &plain, { 0xfc00 }, { 0x8000, 0 } },
        { "signalling NaN", FP_HALF, &plain, { 0x7c01 }, { 0x7e01, FP_INVALID } },
    };
    check_unary(fp_reciprocal_exponent, examples, COUNT(examples));
}

static void matches_fmulx(void **state)
{
    (void)state;
    static const struct example examples[] = {
        { "ordinary", FP_SINGLE, &plain, { 0x40400000, 0x40a00000 }, { 0x41700000, 0 } },
        { "infinity * -0", FP_SINGLE, &plain, { 0x7f800000, 0x80000000 }, { 0xc0000000, 0 } },
        { "flushed * infinity", FP_SINGLE, &flushing, { 0x00000001, 0x7f800000 }, { 0x40000000, FP_INPUT_DENORMAL } },
        { "0 * infinity", FP_DOUBLE, &plain, { 0x0000000000000000, 0x7ff0000000000000 }, { 0x4000000000000000, 0 } },
    };
    check_binary(fp_multiply_extended, examples, COUNT(examples));
}

static void matches_frecps(void **state)
{
    (void)state;
    static const struct example examples[] = {
        { "one rounding", FP_SINGLE, &plain, { 0x40400000, 0x3f2aaaab }, { 0xb3800000, 0 } },
        { "cancels", FP_HALF, &down, { 0x4000, 0x3c00 }, { 0x8000, 0 } },
        { "infinity * 0", FP_DOUBLE, &plain, { 0x7ff0000000000000, 0x0000000000000000 }, { 0x4000000000000000, 0 } },
        { "infinity", FP_SINGLE, &plain, { 0x7f800000, 0x3f800000 }, { 0xff800000, 0 } },
        { "first NaN negated", FP_SINGLE, &plain, { 0x7fc00001, 0x3f800000 }, { 0xffc00001, 0 } },
        { "second NaN kept", FP_SINGLE, &plain, { 0x3f800000, 0x7fc00001 }, { 0x7fc00001, 0 } },
    };
    check_binary(fp_reciprocal_step_fused, examples, COUNT(examples));
}

static void matches_frsqrts(void **state)
{
    (void)state;
    static const struct example examples[] = {
        { "one rounding", FP_SINGLE, &plain, { 0x40400001, 0x3f7fffff }, { 0xb2fffffc, 0 } },
        { "halved in time", FP_SINGLE, &plain, { 0x7f7fffff, 0x40000000 }, { 0xff7fffff, FP_INEXACT } },
        { "infinity * 0", FP_HALF, &plain, { 0x7c00, 0x8000 }, { 0x3e00, 0 } },
    };
    check_binary(fp_reciprocal_sqrt_step_fused, examples, COUNT(examples));
}

static void matches_vrecps(void **state)
{
    (void)state;
    static const struct example examples[] = {
        { "two roundings", FP_SINGLE, &standard, { 0x40400000, 0x3f2aaaab }, { 0x00000000, FP_INEXACT } },
        { "infinity * 0", FP_SINGLE, &standard, { 0x7f800000, 0x00000000 }, { 0x40000000, 0 } },
        { "flushed product", FP_SINGLE, &standard, { 0x00800000, 0x3f000000 }, { 0x40000000, FP_UNDERFLOW } },
        { "signalling NaN", FP_HALF, &standard, { 0x7c01, 0x3c00 }, { 0x7e00, FP_INVALID } },
    };
    check_binary(fp_reciprocal_step, examples, COUNT(examples));
}

static void matches_vrsqrts(void **state)
{
    (void)state;
    static const struct example examples[] = {
        { "two roundings", FP_SINGLE, &standard, { 0x40400001, 0x3f7fffff }, { 0x00000000, FP_INEXACT } },
        { "product overflows",
          FP_SINGLE,
          &standard,
          { 0x7f7fffff, 0x40000000 },
          { 0xff800000, FP_OVERFLOW | FP_INEXACT } },
        { "infinity * 0", FP_HALF, &standard, { 0x7c00, 0x8000 }, { 0x3e00, 0 } },
    };
    check_binary(fp_reciprocal_sqrt_step, examples, COUNT(examples));
}

/* Stands for the whole table of nine-bit estimates: a change to any entry changes it. */
static uint32_t weighted_sum(uint32_t (*estimate)(uint32_t), uint32_t first_index)
{
    uint32_t sum = 0;
    for (uint32_t index = first_index; index < 512; index++)
        sum += index * (estimate(index << 23) >> 23);
    return sum;
}

static void matches_urecpe(void **state)
{
    (void)state;
    assert_int_equal(fp_unsigned_reciprocal_estimate(0x7fffffff), 0xffffffff);
    assert_int_equal(fp_unsigned_reciprocal_estimate(0x80000000), 0xff800000);
    assert_int_equal(fp_unsigned_reciprocal_estimate(0xffffffff), 0x80000000);
    assert_int_equal(weighted_sum(fp_unsigned_reciprocal_estimate, 256), 33510366);
}

static void matches_ursqrte(void **state)
{
    (void)state;
    assert_int_equal(fp_unsigned_reciprocal_sqrt_estimate(0x3fffffff), 0xffffffff);
    assert_int_equal(fp_unsigned_reciprocal_sqrt_estimate(0x40000000), 0xff800000);
    assert_int_equal(fp_unsigned_reciprocal_sqrt_estimate(0xffffffff), 0x80000000);
    assert_int_equal(weighted_sum(fp_unsigned_reciprocal_sqrt_estimate, 128), 39078475);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_frecpe),  cmocka_unit_test(matches_frsqrte), cmocka_unit_test(matches_frecpx),
        cmocka_unit_test(matches_fmulx),   cmocka_unit_test(matches_frecps),  cmocka_unit_test(matches_frsqrts),
        cmocka_unit_test(matches_vrecps),  cmocka_unit_test(matches_vrsqrts), cmocka_unit_test(matches_urecpe),
        cmocka_unit_test(matches_ursqrte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
