/*
 * IEEE 754 arithmetic with each guest's choices where the standard leaves one, in integer code alone.
 *
 * The host's own arithmetic would be faster, but it picks other NaNs, detects underflow after rounding where both
 * guests detect it before, and differs between hosts. The JIT uses it for ordinary operands and comes here for the
 * rest.
 */
#pragma once

#include "support/base/bits.h"

/* An encoding, in the low bits. */
typedef uint128 fp_bits;

enum fp_format {
    FP_HALF,
    FP_SINGLE,
    FP_DOUBLE,
    FP_QUAD,
    FP_SINGLE_IN_DOUBLE, /* PowerPC: encoded as a double, rounded to the precision and range of a single. */
};

enum fp_rounding {
    FP_ROUND_NEAREST_EVEN,
    FP_ROUND_DOWN,
    FP_ROUND_UP,
    FP_ROUND_TO_ZERO,
    FP_ROUND_NEAREST_AWAY,
    FP_ROUND_TO_ODD,
};

enum fp_nan_rules {
    FP_NANS_ARM, /* The first signalling NaN, else the first quiet one. Converting a NaN to an integer gives 0. */
    FP_NANS_PPC, /* The first NaN of either kind. Converting a NaN to an integer gives the most negative one. */
};

enum fp_flag {
    FP_INEXACT = 1 << 0,
    FP_UNDERFLOW = 1 << 1,
    FP_OVERFLOW = 1 << 2,
    FP_DIVIDE_BY_ZERO = 1 << 3,
    FP_INPUT_DENORMAL = 1 << 4, /* An operand was flushed to zero. */

    /* Invalid operation, by cause, since PowerPC reports each apart. */
    FP_INVALID_SNAN = 1 << 5,
    FP_INVALID_INF_MINUS_INF = 1 << 6,
    FP_INVALID_INF_OVER_INF = 1 << 7,
    FP_INVALID_ZERO_OVER_ZERO = 1 << 8,
    FP_INVALID_INF_TIMES_ZERO = 1 << 9,
    FP_INVALID_COMPARE = 1 << 10,
    FP_INVALID_SQRT = 1 << 11,
    FP_INVALID_CONVERT = 1 << 12,
    FP_INVALID = 0xff << 5,
};

struct fp_env {
    uint32_t flags;    /* Sticky enum fp_flag bits. */
    uint8_t rounding;  /* enum fp_rounding */
    uint8_t nan_rules; /* enum fp_nan_rules */
    bool default_nan;
    bool flush_to_zero;      /* Denormal operands and results become zero, as ARM's FZ has it. Not for halves. */
    bool flush_half_to_zero; /* ARM's FZ16. */
    bool alternative_half;   /* ARM's AHP: fp_convert takes halves to have no infinities or NaNs. */
    bool non_java;           /* AltiVec's NJ. The IR makes it flush_to_zero for AltiVec's operations alone. */
};

enum fp_relation {
    FP_LESS,
    FP_EQUAL,
    FP_GREATER,
    FP_UNORDERED,
};

enum fp_class {
    FP_CLASS_ZERO,
    FP_CLASS_DENORMAL,
    FP_CLASS_NORMAL,
    FP_CLASS_INFINITY,
    FP_CLASS_QUIET_NAN,
    FP_CLASS_SIGNALLING_NAN,
};

/* Signs that fp_multiply_add changes on the way. A NaN keeps its sign through all three. */
enum fp_negation {
    FP_NEGATE_PRODUCT = 1 << 0,
    FP_NEGATE_ADDEND = 1 << 1,
    FP_NEGATE_RESULT = 1 << 2, /* After rounding. */
};

struct fp_integer_type {
    uint8_t width; /* Up to 64 bits. */
    bool is_signed;
    uint8_t fraction_bits; /* Not 0 for fixed point. */
};

fp_bits fp_add(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b);
fp_bits fp_subtract(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b);
fp_bits fp_multiply(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b);
fp_bits fp_divide(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b);
fp_bits fp_square_root(struct fp_env *env, enum fp_format format, fp_bits a);

/* a * b + addend, rounded once. ARM looks for NaNs in the order addend, a, b; PowerPC in the order a, addend, b. */
fp_bits fp_multiply_add(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b, fp_bits addend,
                        unsigned negations);

/* A signalling comparison finds any NaN invalid; a quiet one only a signalling NaN. */
enum fp_relation fp_compare(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b, bool signalling);

/* -0 is below +0. With `prefer_number`, a quiet NaN loses to a number (IEEE minNum); without, any NaN propagates. */
fp_bits fp_minimum(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b, bool prefer_number);
fp_bits fp_maximum(struct fp_env *env, enum fp_format format, fp_bits a, fp_bits b, bool prefer_number);

fp_bits fp_convert(struct fp_env *env, enum fp_format to, enum fp_format from, fp_bits a);
fp_bits fp_round_to_integral(struct fp_env *env, enum fp_format format, fp_bits a, bool report_inexact);

/* Saturates. The result is extended to 64 bits as its type says; bits of `value` above the type's width are ignored. */
uint64_t fp_to_integer(struct fp_env *env, struct fp_integer_type to, enum fp_format from, fp_bits a);
fp_bits fp_from_integer(struct fp_env *env, enum fp_format to, struct fp_integer_type from, uint64_t value);

/* FP_SINGLE_IN_DOUBLE calls a value denormal if it is so as a single. */
enum fp_class fp_classify(enum fp_format format, fp_bits a);
bool fp_is_negative(enum fp_format format, fp_bits a);

/* PowerPC's single-precision loads and stores (DOUBLE and SINGLE in Book I): no rounding, no flags, NaNs unchanged. */
uint64_t fp_widen_bits(uint32_t single);
uint32_t fp_narrow_bits(uint64_t value);
