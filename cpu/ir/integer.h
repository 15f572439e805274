/* The meaning of the integer operations. It is inline so that the interpreter gets one copy for each opcode. */
#pragma once

#include "cpu/ir/ir.h"

static inline unsigned ir_integer_width(enum ir_type type)
{
    return type == IR_I64 ? 64 : 32;
}

_Static_assert(FP_LESS == 0 && FP_EQUAL == 1 && FP_GREATER == 2, "a relation is (a >= b) + (a > b)");

static inline bool ir_condition_holds(enum ir_condition condition, enum ir_type type, uint64_t a, uint64_t b)
{
    /* With the operands at the top of 64 bits, signs and carries are the same for both widths. */
    unsigned unused_bits = 64 - ir_integer_width(type);
    a <<= unused_bits;
    b <<= unused_bits;

    if (ir_condition_is_ordering(condition)) {
        /* Flipping the sign bits gives signed numbers the unsigned order. */
        uint64_t bias = condition & IR_UNSIGNED ? 0 : (uint64_t)1 << 63;
        enum fp_relation relation = ((a ^ bias) >= (b ^ bias)) + ((a ^ bias) > (b ^ bias));
        return bit(condition, relation);
    }

    bool is_opposite = condition & IR_OPPOSITE_FLAG_TEST;
    switch (condition & ~IR_OPPOSITE_FLAG_TEST) {
    case IR_SUB_NEGATIVE:
        return bit(a - b, 63) != is_opposite;
    case IR_SUB_OVERFLOWS:
        return bit((a ^ b) & (a ^ (a - b)), 63) != is_opposite;
    case IR_ADD_OVERFLOWS:
        return bit(~(a ^ b) & (a ^ (a + b)), 63) != is_opposite;
    default: /* IR_ADD_CARRIES */
        return (a + b < a) != is_opposite;
    }
}

static inline uint64_t ir_divide_signed(int64_t dividend, int64_t divisor)
{
    if (divisor == 0)
        return 0;
    return divisor == -1 ? -(uint64_t)dividend : (uint64_t)(dividend / divisor);
}

static inline uint64_t ir_reverse_bits(uint64_t value)
{
    value = (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
    value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
    value = (value & 0x0f0f0f0f0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(value);
}

/*
 * An opcode that has IR_IS_INTEGER, or IR_RESIZE, IR_COMPARE or IR_IN_SET. The caller cuts the result down to its type.
 */
static inline __attribute__((always_inline)) uint64_t ir_integer(enum ir_opcode opcode, const struct ir_op *op,
                                                                 uint64_t a, uint64_t b)
{
    unsigned width = ir_integer_width(op->type);
    unsigned shift = b & (width - 1);

    switch (opcode) {
    case IR_ADD:
        return a + b;
    case IR_SUB:
        return a - b;
    case IR_MUL:
        return a * b;
    case IR_MUL_HIGH_SIGNED:
        return (int128)sign_extend(a, width) * sign_extend(b, width) >> width;
    case IR_MUL_HIGH_UNSIGNED:
        return (uint128)a * b >> width;
    case IR_DIV_SIGNED:
        return ir_divide_signed(sign_extend(a, width), sign_extend(b, width));
    case IR_DIV_UNSIGNED:
        return b ? a / b : 0;
    case IR_AND:
        return a & b;
    case IR_OR:
        return a | b;
    case IR_XOR:
        return a ^ b;
    case IR_AND_NOT:
        return a & ~b;
    case IR_SHL:
        return a << shift;
    case IR_SHR:
        return a >> shift;
    case IR_SAR:
        return sign_extend(a, width) >> shift;
    case IR_ROR:
        return a >> shift | a << ((width - shift) & (width - 1));
    case IR_LEADING_ZEROS:
        return a ? __builtin_clzll(a) - (64 - width) : width;
    case IR_TRAILING_ZEROS:
        return a ? (unsigned)__builtin_ctzll(a) : width;
    case IR_POPCOUNT:
        return __builtin_popcountll(a);
    case IR_BYTE_SWAP:
        return __builtin_bswap64(a) >> (64 - width);
    case IR_BIT_REVERSE:
        return ir_reverse_bits(a) >> (64 - width);
    case IR_SIGN_EXTEND:
        return sign_extend(a, op->from_bits);
    case IR_COMPARE:
        return ir_condition_holds(op->condition, op->operand_type, a, b);
    case IR_IN_SET:
        return bit(op->condition, a);
    default: /* IR_RESIZE */
        return a;
    }
}
