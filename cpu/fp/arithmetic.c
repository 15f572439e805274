/*
 * Addition, subtraction, multiplication, fused multiply-add, division and square root.
 *
 * Each common operation is marked `flatten` and tests for doubles and singles first. That gives both formats a copy of
 * the operation in which the format's layout is a constant.
 */
#include "cpu/fp/value.h"

static inline struct fp_value negated_if(bool negate, struct fp_value a)
{
    a.negative ^= negate && !fp_is_nan(a);
    return a;
}

static inline bool both_numbers(struct fp_value a, struct fp_value b)
{
    return __builtin_expect(a.kind == FP_KIND_NUMBER && b.kind == FP_KIND_NUMBER, true);
}

static struct fp_value propagate_either_nan(struct fp_env *env, struct fp_value a, struct fp_value b)
{
    return fp_propagate_nan(env, (struct fp_value[]){ a, b }, 2);
}

/* ---- Addition ---- */

/*
 * Adds two finite numbers that are not zero. The two lowest bits of both significands must be clear, so that shifting
 * one by up to two places loses nothing. Many bits can cancel only when the exponents are that close. Otherwise
 * normalising the sum moves its sticky bit up by two places at most, which keeps it below the rounding bit.
 */
static inline struct fp_value add_numbers(const struct fp_env *env, struct fp_value a, struct fp_value b)
{
    bool a_is_larger = a.exponent != b.exponent ? a.exponent > b.exponent : a.significand >= b.significand;
    struct fp_value large = a_is_larger ? a : b;
    struct fp_value small = a_is_larger ? b : a;

    uint128 augend = large.significand >> 1; /* Room for the carry. */
    uint128 addend = fp_shift_right_sticky(small.significand, large.exponent - small.exponent + 1);
    uint128 sum = a.negative == b.negative ? augend + addend : augend - addend;
    /* A significand has 127 bits after its point, and the shift for the carry has left 126. */
    return sum == 0 ? fp_cancelled(env) : fp_scaled(large.negative, sum, large.exponent - 126);
}

static inline struct fp_value add_values(struct fp_env *env, struct fp_value a, struct fp_value b)
{
    if (both_numbers(a, b))
        return add_numbers(env, a, b);
    if (fp_is_nan(a) || fp_is_nan(b))
        return propagate_either_nan(env, a, b);
    if (a.kind == b.kind && a.negative != b.negative)
        return a.kind == FP_KIND_ZERO ? fp_cancelled(env) : fp_invalid(env, FP_INVALID_INF_MINUS_INF);
    return a.kind == FP_KIND_INFINITY || b.kind == FP_KIND_ZERO ? a : b;
}

static inline fp_bits add(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b, bool subtract)
{
    struct fp_value addend = negated_if(subtract, fp_unpack(env, format, b));
    return fp_pack(env, format, add_values(env, fp_unpack(env, format, a), addend));
}

__attribute__((flatten)) static fp_bits add_in_format(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b,
                                                      bool subtract)
{
    if (format == FP_DOUBLE)
        return add(env, FP_DOUBLE, a, b, subtract);
    if (format == FP_SINGLE)
        return add(env, FP_SINGLE, a, b, subtract);
    return add(env, format, a, b, subtract);
}

fp_bits fp_add(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b)
{
    return add_in_format(env, format, a, b, false);
}

fp_bits fp_subtract(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b)
{
    return add_in_format(env, format, a, b, true);
}

/* ---- Multiplication ---- */

/* Exact, for significands of up to 64 bits. */
static inline struct fp_value multiply_numbers(struct fp_value a, struct fp_value b)
{
    uint128 product = (a.significand >> 64) * (b.significand >> 64);
    /* Each factor is from 1 to 2, so the product is from 1 to 4. Its top bit is set if it is 2 or more. */
    bool carried = product >> 127;
    return (struct fp_value){
        .significand = product << !carried,
        .exponent = a.exponent + b.exponent + carried,
        .kind = FP_KIND_NUMBER,
        .negative = a.negative != b.negative,
    };
}

static inline struct fp_value multiply_values(struct fp_env *env, enum fp_format format, struct fp_value a,
                                              struct fp_value b)
{
    if (both_numbers(a, b))
        return format == FP_QUAD ? fp_wide_multiply(a, b) : multiply_numbers(a, b);
    if (fp_is_nan(a) || fp_is_nan(b))
        return propagate_either_nan(env, a, b);
    if (fp_is_infinity_times_zero(a, b))
        return fp_invalid(env, FP_INVALID_INF_TIMES_ZERO);

    bool negative = a.negative != b.negative;
    return a.kind == FP_KIND_ZERO || b.kind == FP_KIND_ZERO ? fp_zero(negative) : fp_infinity(negative);
}

static inline fp_bits multiply(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b)
{
    return fp_pack(env, format, multiply_values(env, format, fp_unpack(env, format, a), fp_unpack(env, format, b)));
}

__attribute__((flatten)) fp_bits fp_multiply(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b)
{
    if (format == FP_DOUBLE)
        return multiply(env, FP_DOUBLE, a, b);
    if (format == FP_SINGLE)
        return multiply(env, FP_SINGLE, a, b);
    return multiply(env, format, a, b);
}

/* ---- Fused multiply-add ---- */

