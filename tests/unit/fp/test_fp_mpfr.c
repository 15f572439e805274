/* Values and flags against MPFR, in every format and rounding mode. NaN operands are left to test_fp_rules.c. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>
#include <mpfr.h>

#include "cpu/fp/fp.h"
#include "support/containers/array.h"

enum {
    TRIALS = 120000,    /* Of each operation, spread over the formats and rounding modes. */
    WORKING_BITS = 192, /* Results rounded to odd at this precision round correctly to any of ours. */
    ROUNDING_MODES = FP_ROUND_TO_ODD + 1,
};

struct format {
    const char *name;
    int exponent_bits, fraction_bits; /* Of the encoding. */
    int precision, max_exponent;      /* Of results. */
};

/* clang-format off */
static const struct format formats[] = {
    [FP_HALF]             = { "half",              5,  10,  11,    15 },
    [FP_SINGLE]           = { "single",            8,  23,  24,   127 },
    [FP_DOUBLE]           = { "double",           11,  52,  53,  1023 },
    [FP_QUAD]             = { "quad",             15, 112, 113, 16383 },
    [FP_SINGLE_IN_DOUBLE] = { "single in double", 11,  52,  24,   127 },
};
/* clang-format on */

struct trial {
    unsigned short seed[3];
    enum fp_format format;
    struct fp_env env;
    fp_bits a, b, c;
    mpfr_t x, y, z; /* The values of a, b and c. */
    mpfr_t expected, actual, scratch;
    uint32_t expected_flags;
};

/* ---- Operands ---- */

static unsigned random_below(struct trial *t, unsigned limit)
{
    return nrand48(t->seed) % limit;
}

static uint128 ones(unsigned count)
{
    return ((uint128)1 << count) - 1;
}

/* Long runs of equal bits are what cause ties, carries and exact results. */
static uint128 random_bits(struct trial *t, unsigned width)
{
    uint128 noise = 0;
    for (int i = 0; i < 4; i++)
        noise = noise << 32 | (uint32_t)jrand48(t->seed);
    uint128 run = ones(random_below(t, width + 1));
    uint128 other_run = ones(random_below(t, width + 1));
    uint128 patterns[] = { 0, ones(width), noise, noise, noise & ~run, noise | run, run ^ other_run, (run + 1) | 1 };
    return patterns[random_below(t, COUNT(patterns))] & ones(width);
}

/* Never a NaN. Exponents crowd where results in format `target` overflow, underflow or stop being integers. */
static fp_bits random_operand(struct trial *t, enum fp_format format, enum fp_format target)
{
    const struct format *f = &formats[format];
    int special = (int)ones(f->exponent_bits), bias = special / 2;
    int limit = formats[target].max_exponent, precision = formats[target].precision;
    int centres[] = {
        0, 0, 0, limit, -limit, -limit - precision, limit / 2, -limit / 2, precision, 32, 64, -bias, bias
    };
    int spreads[] = { 1, 2, 4, precision + 3, limit };

    int spread = spreads[random_below(t, COUNT(spreads))];
    int field = bias + centres[random_below(t, COUNT(centres))] - spread;
    field += (int)random_below(t, 2 * spread + 1);
    field = MIN(MAX(field, 0), special);
    uint128 fraction = field == special ? 0 : random_bits(t, f->fraction_bits);
    return (fp_bits)(random_below(t, 2) << f->exponent_bits | field) << f->fraction_bits | fraction;
}

static void decode(mpfr_t value, enum fp_format format, fp_bits a)
{
    const struct format *f = &formats[format];
    int special = (int)ones(f->exponent_bits);
    int field = (int)(a >> f->fraction_bits) & special;
    uint128 significand = a & ones(f->fraction_bits);

    if (field == special && significand != 0) {
        mpfr_set_nan(value);
    } else if (field == special) {
        mpfr_set_inf(value, 1);
    } else {
        significand |= (uint128)(field != 0) << f->fraction_bits;
        mpfr_set_ui_2exp(value, significand >> 64, 64, MPFR_RNDN);
        mpfr_add_ui(value, value, (uint64_t)significand, MPFR_RNDN);
        mpfr_mul_2si(value, value, MAX(field, 1) - special / 2 - f->fraction_bits, MPFR_RNDN);
    }
    fp_bits sign = a >> (f->exponent_bits + f->fraction_bits);
    assert_true(sign <= 1);
    mpfr_setsign(value, value, sign, MPFR_RNDN);
}

