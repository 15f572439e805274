/* The operations of Advanced SIMD for logic, integer addition and comparison. */
#include "cpu/arm/simd/simd.h"

ir_ref simd_mvn(struct simd *s, ir_ref a)
{
    return ir_vnot(s->ir, a);
}

ir_ref simd_and(struct simd *s, ir_ref a, ir_ref b)
{
    return ir_vand(s->ir, a, b);
}

ir_ref simd_bic(struct simd *s, ir_ref a, ir_ref b)
{
    return ir_vand_not(s->ir, a, b);
}

ir_ref simd_orr(struct simd *s, ir_ref a, ir_ref b)
{
    return ir_vor(s->ir, a, b);
}

ir_ref simd_orn(struct simd *s, ir_ref a, ir_ref b)
{
    return ir_vor(s->ir, a, ir_vnot(s->ir, b));
}

ir_ref simd_eor(struct simd *s, ir_ref a, ir_ref b)
{
    return ir_vxor(s->ir, a, b);
}

ir_ref simd_bsl(struct simd *s, ir_ref d, ir_ref a, ir_ref b)
{
    return ir_vselect(s->ir, d, a, b);
}

ir_ref simd_bit(struct simd *s, ir_ref d, ir_ref a, ir_ref b)
{
    return ir_vselect(s->ir, b, a, d);
}

ir_ref simd_bif(struct simd *s, ir_ref d, ir_ref a, ir_ref b)
{
    return ir_vselect(s->ir, b, d, a);
}

ir_ref simd_clz(struct simd *s, ir_ref a)
{
    return ir_vunary(s->ir, IR_V_LEADING_ZEROS, s->lane, a);
}

/* XOR with itself shifted right leaves a zero for the sign and for each copy of it. The sign is not counted. */
ir_ref simd_cls(struct simd *s, ir_ref a)
{
    ir_ref changes = ir_vxor(s->ir, a, ir_vshr_imm(s->ir, ir_lane_signed(s->lane), a, 1));
    return simd_sub(s, simd_clz(s, changes), ir_vconst_lanes(s->ir, s->lane, 1));
}

ir_ref simd_cnt(struct simd *s, ir_ref a)
{
    return ir_vunary(s->ir, IR_V_POPCOUNT, s->lane, a);
}

/* Looks each nibble up in a table of reversed ones, and exchanges the two. */
ir_ref simd_rbit(struct simd *s, ir_ref a)
{
    static const uint8_t reversed_nibbles[16] = { 0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15 };
    struct ir_builder *ir = s->ir;
    ir_ref to_low = ir_vconst_bytes(ir, reversed_nibbles);
    ir_ref to_high = ir_vshl_imm(ir, IR_LANE_U8, to_low, 4);
    ir_ref low = ir_vand(ir, a, ir_vconst_lanes(ir, IR_LANE_U8, 0x0f));
    ir_ref high = ir_vshr_imm(ir, IR_LANE_U8, a, 4);

    low = ir_vbinary(ir, IR_V_LOOKUP, IR_LANE_U8, to_high, low);
    return ir_vor(ir, low, ir_vbinary(ir, IR_V_LOOKUP, IR_LANE_U8, to_low, high));
}

ir_ref simd_add(struct simd *s, ir_ref a, ir_ref b)
{
    return ir_vadd(s->ir, s->lane, a, b);
}

ir_ref simd_sub(struct simd *s, ir_ref a, ir_ref b)
{
    return ir_vsub(s->ir, s->lane, a, b);
}

ir_ref simd_abs(struct simd *s, ir_ref a)
{
    return ir_vunary(s->ir, IR_V_ABS, ir_lane_signed(s->lane), a);
}

ir_ref simd_neg(struct simd *s, ir_ref a)
{
    return ir_vnegate(s->ir, s->lane, a);
}

ir_ref simd_qadd(struct simd *s, ir_ref a, ir_ref b)
{
    ir_ref sum = ir_vbinary(s->ir, IR_V_ADD_SATURATE, s->lane, a, b);
    simd_record_saturation(s, ir_vxor(s->ir, sum, simd_add(s, a, b)));
    return sum;
}

