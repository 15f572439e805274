/* VFPExpandImm, FPNeg and FPAbs, after the manual's pseudocode. */
#include "cpu/arm/common/fp_operands.h"

enum {
    HALF_SIGN = 0x8000,
};

uint64_t arm_expand_fp_immediate(enum fp_format format, unsigned imm8)
{
    static const struct {
        uint8_t exponent, fraction;
    } widths[] = { [FP_HALF] = { 5, 10 }, [FP_SINGLE] = { 8, 23 }, [FP_DOUBLE] = { 11, 52 } };
    unsigned exponent_bits = widths[format].exponent;
    unsigned fraction_bits = widths[format].fraction;

    /* Bits 6 to 4 are a signed number, one less than the true exponent. The low_mask is the format's bias. */
    uint64_t exponent = low_mask(exponent_bits - 1) + 1 + sign_extend(bits(imm8, 6, 4), 3);
    uint64_t sign_and_exponent = bits(imm8, 7, 7) << exponent_bits | exponent;
    return sign_and_exponent << fraction_bits | bits(imm8, 3, 0) << (fraction_bits - 4);
}

static ir_ref change_sign_of_half(struct ir_builder *ir, enum ir_opcode opcode, ir_ref half)
{
    return ir_resize(ir, IR_F32, ir_binary_imm(ir, opcode, ir_resize(ir, IR_I32, half), HALF_SIGN));
}

ir_ref arm_fp_neg(struct ir_builder *ir, enum fp_format format, ir_ref value)
{
    return format == FP_HALF ? change_sign_of_half(ir, IR_XOR, value) : ir_unary(ir, IR_FNEG, value);
}

ir_ref arm_fp_abs(struct ir_builder *ir, enum fp_format format, ir_ref value)
{
    return format == FP_HALF ? change_sign_of_half(ir, IR_AND_NOT, value) : ir_unary(ir, IR_FABS, value);
}