/* Replaces an operand by one within a few units of +-`near`, so that most of their bits cancel. */
static void move_near(struct trial *t, fp_bits *operand, mpfr_t value, fp_bits near)
{
    const struct format *f = &formats[t->format];
    near ^= (fp_bits)random_below(t, 2) << (f->exponent_bits + f->fraction_bits);
    near ^= random_below(t, 4);
    decode(t->scratch, t->format, near);
    if (!mpfr_nan_p(t->scratch)) {
        *operand = near;
        mpfr_set(value, t->scratch, MPFR_RNDN);
    }
}

static void start_trial(struct trial *t)
{
    t->format = random_below(t, COUNT(formats));
    t->env = (struct fp_env){ .rounding = random_below(t, ROUNDING_MODES) };
    t->expected_flags = 0;
    t->a = random_operand(t, t->format, t->format);
    t->b = random_operand(t, t->format, t->format);
    t->c = random_operand(t, t->format, t->format);
    decode(t->x, t->format, t->a);
    decode(t->y, t->format, t->b);
    decode(t->z, t->format, t->c);
    if (random_below(t, 8) == 0)
        move_near(t, &t->b, t->y, t->a);
    mpfr_clear_flags();
}

/* ---- Expected results ---- */

/* Rounds t->expected to a multiple of 2^unit, and returns the flags for that. */
static uint32_t round_to_unit(struct trial *t, long unit)
{
    static const mpfr_rnd_t modes[] = {
        [FP_ROUND_NEAREST_EVEN] = MPFR_RNDN,
        [FP_ROUND_DOWN] = MPFR_RNDD,
        [FP_ROUND_UP] = MPFR_RNDU,
        [FP_ROUND_TO_ZERO] = MPFR_RNDZ,
    };
    int error;
    mpfr_mul_2si(t->scratch, t->expected, -unit, MPFR_RNDN);
    if (t->env.rounding == FP_ROUND_NEAREST_AWAY) {
        error = mpfr_round(t->expected, t->scratch);
    } else if (t->env.rounding == FP_ROUND_TO_ODD) {
        mpfr_trunc(t->expected, t->scratch);
        mpfr_div_2ui(t->expected, t->expected, 1, MPFR_RNDN);
        error = mpfr_rint(t->expected, t->scratch, mpfr_integer_p(t->expected) ? MPFR_RNDA : MPFR_RNDZ);
    } else {
        error = mpfr_rint(t->expected, t->scratch, modes[t->env.rounding]);
    }
    mpfr_mul_2si(t->expected, t->expected, unit, MPFR_RNDN);
    return error != 0 ? FP_INEXACT : 0;
}

/* IEEE 754, 7.4 */
static void expect_overflow(struct trial *t, const struct format *f)
{
    int sign = mpfr_sgn(t->expected);
    bool to_infinity = t->env.rounding == FP_ROUND_NEAREST_EVEN || t->env.rounding == FP_ROUND_NEAREST_AWAY ||
                       t->env.rounding == (sign < 0 ? FP_ROUND_DOWN : FP_ROUND_UP);
    t->expected_flags = FP_OVERFLOW | FP_INEXACT;
    if (to_infinity) {
        mpfr_set_inf(t->expected, sign);
    } else {
        mpfr_set_si_2exp(t->expected, sign, f->max_exponent + 1, MPFR_RNDN);
        mpfr_set_si_2exp(t->scratch, sign, f->max_exponent + 1 - f->precision, MPFR_RNDN);
        mpfr_sub(t->expected, t->expected, t->scratch, MPFR_RNDN);
    }
}

/* Rounds t->expected to t->format. `error` is what the MPFR function that computed it returned. */
static void round_expected(struct trial *t, int error)
{
    const struct format *f = &formats[t->format];
    if (!mpfr_regular_p(t->expected)) {
        t->expected_flags = (mpfr_nan_p(t->expected) ? FP_INVALID : 0) | (mpfr_divby0_p() ? FP_DIVIDE_BY_ZERO : 0);
        return;
    }
    if (error != 0 && mpfr_min_prec(t->expected) < WORKING_BITS) /* Round to odd. */
        (error < 0 ? mpfr_nextabove : mpfr_nextbelow)(t->expected);

    long exponent = mpfr_get_exp(t->expected) - 1, min_exponent = 1 - f->max_exponent;
    t->expected_flags = round_to_unit(t, MAX(exponent, min_exponent) - (f->precision - 1));
    if (exponent < min_exponent && t->expected_flags != 0)
        t->expected_flags |= FP_UNDERFLOW;
    if (!mpfr_zero_p(t->expected) && mpfr_get_exp(t->expected) - 1 > f->max_exponent)
        expect_overflow(t, f);
}

