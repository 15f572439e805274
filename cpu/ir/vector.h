/*
 * The operations of IR_VECTOR. They are few, and close to what hosts have, so that a lifter composes each guest
 * instruction from a handful. Lane 0 is the least significant, whatever the guest's byte order.
 *
 * No integer operation has a side effect. A lifter learns of saturation from values: the XOR of a saturated sum and a
 * wrapped one, say, is not zero in just the lanes that saturated, and can be ORed into a sticky IR_V128 slot.
 */
#pragma once

#include "support/base/bits.h"

/* The low two bits are the logarithm of the size in bytes. */
enum ir_lane {
    IR_LANE_U8,
    IR_LANE_U16,
    IR_LANE_U32,
    IR_LANE_U64,
    IR_LANE_S8,
    IR_LANE_S16,
    IR_LANE_S32,
    IR_LANE_S64,
    IR_LANE_SIGNED = IR_LANE_S8,
};

/* Operands and results are IR_V128 unless a comment says otherwise. `lane` describes the operands; n is `immediate`. */
enum ir_vector_operation {
    /* Bitwise. */
    IR_V_AND,
    IR_V_OR,
    IR_V_XOR,
    IR_V_AND_NOT, /* a & ~b */
    IR_V_SELECT,  /* The bits of b where a has ones, and of c elsewhere. */

    /* Each lane from the same lane of a and b. Results wrap unless they saturate. */
    IR_V_ADD,
    IR_V_SUB,
    IR_V_ADD_SATURATE,
    IR_V_SUB_SATURATE,
    IR_V_MUL,
    IR_V_MUL_FRACTION, /* Signed lanes only: a * b >> (width - 1), after adding a half if n is 1. */
    IR_V_MIN,
    IR_V_MAX,
    IR_V_ABS,
    IR_V_AVERAGE, /* (a + b + 1) >> 1, with no overflow. */
    IR_V_EQUAL,   /* Comparisons give all ones or zero. */
    IR_V_GREATER,
    IR_V_SHL,     /* By b, which is unsigned. The width or more shifts everything out, in all four shifts. */
    IR_V_SHR,     /* Arithmetic in a signed lane. */
    IR_V_SHL_IMM, /* By n. */
    IR_V_SHR_IMM,
    IR_V_POPCOUNT,
    IR_V_LEADING_ZEROS,

    /* To lanes of twice the width. */
    IR_V_WIDEN_LOW,
    IR_V_WIDEN_HIGH,
    IR_V_ADD_PAIRS,          /* a[2i] + a[2i + 1] */
    IR_V_MUL_EVEN,           /* a[2i] * b[2i] */
    IR_V_MUL_ADD_PAIRS,      /* a[2i] * b[2i] + a[2i + 1] * b[2i + 1] */
    IR_V_CARRYLESS_MUL_EVEN, /* Unsigned lanes only, which here may have 64 bits. */

    /* To lanes of half the width: those of a, then those of b. IR_V_UNZIP_EVEN narrows without saturating. */
    IR_V_NARROW_SATURATE,
    IR_V_NARROW_TO_UNSIGNED, /* Saturates signed lanes to unsigned ones. */

    /* Moves. */
    IR_V_ZIP_LOW, /* a[0], b[0], a[1], b[1] and so on. */
    IR_V_ZIP_HIGH,
    IR_V_UNZIP_EVEN, /* a[0], a[2] and so on, then the same of b. */
    IR_V_UNZIP_ODD,
    IR_V_SLICE,       /* 16 bytes from byte n of the 32 that are a, then b. n is at most 16. */
    IR_V_LOOKUP,      /* Bytes: a[b[i]], or 0 for an index above 15. */
    IR_V_LOOKUP_PAIR, /* Bytes: c[i] indexes a, then b, and gives 0 if above 31. */
    IR_V_KEEP_LOW,    /* The low n bytes of a, and zeros above. */
    IR_V_JOIN,        /* The IR_I64 a below the IR_I64 b. Of two constants, this is how a full constant is written. */
    IR_V_SPLAT,       /* a[n] in every lane. a may be a scalar if n is 0. */
    IR_V_INSERT,      /* a, with the low bits of b in lane n. b has any type. */

