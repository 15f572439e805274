/* Applies the operation that a row names, and decodes the shifts and immediates of Advanced SIMD. */
#include "cpu/arm/simd/encoding.h"

bool simd_wants_d(const struct simd_operation *operation, ir_ref b)
{
    return operation->ternary || (operation->binary && b == IR_NONE);
}

ir_ref simd_apply(const struct simd_operation *operation, struct simd *s, ir_ref d, ir_ref a, ir_ref b)
{
    if (operation->unary)
        return operation->unary(s, a);
    if (operation->ternary)
        return operation->ternary(s, d, a, b);
    return b == IR_NONE ? operation->binary(s, d, a) : operation->binary(s, a, b);
}

unsigned simd_size_of_shift(unsigned imm7)
{
    return 31 - __builtin_clz(imm7 >> 3);
}

unsigned simd_left_shift(unsigned imm7, unsigned size)
{
    return imm7 % (8U << size);
}

unsigned simd_right_shift(unsigned imm7, unsigned size)
{
    return (8U << size) - simd_left_shift(imm7, size);
}

uint64_t simd_expand_with_ones(uint8_t imm8, unsigned shift)
{
    return (uint64_t)imm8 << (8 + shift) | low_mask(8 + shift);
}

uint64_t simd_expand_bytes(uint8_t imm8)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < 8; i++)
        value |= (uint64_t)(bit(imm8, i) ? 0xff : 0) << (8 * i);
    return value;
}
