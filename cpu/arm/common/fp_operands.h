/* The manual's operations on the bits of a floating-point value, which neither round nor raise an exception. */
#pragma once

#include "cpu/ir/builder.h"

/* VFPExpandImm, for a half, single or double. */
uint64_t arm_expand_fp_immediate(enum fp_format format, unsigned imm8);

/* FPNeg and FPAbs. They change the sign of a NaN too, so a negation cannot be merged into other arithmetic. */
ir_ref arm_fp_neg(struct ir_builder *ir, enum fp_format format, ir_ref value);
ir_ref arm_fp_abs(struct ir_builder *ir, enum fp_format format, ir_ref value);