ir_ref simd_qsub(struct simd *s, ir_ref a, ir_ref b)
{
    ir_ref difference = ir_vbinary(s->ir, IR_V_SUB_SATURATE, s->lane, a, b);
    simd_record_saturation(s, ir_vxor(s->ir, difference, simd_sub(s, a, b)));
    return difference;
}

/*
 * Adds d and a, which differ in signedness. Flipping its top bit maps d's range onto a's, in order. So the sum can
 * saturate in a's type, and flipping the bit back gives the limits of d's.
 */
ir_ref simd_qadd_mixed(struct simd *s, ir_ref d, ir_ref a)
{
    struct simd other = *s;
    other.lane ^= IR_LANE_SIGNED;

    ir_ref bias = ir_vsign_bit(s->ir, s->lane);
    ir_ref sum = simd_qadd(&other, ir_vxor(s->ir, d, bias), a);
    s->saturated = other.saturated;
    return ir_vxor(s->ir, sum, bias);
}

/* Only the most negative number overflows. It is its own absolute value, and inverting that gives the maximum. */
ir_ref simd_qabs(struct simd *s, ir_ref a)
{
    ir_ref overflows = simd_ceq(s, a, ir_vsign_bit(s->ir, s->lane));
    simd_record_saturation(s, overflows);
    return ir_vxor(s->ir, simd_abs(s, a), overflows);
}

ir_ref simd_qneg(struct simd *s, ir_ref a)
{
    return simd_qsub(s, ir_vzero(s->ir), a);
}

/* a + b is twice the bits that they share, plus those that differ. */
ir_ref simd_hadd(struct simd *s, ir_ref a, ir_ref b)
{
    ir_ref shared = ir_vand(s->ir, a, b);
    return simd_add(s, shared, ir_vshr_imm(s->ir, s->lane, ir_vxor(s->ir, a, b), 1));
}

ir_ref simd_rhadd(struct simd *s, ir_ref a, ir_ref b)
{
    return ir_vbinary(s->ir, IR_V_AVERAGE, s->lane, a, b);
}

/* (a - b) >> 1 equals a - ((a + b + 1) >> 1), which needs no wider lane. */
ir_ref simd_hsub(struct simd *s, ir_ref a, ir_ref b)
{
    return simd_sub(s, a, simd_rhadd(s, a, b));
}

ir_ref simd_min(struct simd *s, ir_ref a, ir_ref b)
{
    return ir_vbinary(s->ir, IR_V_MIN, s->lane, a, b);
}

ir_ref simd_max(struct simd *s, ir_ref a, ir_ref b)
{
    return ir_vbinary(s->ir, IR_V_MAX, s->lane, a, b);
}

ir_ref simd_abd(struct simd *s, ir_ref a, ir_ref b)
{
    ir_ref larger = simd_max(s, a, b);
    return simd_sub(s, larger, simd_min(s, a, b));
}

ir_ref simd_aba(struct simd *s, ir_ref d, ir_ref a, ir_ref b)
{
    return simd_add(s, d, simd_abd(s, a, b));
}

ir_ref simd_paddl(struct simd *s, ir_ref a)
{
    return ir_vunary(s->ir, IR_V_ADD_PAIRS, s->lane, a);
}

ir_ref simd_padal(struct simd *s, ir_ref d, ir_ref a)
{
    return ir_vadd(s->ir, ir_lane_wider(s->lane), d, simd_paddl(s, a));
}

ir_ref simd_addv(struct simd *s, ir_ref a)
{
    ir_ref sum = ir_vunary(s->ir, IR_V_SUM, s->lane, ir_vkeep_low(s->ir, a, simd_bytes(s)));
    return ir_resize(s->ir, IR_V128, sum);
}

ir_ref simd_ceq(struct simd *s, ir_ref a, ir_ref b)
{
    return ir_vequal(s->ir, s->lane, a, b);
}

ir_ref simd_cgt(struct simd *s, ir_ref a, ir_ref b)
{
    return ir_vgreater(s->ir, s->lane, a, b);
}

ir_ref simd_cge(struct simd *s, ir_ref a, ir_ref b)
{
    return ir_vnot(s->ir, simd_cgt(s, b, a));
}

ir_ref simd_tst(struct simd *s, ir_ref a, ir_ref b)
{
    ir_ref shared = ir_vand(s->ir, a, b);
    return ir_vnot(s->ir, simd_ceq(s, shared, ir_vzero(s->ir)));
}