    /* To a scalar. */
    IR_V_EXTRACT,   /* a[n], extended as the lane says to any scalar type. */
    IR_V_SUM,       /* An IR_I64: the sum of all lanes. */
    IR_V_SIGN_BITS, /* An IR_I32 whose bit i is the top bit of a[i]. */

    /* The steps of FIPS 197, with no round key. Byte 0 is the first of the state. */
    IR_V_AES_SUBSTITUTE, /* ShiftRows and SubBytes. */
    IR_V_AES_UNSUBSTITUTE,
    IR_V_AES_MIX_COLUMNS,
    IR_V_AES_UNMIX_COLUMNS,

    /*
     * Floating point, from here on, described by `fp` as the scalar operation is. Every lane may raise flags, so a
     * lifter that wants fewer lanes fills the others with copies.
     */
    IR_V_FADD,
    IR_V_FSUB,
    IR_V_FMUL,
    IR_V_FDIV,
    IR_V_FSQRT,
    IR_V_FMUL_ADD,
    IR_V_FMIN,
    IR_V_FMAX,
    IR_V_FROUND,
    IR_V_FCONVERT,    /* Where widths differ, these three take or give the low lanes: as many as fit the wider side. */
    IR_V_FTO_INTEGER, /* The rest of a narrower result is zero. */
    IR_V_FFROM_INTEGER,
    IR_V_FEQUAL, /* Masks, which are zero for unordered lanes. IR_FP_SIGNALLING applies. */
    IR_V_FGREATER,
    IR_V_FGREATER_OR_EQUAL,

    /* The functions of cpu/fp/estimate.h. */
    IR_V_FRECIPROCAL_ESTIMATE,
    IR_V_FRECIPROCAL_SQRT_ESTIMATE,
    IR_V_FRECIPROCAL_EXPONENT,
    IR_V_FMUL_EXTENDED,
    IR_V_FRECIPROCAL_STEP,
    IR_V_FRECIPROCAL_SQRT_STEP,
    IR_V_FRECIPROCAL_STEP_FUSED,
    IR_V_FRECIPROCAL_SQRT_STEP_FUSED,

    IR_V_OPERATION_COUNT,
};

static inline enum ir_lane ir_lane_of(unsigned log2_bytes, bool is_signed)
{
    return log2_bytes | (is_signed ? IR_LANE_SIGNED : 0);
}

static inline bool ir_lane_is_signed(enum ir_lane lane)
{
    return lane & IR_LANE_SIGNED;
}

static inline enum ir_lane ir_lane_unsigned(enum ir_lane lane)
{
    return lane & ~IR_LANE_SIGNED;
}

static inline enum ir_lane ir_lane_signed(enum ir_lane lane)
{
    return lane | IR_LANE_SIGNED;
}

static inline unsigned ir_lane_bytes(enum ir_lane lane)
{
    return 1U << ir_lane_unsigned(lane);
}

static inline unsigned ir_lane_bits(enum ir_lane lane)
{
    return 8 * ir_lane_bytes(lane);
}

static inline unsigned ir_lane_count(enum ir_lane lane)
{
    return 16U >> ir_lane_unsigned(lane);
}

/* 64 bits that have the value in every lane. */
static inline uint64_t ir_lane_repeat(enum ir_lane lane, uint64_t value)
{
    uint64_t mask = low_mask(ir_lane_bits(lane));
    return (value & mask) * (UINT64_MAX / mask);
}

/* Twice and half the width, with the same sign. */
static inline enum ir_lane ir_lane_wider(enum ir_lane lane)
{
    return lane + 1;
}

static inline enum ir_lane ir_lane_narrower(enum ir_lane lane)
{
    return lane - 1;
}