/* The mode for MPFR's own arithmetic, which matters only to the sign of a sum that cancels. */
static mpfr_rnd_t working_mode(const struct trial *t)
{
    return t->env.rounding == FP_ROUND_DOWN ? MPFR_RNDD : MPFR_RNDN;
}

static void check_actual(struct trial *t)
{
    uint32_t flags = t->env.flags & FP_INVALID ? t->env.flags | FP_INVALID : t->env.flags;
    bool both_nan = mpfr_nan_p(t->actual) && mpfr_nan_p(t->expected);
    bool same = mpfr_equal_p(t->actual, t->expected) && !mpfr_signbit(t->actual) == !mpfr_signbit(t->expected);
    if ((both_nan || same) && flags == t->expected_flags)
        return;
    mpfr_fprintf(stderr, "operands %Ra, %Ra, %Ra\ngive %Ra, expected %Ra\n", t->x, t->y, t->z, t->actual, t->expected);
    fail_msg("%s, rounding mode %d: flags %#x, expected %#x", formats[t->format].name, t->env.rounding, flags,
             t->expected_flags);
}

static void check(struct trial *t, fp_bits result)
{
    decode(t->actual, t->format, result);
    check_actual(t);
}

/* ---- Tests ---- */

static void check_binary(struct trial *t, fp_bits (*ours)(struct fp_env *, enum fp_format, fp_bits, fp_bits),
                         int (*reference)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t))
{
    for (int i = 0; i < TRIALS; i++) {
        start_trial(t);
        round_expected(t, reference(t->expected, t->x, t->y, working_mode(t)));
        check(t, ours(&t->env, t->format, t->a, t->b));
    }
}

static void adds(void **state)
{
    check_binary(*state, fp_add, mpfr_add);
}

static void subtracts(void **state)
{
    check_binary(*state, fp_subtract, mpfr_sub);
}

static void multiplies(void **state)
{
    check_binary(*state, fp_multiply, mpfr_mul);
}

static void divides(void **state)
{
    check_binary(*state, fp_divide, mpfr_div);
}

static void takes_square_roots(void **state)
{
    struct trial *t = *state;
    for (int i = 0; i < TRIALS; i++) {
        start_trial(t);
        if (i % 2 == 0) { /* Near a perfect square. */
            struct fp_env ignored = { 0 };
            move_near(t, &t->a, t->x, fp_multiply(&ignored, t->format, t->b, t->b));
        }
        round_expected(t, mpfr_sqrt(t->expected, t->x, MPFR_RNDN));
        check(t, fp_square_root(&t->env, t->format, t->a));
    }
}

static void multiplies_and_adds_with_one_rounding(void **state)
{
    struct trial *t = *state;
    for (int i = 0; i < 3 * TRIALS; i++) {
        start_trial(t);
        if (i % 3 == 0) {
            struct fp_env ignored = { 0 };
            move_near(t, &t->c, t->z, fp_multiply(&ignored, t->format, t->a, t->b));
        }
        unsigned negations = random_below(t, 8);
        if (negations & FP_NEGATE_PRODUCT)
            mpfr_neg(t->x, t->x, MPFR_RNDN);
        if (negations & FP_NEGATE_ADDEND)
            mpfr_neg(t->z, t->z, MPFR_RNDN);
        round_expected(t, mpfr_fma(t->expected, t->x, t->y, t->z, working_mode(t)));
        if (negations & FP_NEGATE_RESULT)
            mpfr_neg(t->expected, t->expected, MPFR_RNDN);
        check(t, fp_multiply_add(&t->env, t->format, t->a, t->b, t->c, negations));
    }
}

static void compares_and_chooses(void **state)
{
    struct trial *t = *state;
    for (int i = 0; i < TRIALS; i++) {
        start_trial(t);
        int order = mpfr_cmp(t->x, t->y);
        enum fp_relation unequal = order < 0 ? FP_LESS : FP_GREATER;
        assert_int_equal(fp_compare(&t->env, t->format, t->a, t->b, true), order == 0 ? FP_EQUAL : unequal);

        bool maximum = random_below(t, 2);
        round_expected(t, (maximum ? mpfr_max : mpfr_min)(t->expected, t->x, t->y, MPFR_RNDN));
        check(t, (maximum ? fp_maximum : fp_minimum)(&t->env, t->format, t->a, t->b, random_below(t, 2)));
    }
}

static void converts_between_formats(void **state)
{
    struct trial *t = *state;
    for (int i = 0; i < TRIALS; i++) {
        start_trial(t);
        enum fp_format from = random_below(t, COUNT(formats));
        t->a = random_operand(t, from, t->format);
        decode(t->x, from, t->a);
        round_expected(t, mpfr_set(t->expected, t->x, MPFR_RNDN));
        check(t, fp_convert(&t->env, t->format, from, t->a));
    }
}

