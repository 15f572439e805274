#include "cpu/ir/evaluate.h"

#include "cpu/ir/integer.h"
#include "cpu/ir/vector_evaluate.h"

struct fp_env ir_float_env(const struct ir_fp *fp, const struct fp_env *shared)
{
    struct fp_env env = *shared;
    if (fp->options & IR_FP_STANDARD_MODE) {
        env.flush_to_zero = env.default_nan = true;
        env.rounding = FP_ROUND_NEAREST_EVEN;
    }
    if (fp->options & IR_FP_OWN_ROUNDING)
        env.rounding = fp->rounding;
    return env;
}

fp_bits ir_run_float(enum ir_opcode opcode, const struct ir_fp *fp, struct fp_env *env, fp_bits a, fp_bits b, fp_bits c)
{
    switch (opcode) {
    case IR_FADD:
        return fp_add(env, fp->format, a, b);
    case IR_FSUB:
        return fp_subtract(env, fp->format, a, b);
    case IR_FMUL:
        return fp_multiply(env, fp->format, a, b);
    case IR_FDIV:
        return fp_divide(env, fp->format, a, b);
    case IR_FSQRT:
        return fp_square_root(env, fp->format, a);
    case IR_FMUL_ADD:
        return fp_multiply_add(env, fp->format, a, b, c, fp->options & IR_FP_NEGATIONS);
    case IR_FMIN:
        return fp_minimum(env, fp->format, a, b, fp->options & IR_FP_PREFER_NUMBER);
    case IR_FMAX:
        return fp_maximum(env, fp->format, a, b, fp->options & IR_FP_PREFER_NUMBER);
    case IR_FCOMPARE:
        return fp_compare(env, fp->format, a, b, fp->options & IR_FP_SIGNALLING);
    case IR_FCONVERT:
        return fp_convert(env, fp->to, fp->format, a);
    case IR_FROUND:
        return fp_round_to_integral(env, fp->format, a, fp->options & IR_FP_REPORT_INEXACT);
    case IR_FTO_INTEGER:
        return fp_to_integer(env, fp->integer, fp->format, a);
    default:
        return fp_from_integer(env, fp->format, fp->integer, a);
    }
}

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

    if (op->opcode >= IR_FADD)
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
