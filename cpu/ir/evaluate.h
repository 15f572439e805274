/* The one C implementation of each operation that computes a value from its operands. */
#pragma once

#include "cpu/ir/ir.h"

/* Such an operation needs no floating-point environment. */
static inline bool ir_is_integer_arithmetic(const struct ir_op *op)
{
    return op->opcode >= IR_ADD && op->opcode <= IR_SELECT && ir_type_is_integer(op->type);
}

/* Any operation from IR_ADD on. `env` may be null for one that has no effect and is not a silent vector one. */
struct ir_value ir_evaluate(const struct ir_op *op, struct fp_env *env, const struct ir_value operands[]);

/* What scalars and the lanes of vectors share: the environment that `fp` asks for, and an operation from IR_FADD on. */
struct fp_env ir_float_env(const struct ir_fp *fp, const struct fp_env *shared);
fp_bits ir_run_float(enum ir_opcode opcode, const struct ir_fp *fp, struct fp_env *env, fp_bits a, fp_bits b,
                     fp_bits c);
