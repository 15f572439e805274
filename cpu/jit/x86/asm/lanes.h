/*
 * Operations on the lanes of host vector registers, for every width: one instruction where AVX2 has it, and otherwise
 * a short sequence. Unless it says so, a function changes no register but `to`, which may be one of its operands.
 */
#pragma once

#include "cpu/jit/x86/asm/assembler.h"

/* The instruction that carries out a vector operation by itself, with its operands in order; or 0. */
enum x86_opcode lanes_opcode(enum ir_vector_operation operation, enum ir_lane lane);

/* Emits the instruction that lanes_opcode gives, which must exist. */
void lanes_apply(struct x86_assembler *as, enum ir_vector_operation operation, enum ir_lane lane, enum x86_register to,
                 enum x86_register a, struct x86_operand b);

/* A constant that has the value in every lane. */
struct x86_operand lanes_constant(struct x86_assembler *as, enum ir_lane lane, uint64_t value);

void lanes_shift_left(struct x86_assembler *as, enum ir_lane lane, enum x86_register to, enum x86_register from,
                      unsigned count);
void lanes_shift_right(struct x86_assembler *as, enum ir_lane lane, enum x86_register to, enum x86_register from,
                       unsigned count);

/* Extends the even or the odd lanes to twice their width, where they stand. */
void lanes_extend_even(struct x86_assembler *as, enum ir_lane lane, enum x86_register to, enum x86_register from);
void lanes_extend_odd(struct x86_assembler *as, enum ir_lane lane, enum x86_register to, enum x86_register from);

/* All ones in each lane where a > b. It also changes `scratch`, which must not be an operand. */
void lanes_greater(struct x86_assembler *as, enum ir_lane lane, enum x86_register to, enum x86_register a,
                   enum x86_register b, enum x86_register scratch);
/* Adds neighbouring lanes into lanes of twice the width. It also changes `scratch`, which must not be an operand. */
void lanes_add_pairs(struct x86_assembler *as, enum ir_lane lane, enum x86_register to, enum x86_register from,
                     enum x86_register scratch);

/* Chooses by the top bit of each lane of `mask`. The lanes have 32 or 64 bits. */
void lanes_blend(struct x86_assembler *as, enum ir_lane lane, enum x86_register to, enum x86_register if_clear,
                 struct x86_operand if_set, enum x86_register mask);

static inline uint64_t lane_sign_bit(enum ir_lane lane)
{
    return (uint64_t)1 << (ir_lane_bits(lane) - 1);
}
