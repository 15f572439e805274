/* What the emitters of integer vector operations share. */
#pragma once

#include "cpu/jit/x86/asm/lanes.h"
#include "cpu/jit/x86/emit/emitter.h"

#define VECTOR_SPARE XMM4 /* A third scratch register, for the recipes that ask for it. */

struct vector_operation {
    struct emitter *e;
    struct code_memory *code;
    struct x86_assembler *as;
    const struct ir_op *op;
    enum ir_lane lane;
    unsigned immediate;
    enum x86_register a, b, c;
};

enum vector_recipe_option {
    RECIPE_NEEDS_SPARE = 1 << 0,
    RECIPE_LOADS_OPERANDS = 1 << 1, /* Otherwise they are in the registers `a`, `b` and `c`. */
    RECIPE_NEEDS_CRYPTO = 1 << 2,
};

/* Sets of lane types. */
enum {
    LANES_8 = 1 << IR_LANE_U8 | 1 << IR_LANE_S8,
    LANES_16 = LANES_8 << 1,
    LANES_32 = LANES_8 << 2,
    LANES_64 = LANES_8 << 3,
    LANES_ALL = LANES_8 | LANES_16 | LANES_32 | LANES_64,
    LANES_SIGNED = LANES_ALL >> IR_LANE_SIGNED << IR_LANE_SIGNED,
};

/* Code for an operation that no one host instruction does. It leaves its result in XMM0, or an integer in RAX. */
struct vector_recipe {
    void (*emit)(const struct vector_operation *o);
    uint8_t lanes; /* C does the others. */
    uint8_t options;
};

/* By operation: those up to IR_V_CARRYLESS_MUL_EVEN, and the rest. */
extern const struct vector_recipe vector_arithmetic_recipes[IR_V_FADD], vector_move_recipes[IR_V_FADD];

/* An operand that may stay in memory. A constant is not loaded. */
struct x86_operand vector_operand(struct emitter *e, ir_ref ref);
