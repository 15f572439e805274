/* Builds the operations of vector.h. Integer ones on constants are folded, so a lifter may compute masks naively. */
#pragma once

#include "cpu/ir/builder.h"

/* Any operation but IR_V_EXTRACT and those of IR_GROUP_FLOAT, with IR_NONE for the operands that it lacks. */
ir_ref ir_vector(struct ir_builder *ir, struct ir_vector vector, ir_ref a, ir_ref b, ir_ref c);
ir_ref ir_vunary(struct ir_builder *ir, enum ir_vector_operation operation, enum ir_lane lane, ir_ref a);
ir_ref ir_vbinary(struct ir_builder *ir, enum ir_vector_operation operation, enum ir_lane lane, ir_ref a, ir_ref b);
/* One operand and an immediate: the constant shifts, IR_V_SPLAT and IR_V_KEEP_LOW. */
ir_ref ir_vunary_imm(struct ir_builder *ir, enum ir_vector_operation operation, enum ir_lane lane, ir_ref a,
                     unsigned immediate);

/* Any operation of IR_GROUP_FLOAT. ir_vfloat_silent is for AltiVec: see `is_silent` in struct ir_vector. */
ir_ref ir_vfloat(struct ir_builder *ir, enum ir_vector_operation operation, struct ir_fp fp, ir_ref a, ir_ref b,
                 ir_ref c);
ir_ref ir_vfloat_silent(struct ir_builder *ir, enum ir_vector_operation operation, struct ir_fp fp, ir_ref a, ir_ref b,
                        ir_ref c);

ir_ref ir_vcall(struct ir_builder *ir, const struct ir_vector_helper *helper, ir_ref a, ir_ref b, ir_ref c);

ir_ref ir_vconst(struct ir_builder *ir, uint64_t low, uint64_t high);
ir_ref ir_vconst_bytes(struct ir_builder *ir, const uint8_t bytes[16]);
/* A constant that has `value` in every lane. */
ir_ref ir_vconst_lanes(struct ir_builder *ir, enum ir_lane lane, uint64_t value);

/* Whether an IR_VECTOR among a block's `ops` has operands, a lane and an immediate that suit its operation. */
bool ir_vector_is_well_formed(const struct ir_op ops[], const struct ir_op *op);

/* Whether a value of any type among a block's `ops` is an IR_CONST, or an IR_V_JOIN of two. */
bool ir_vector_is_const(const struct ir_op ops[], ir_ref value, struct ir_value *constant);

ir_ref ir_vextract(struct ir_builder *ir, enum ir_type type, enum ir_lane lane, ir_ref a, unsigned index);
ir_ref ir_vinsert(struct ir_builder *ir, enum ir_lane lane, ir_ref a, unsigned index, ir_ref value);
ir_ref ir_vslice(struct ir_builder *ir, ir_ref low, ir_ref high, unsigned first_byte);
ir_ref ir_vlookup_pair(struct ir_builder *ir, ir_ref low, ir_ref high, ir_ref indices);
ir_ref ir_vselect(struct ir_builder *ir, ir_ref mask, ir_ref if_set, ir_ref if_clear);

/* ---- Shorthands, and compositions that more than one guest needs ---- */

/* Reverses the order of the lanes inside each group of `group_bytes`. */
ir_ref ir_vreverse(struct ir_builder *ir, enum ir_lane lane, unsigned group_bytes, ir_ref a);
/* An IR_BOOL: whether any bit is set. */
ir_ref ir_vany(struct ir_builder *ir, ir_ref a);
/* ORs into a sticky slot. The timing model is not told, since no instruction waits for another's saturation flag. */
void ir_vset_sticky(struct ir_builder *ir, ir_slot slot, ir_ref flags);

static inline ir_ref ir_vzero(struct ir_builder *ir)
{
    return ir_const(ir, IR_V128, 0);
}

static inline ir_ref ir_vand(struct ir_builder *ir, ir_ref a, ir_ref b)
{
    return ir_vbinary(ir, IR_V_AND, IR_LANE_U8, a, b);
}

static inline ir_ref ir_vor(struct ir_builder *ir, ir_ref a, ir_ref b)
{
    return ir_vbinary(ir, IR_V_OR, IR_LANE_U8, a, b);
}

static inline ir_ref ir_vxor(struct ir_builder *ir, ir_ref a, ir_ref b)
{
    return ir_vbinary(ir, IR_V_XOR, IR_LANE_U8, a, b);
}

static inline ir_ref ir_vand_not(struct ir_builder *ir, ir_ref a, ir_ref b)
{
    return ir_vbinary(ir, IR_V_AND_NOT, IR_LANE_U8, a, b);
}

static inline ir_ref ir_vnot(struct ir_builder *ir, ir_ref a)
{
    return ir_vxor(ir, a, ir_vconst(ir, UINT64_MAX, UINT64_MAX));
}

static inline ir_ref ir_vadd(struct ir_builder *ir, enum ir_lane lane, ir_ref a, ir_ref b)
{
    return ir_vbinary(ir, IR_V_ADD, lane, a, b);
}

static inline ir_ref ir_vsub(struct ir_builder *ir, enum ir_lane lane, ir_ref a, ir_ref b)
{
    return ir_vbinary(ir, IR_V_SUB, lane, a, b);
}

static inline ir_ref ir_vnegate(struct ir_builder *ir, enum ir_lane lane, ir_ref a)
{
    return ir_vsub(ir, lane, ir_vzero(ir), a);
}

static inline ir_ref ir_vequal(struct ir_builder *ir, enum ir_lane lane, ir_ref a, ir_ref b)
{
    return ir_vbinary(ir, IR_V_EQUAL, lane, a, b);
}

static inline ir_ref ir_vgreater(struct ir_builder *ir, enum ir_lane lane, ir_ref a, ir_ref b)
{
    return ir_vbinary(ir, IR_V_GREATER, lane, a, b);
}

static inline ir_ref ir_vshl_imm(struct ir_builder *ir, enum ir_lane lane, ir_ref a, unsigned count)
{
    return ir_vunary_imm(ir, IR_V_SHL_IMM, lane, a, count);
}

static inline ir_ref ir_vshr_imm(struct ir_builder *ir, enum ir_lane lane, ir_ref a, unsigned count)
{
    return ir_vunary_imm(ir, IR_V_SHR_IMM, lane, a, count);
}

static inline ir_ref ir_vsplat(struct ir_builder *ir, enum ir_lane lane, ir_ref a, unsigned index)
{
    return ir_vunary_imm(ir, IR_V_SPLAT, lane, a, index);
}

static inline ir_ref ir_vkeep_low(struct ir_builder *ir, ir_ref a, unsigned bytes)
{
    return ir_vunary_imm(ir, IR_V_KEEP_LOW, IR_LANE_U8, a, bytes);
}

static inline ir_ref ir_vjoin(struct ir_builder *ir, ir_ref low, ir_ref high)
{
    return ir_vbinary(ir, IR_V_JOIN, IR_LANE_U64, low, high);
}

/* The low half of each lane of a, then of b. */
static inline ir_ref ir_vnarrow(struct ir_builder *ir, enum ir_lane wide, ir_ref a, ir_ref b)
{
    return ir_vbinary(ir, IR_V_UNZIP_EVEN, ir_lane_narrower(wide), a, b);
}

/* The top bit of every lane, which is also a floating-point sign. */
static inline ir_ref ir_vsign_bit(struct ir_builder *ir, enum ir_lane lane)
{
    return ir_vconst_lanes(ir, lane, (uint64_t)1 << (ir_lane_bits(lane) - 1));
}
