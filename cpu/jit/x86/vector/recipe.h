/* The form of a *recipe*: a short run of host instructions for an integer vector operation that AVX2 lacks. */
#pragma once

#include "cpu/jit/x86/asm/lanes.h"
#include "cpu/jit/x86/emit/emitter.h"

#define VECTOR_SPARE XMM4 /* A third scratch register, for the recipes that ask for it. */

/* The operation that a recipe is emitting. */
struct vector_operation {
    struct emitter *e;
    struct x86_assembler *as;
    const struct ir_op *op;
    enum ir_lane lane;
    unsigned immediate;
    enum x86_register a, b, c; /* The operands, which the recipe must not change. */
};

enum vector_recipe_option {
    RECIPE_NEEDS_SPARE = 1 << 0,    /* It uses VECTOR_SPARE. */
    RECIPE_LOADS_OPERANDS = 1 << 1, /* It forces its operands itself, and `a`, `b` and `c` are not set. */
    RECIPE_NEEDS_CRYPTO = 1 << 2,   /* It works only if host_has_crypto. */
};

/* Sets of lane types. */
enum {
    LANES_8 = 1 << IR_LANE_U8 | 1 << IR_LANE_S8,
    LANES_16 = 1 << IR_LANE_U16 | 1 << IR_LANE_S16,
    LANES_32 = 1 << IR_LANE_U32 | 1 << IR_LANE_S32,
    LANES_64 = 1 << IR_LANE_U64 | 1 << IR_LANE_S64,
    LANES_ALL = LANES_8 | LANES_16 | LANES_32 | LANES_64,
    LANES_SIGNED = 1 << IR_LANE_S8 | 1 << IR_LANE_S16 | 1 << IR_LANE_S32 | 1 << IR_LANE_S64,
};

struct vector_recipe {
    void (*emit)(const struct vector_operation *o); /* It leaves the result in XMM0, or an integer in RAX. */
    uint8_t lanes;                                  /* The set of lane types that it serves. C does the others. */
    uint8_t options;                                /* enum vector_recipe_option */
};

/* The recipes of arithmetic.c and of move.c, by operation. No operation is in both, and one in neither has no lanes. */
extern const struct vector_recipe vector_arithmetic_recipes[IR_V_OPERATION_COUNT];
extern const struct vector_recipe vector_move_recipes[IR_V_OPERATION_COUNT];
