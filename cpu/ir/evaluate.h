/* The one C implementation of each operation that computes a value from its operands. */
#pragma once

#include "cpu/ir/ir.h"

/* Whether the operation computes an integer from its operands alone, with no floating-point environment. */
static inline bool ir_is_integer_arithmetic(const struct ir_op *op)
{
    bool passes_value_on = op->opcode == IR_RESIZE || op->opcode == IR_SELECT;

    return ir_opcode_has(op->opcode, IR_IS_INTEGER) || op->opcode == IR_COMPARE ||
           (passes_value_on && ir_type_is_integer(op->type));
}

/*
 * The value of any operation but a constant, an IR_CALL, or one that reaches a slot, memory or the flow of control.
 * `env` may be null unless the operation is floating-point arithmetic, on scalars or on vectors.
 */
struct ir_value ir_evaluate(const struct ir_op *op, struct fp_env *env, const struct ir_value operands[]);