/* IEEE 754 leaves open whether infinity * 0 + NaN is invalid. Both guests say so, but they return different NaNs. */
static struct fp_value multiply_add_nan(struct fp_env *env, struct fp_value a, struct fp_value b,
                                        struct fp_value addend)
{
    if (env->nan_rules == FP_NANS_PPC) {
        if (fp_is_infinity_times_zero(a, b))
            env->flags |= FP_INVALID_INF_TIMES_ZERO;
        return fp_propagate_nan(env, (struct fp_value[]){ a, addend, b }, 3);
    }
    if (fp_is_infinity_times_zero(a, b) && !fp_is_signalling(addend))
        return fp_invalid(env, FP_INVALID_INF_TIMES_ZERO);
    return fp_propagate_nan(env, (struct fp_value[]){ addend, a, b }, 3);
}

struct fp_value fp_unrounded_multiply_add(struct fp_env *env, enum fp_format format, struct fp_value a,
                                          struct fp_value b, struct fp_value addend)
{
    if (both_numbers(a, b) && addend.kind == FP_KIND_NUMBER) {
        if (format == FP_QUAD)
            return fp_wide_multiply_add(env, a, b, addend);
        return add_numbers(env, multiply_numbers(a, b), addend);
    }
    if (fp_is_nan(a) || fp_is_nan(b) || fp_is_nan(addend))
        return multiply_add_nan(env, a, b, addend);
    return add_values(env, multiply_values(env, format, a, b), addend);
}

static inline fp_bits multiply_add(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b, fp_bits addend,
                                   unsigned negations)
{
    struct fp_value sum = fp_unrounded_multiply_add(
        env, format, negated_if(negations & FP_NEGATE_PRODUCT, fp_unpack(env, format, a)), fp_unpack(env, format, b),
        negated_if(negations & FP_NEGATE_ADDEND, fp_unpack(env, format, addend)));
    fp_bits result = fp_pack(env, format, sum);
    if ((negations & FP_NEGATE_RESULT) && !fp_is_nan(sum))
        result ^= fp_sign_bit(fp_layout_of(format));
    return result;
}

__attribute__((flatten)) fp_bits fp_multiply_add(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b,
                                                 fp_bits addend, unsigned negations)
{
    if (format == FP_DOUBLE)
        return multiply_add(env, FP_DOUBLE, a, b, addend, negations);
    if (format == FP_SINGLE)
        return multiply_add(env, FP_SINGLE, a, b, addend, negations);
    return multiply_add(env, format, a, b, addend, negations);
}

/* ---- Division ---- */

/* Long division, with digits as wide as the operands leave room for: a double needs one, a quad eight. */
static struct fp_value divide_numbers(unsigned precision, struct fp_value a, struct fp_value b)
{
    unsigned digit_bits = 128 - precision;
    uint128 remainder = a.significand >> digit_bits;
    uint128 divisor = b.significand >> digit_bits;
    uint128 quotient = 0;
    int quotient_bits = 0;

    /* Two bits beyond the precision leave room for the rounding bit, even if the quotient is below 1. */
    for (; quotient_bits < (int)precision + 2; quotient_bits += digit_bits) {
        remainder <<= digit_bits;
        uint128 digit = remainder / divisor;
        remainder -= digit * divisor;
        quotient = quotient << digit_bits | digit;
    }
    return fp_scaled(a.negative != b.negative, quotient | (remainder != 0), a.exponent - b.exponent - quotient_bits);
}

static struct fp_value divide_values(struct fp_env *env, enum fp_format format, struct fp_value a, struct fp_value b)
{
    if (both_numbers(a, b))
        return divide_numbers(fp_layout_of(format).fraction_bits + 1, a, b);
    if (fp_is_nan(a) || fp_is_nan(b))
        return propagate_either_nan(env, a, b);
    if (a.kind == b.kind)
        return fp_invalid(env, a.kind == FP_KIND_ZERO ? FP_INVALID_ZERO_OVER_ZERO : FP_INVALID_INF_OVER_INF);

    bool negative = a.negative != b.negative;
    if (a.kind == FP_KIND_ZERO || b.kind == FP_KIND_INFINITY)
        return fp_zero(negative);
    if (a.kind == FP_KIND_NUMBER)
        env->flags |= FP_DIVIDE_BY_ZERO;
    return fp_infinity(negative);
}

fp_bits fp_divide(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b)
{
    return fp_pack(env, format, divide_values(env, format, fp_unpack(env, format, a), fp_unpack(env, format, b)));
}

/* ---- Square root ---- */

/* The schoolbook method: each two bits of the radicand give one bit of the root. */
static struct fp_value square_root_of_number(unsigned precision, struct fp_value a)
{
    uint128 radicand = a.exponent & 1 ? a.significand : a.significand >> 1; /* From 1 to 4, for an even exponent. */
    uint128 remainder = 0;
    uint128 root = 0;
    int root_bits = precision + 2;

    for (int i = 0; i < root_bits; i++) {
        remainder = remainder << 2 | radicand >> 126;
        radicand <<= 2;
        uint128 trial = root << 2 | 1;
        bool fits = remainder >= trial;
        remainder -= trial & -(uint128)fits; /* fits ? trial : 0, without a branch that nothing can predict */
        root = root << 1 | fits;
    }
    return fp_scaled(false, root | (remainder != 0), (a.exponent >> 1) - (root_bits - 1));
}

static struct fp_value square_root_of_value(struct fp_env *env, enum fp_format format, struct fp_value a)
{
    if (fp_is_nan(a))
        return fp_propagate_nan(env, &a, 1);
    if (a.negative && a.kind != FP_KIND_ZERO)
        return fp_invalid(env, FP_INVALID_SQRT);
    return a.kind == FP_KIND_NUMBER ? square_root_of_number(fp_layout_of(format).fraction_bits + 1, a) : a;
}

fp_bits fp_square_root(struct fp_env *env, enum fp_format format, fp_bits a)
{
    return fp_pack(env, format, square_root_of_value(env, format, fp_unpack(env, format, a)));
}
