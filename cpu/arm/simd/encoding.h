/* What the encodings of Advanced SIMD have in common between AArch64 and 32-bit NEON. */
#pragma once

#include "cpu/arm/simd/simd.h"

/* The base-2 logarithm of a lane's bytes. */
enum simd_size {
    SIMD_SIZE_H = 1,
    SIMD_SIZE_S = 2,
    SIMD_SIZE_D = 3,
};

/* The operation that a decode row names. Only the member for its number of operands is set. */
struct simd_operation {
    simd_unary *unary;
    simd_binary *binary;
    simd_ternary *ternary;
};

/* clang-format off */
/* SIMD_OPERATION initialises a struct simd_operation, and picks the member by the function's type. */
#define SIMD_IF_TYPE(type, function) _Generic((function), type *: (function), default: NULL) /* NOLINT: a type */
#define SIMD_OPERATION(function) \
    { SIMD_IF_TYPE(simd_unary, function), SIMD_IF_TYPE(simd_binary, function), SIMD_IF_TYPE(simd_ternary, function) }
/* clang-format on */

/*
 * An instruction's sources are a and b, or a and IR_NONE. An operation with one operand more takes d first, and
 * simd_wants_d says whether it does. Read d only then, or the timing model would make the instruction wait for it.
 */
bool simd_wants_d(const struct simd_operation *operation, ir_ref b);
ir_ref simd_apply(const struct simd_operation *operation, struct simd *s, ir_ref d, ir_ref a, ir_ref b);

/* A shift's immediate is from 8 to 127. Its top set bit gives the lanes' size, and the bits below it the shift. */
unsigned simd_size_of_shift(unsigned imm7);
unsigned simd_left_shift(unsigned imm7, unsigned size);
unsigned simd_right_shift(unsigned imm7, unsigned size);

/*
 * Two cases of the manual's AdvSIMDExpandImm. simd_expand_with_ones shifts left by 8 + `shift` and brings in ones.
 * simd_expand_bytes turns each bit into a byte of zeros or of ones.
 */
uint64_t simd_expand_with_ones(uint8_t imm8, unsigned shift);
uint64_t simd_expand_bytes(uint8_t imm8);