static void rounds_to_integral_values(void **state)
{
    struct trial *t = *state;
    for (int i = 0; i < TRIALS; i++) {
        start_trial(t);
        bool report_inexact = random_below(t, 2);
        mpfr_set(t->expected, t->x, MPFR_RNDN);
        uint32_t flags = round_to_unit(t, 0);
        round_expected(t, 0); /* Changes only a double that is kept as a single. */
        t->expected_flags |= report_inexact ? flags : 0;
        check(t, fp_round_to_integral(&t->env, t->format, t->a, report_inexact));
    }
}

static struct fp_integer_type random_integer_type(struct trial *t)
{
    struct fp_integer_type type = { .width = 8 << random_below(t, 4) };
    type.is_signed = random_below(t, 2);
    type.fraction_bits = random_below(t, 2) ? 0 : random_below(t, type.width + 1);
    return type;
}

static void set_integer(mpfr_t value, struct fp_integer_type type, uint64_t extended)
{
    if (type.is_signed)
        mpfr_set_sj(value, (int64_t)extended, MPFR_RNDN);
    else
        mpfr_set_uj(value, extended, MPFR_RNDN);
}

static void converts_to_integers(void **state)
{
    struct trial *t = *state;
    for (int i = 0; i < 2 * TRIALS; i++) {
        start_trial(t);
        struct fp_integer_type type = random_integer_type(t);
        uint64_t largest = low_mask(type.width - type.is_signed);
        set_integer(t->y, type, type.is_signed ? ~largest : 0);
        set_integer(t->z, type, largest);

        mpfr_mul_2ui(t->expected, t->x, type.fraction_bits, MPFR_RNDN);
        t->expected_flags = round_to_unit(t, 0);
        if (mpfr_less_p(t->expected, t->y) || mpfr_greater_p(t->expected, t->z)) {
            mpfr_set(t->expected, mpfr_signbit(t->expected) ? t->y : t->z, MPFR_RNDN);
            t->expected_flags = FP_INVALID;
        }
        if (mpfr_zero_p(t->expected))
            mpfr_set_zero(t->expected, 1);
        set_integer(t->actual, type, fp_to_integer(&t->env, type, t->format, t->a));
        check_actual(t);
    }
}

static void converts_from_integers(void **state)
{
    struct trial *t = *state;
    for (int i = 0; i < TRIALS; i++) {
        start_trial(t);
        struct fp_integer_type type = random_integer_type(t);
        uint64_t value = random_bits(t, 64);
        set_integer(t->x, type,
                    type.is_signed ? (uint64_t)sign_extend(value, type.width) : value & low_mask(type.width));
        round_expected(t, mpfr_div_2ui(t->expected, t->x, type.fraction_bits, MPFR_RNDN));
        check(t, fp_from_integer(&t->env, t->format, type, value));
    }
}

static void widens_and_narrows_singles_exactly(void **state)
{
    struct trial *t = *state;
    for (int i = 0; i < TRIALS; i++) {
        start_trial(t);
        uint32_t single = random_operand(t, FP_SINGLE, FP_SINGLE);
        decode(t->expected, FP_SINGLE, single);
        decode(t->actual, FP_DOUBLE, fp_widen_bits(single));
        check_actual(t);
        assert_int_equal(fp_narrow_bits(fp_widen_bits(single)), single);
    }
}

static int create_trial(void **state)
{
    struct trial *t = test_calloc(1, sizeof *t);
    mpfr_inits2(WORKING_BITS, t->x, t->y, t->z, t->expected, t->actual, t->scratch, NULL);
    *state = t;
    return 0;
}

static int destroy_trial(void **state)
{
    struct trial *t = *state;
    mpfr_clears(t->x, t->y, t->z, t->expected, t->actual, t->scratch, NULL);
    test_free(t);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(adds),
        cmocka_unit_test(subtracts),
        cmocka_unit_test(multiplies),
        cmocka_unit_test(divides),
        cmocka_unit_test(takes_square_roots),
        cmocka_unit_test(multiplies_and_adds_with_one_rounding),
        cmocka_unit_test(compares_and_chooses),
        cmocka_unit_test(converts_between_formats),
        cmocka_unit_test(rounds_to_integral_values),
        cmocka_unit_test(converts_to_integers),
        cmocka_unit_test(converts_from_integers),
        cmocka_unit_test(widens_and_narrows_singles_exactly),
    };
    return cmocka_run_group_tests(tests, create_trial, destroy_trial);
}
