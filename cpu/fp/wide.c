/* Products of quads, which are exact only in 256 bits. */
#include "cpu/fp/value.h"

struct uint256 {
    uint128 high, low;
};

/* significand * 2^(exponent - 255), with the top bit set. */
struct wide_number {
    struct uint256 significand;
    int exponent;
    bool negative;
};

static bool less_than(struct uint256 a, struct uint256 b)
{
    return a.high != b.high ? a.high < b.high : a.low < b.low;
}

static struct uint256 add(struct uint256 a, struct uint256 b)
{
    uint128 low = a.low + b.low;
    return (struct uint256){ a.high + b.high + (low < a.low), low };
}

static struct uint256 subtract(struct uint256 a, struct uint256 b)
{
    return (struct uint256){ a.high - b.high - (a.low < b.low), a.low - b.low };
}

static struct uint256 shift_left(struct uint256 a, unsigned count)
{
    if (count == 0)
        return a;
    if (count >= 128)
        return (struct uint256){ a.low << (count - 128), 0 };
    return (struct uint256){ a.high << count | a.low >> (128 - count), a.low << count };
}

/* `count` is at least 1. */
static struct uint256 shift_right_sticky(struct uint256 a, unsigned count)
{
    if (count >= 128)
        return (struct uint256){ 0, fp_shift_right_sticky(a.high, count - 128) | (a.low != 0) };
    return (struct uint256){ a.high >> count, a.high << (128 - count) | fp_shift_right_sticky(a.low, count) };
}

static struct uint256 multiply(uint128 a, uint128 b)
{
    uint128 a_high = a >> 64, a_low = (uint64_t)a;
    uint128 b_high = b >> 64, b_low = (uint64_t)b;
    struct uint256 product = { a_high * b_high, a_low * b_low };
    product = add(product, shift_left((struct uint256){ 0, a_high * b_low }, 64));
    return add(product, shift_left((struct uint256){ 0, a_low * b_high }, 64));
}

/* magnitude * 2^scale, for a magnitude that is not zero. */
static struct wide_number scaled(bool negative, struct uint256 magnitude, int scale)
{
    int shift = magnitude.high != 0 ? fp_leading_zeros(magnitude.high) : 128 + fp_leading_zeros(magnitude.low);
    return (struct wide_number){ shift_left(magnitude, shift), scale + 255 - shift, negative };
}

static struct wide_number exact_product(struct fp_value a, struct fp_value b)
{
    return scaled(a.negative != b.negative, multiply(a.significand, b.significand), a.exponent + b.exponent - 2 * 127);
}

static struct fp_value narrowed(struct wide_number a)
{
    return (struct fp_value){ a.significand.high | (a.significand.low != 0), a.exponent, FP_KIND_NUMBER, a.negative };
}

struct fp_value fp_wide_multiply(struct fp_value a, struct fp_value b)
{
    return narrowed(exact_product(a, b));
}

struct fp_value fp_wide_multiply_add(const struct fp_env *env, struct fp_value a, struct fp_value b,
                                     struct fp_value addend)
{
    struct wide_number product = exact_product(a, b);
    struct wide_number term = { { addend.significand, 0 }, addend.exponent, addend.negative };
    bool term_is_larger = product.exponent != term.exponent ? product.exponent < term.exponent
                                                            : less_than(product.significand, term.significand);
    struct wide_number large = term_is_larger ? term : product;
    struct wide_number small = term_is_larger ? product : term;

    struct uint256 left = shift_right_sticky(large.significand, 1); /* Room for the carry. */
    struct uint256 right = shift_right_sticky(small.significand, large.exponent - small.exponent + 1);
    struct uint256 sum = large.negative == small.negative ? add(left, right) : subtract(left, right);
    if (sum.high == 0 && sum.low == 0)
        return fp_cancelled(env);
    /* A wide significand has 255 bits after its point, and the shift for the carry has left 254. */
    return narrowed(scaled(large.negative, sum, large.exponent - 254));
}
