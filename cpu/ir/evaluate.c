/* Evaluates one operation, by handing it to the code for integers, floats or vectors. */
#include "cpu/ir/evaluate.h"

#include "cpu/ir/floating.h"
#include "cpu/ir/integer.h"
#include "cpu/ir/vector_evaluate.h"

static fp_bits float_operand(const struct ir_op *op, struct ir_value value)
{
    if (op->opcode == IR_FFROM_INTEGER)
        return value.low;
    if (op->fp.format == FP_HALF)
        return (uint16_t)value.low;
    return op->fp.format == FP_QUAD ? (fp_bits)value.high << 64 | value.low : value.low;
}

static struct ir_value evaluate_float(const struct ir_op *op, struct fp_env *shared, const struct ir_value operands[])
{
    struct fp_env env = ir_float_env(&op->fp, shared);
    fp_bits result = ir_run_float(op->opcode, &op->fp, &env, float_operand(op, operands[0]),
                                  float_operand(op, operands[1]), float_operand(op, operands[2]));

    shared->flags = env.flags;
    return (struct ir_value){ (uint64_t)result & ir_type_mask(op->type), result >> 64 };
}

struct ir_value ir_evaluate(const struct ir_op *op, struct fp_env *env, const struct ir_value operands[])
{
    uint64_t a = operands[0].low;
    uint64_t sign = (uint64_t)1 << (op->type == IR_F32 ? 31 : 63);

    if (ir_opcode_has(op->opcode, IR_USES_FP_ENV))
        return evaluate_float(op, env, operands);

    switch (op->opcode) {
    case IR_SELECT:
        return operands[a ? 1 : 2];
    case IR_VECTOR:
        return ir_evaluate_vector(op, env, operands);
    case IR_VECTOR_CALL:
        return op->vector_helper->function(operands[0], operands[1], operands[2]);
    case IR_FNEG:
        return (struct ir_value){ .low = a ^ sign };
    case IR_FABS:
        return (struct ir_value){ .low = a & ~sign };
    case IR_FWIDEN_BITS:
        return (struct ir_value){ .low = fp_widen_bits(a) };
    case IR_FNARROW_BITS:
        return (struct ir_value){ .low = fp_narrow_bits(a) };
    default:
        return (struct ir_value){ .low = ir_integer(op->opcode, op, a, operands[1].low) & ir_type_mask(op->type) };
    }
}
