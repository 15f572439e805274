/* The operations of Advanced SIMD that shift lanes and keep their width. */
#include "cpu/arm/simd/simd.h"

/* Gives (a + 1) >> 1 as a - (a >> 1), which cannot overflow. A rounding shift by n is a shift by n - 1, then this. */
static ir_ref halve_upwards(struct simd *s, ir_ref a)
{
    return simd_sub(s, a, ir_vshr_imm(s->ir, s->lane, a, 1));
}

/* Gives `shifted` in the lanes where `fits` is set, and elsewhere the limit of the lane's range that has a's sign. */
static ir_ref saturate_unless(struct simd *s, ir_ref fits, ir_ref a, ir_ref shifted)
{
    struct ir_builder *ir = s->ir;
    unsigned width = ir_lane_bits(s->lane);
    ir_ref overflows = ir_vnot(ir, fits);

    simd_record_saturation(s, overflows);
    if (!ir_lane_is_signed(s->lane))
        return ir_vor(ir, shifted, overflows);

    ir_ref highest = ir_vconst_lanes(ir, s->lane, low_mask(width - 1));
    return ir_vselect(ir, fits, shifted, ir_vxor(ir, ir_vshr_imm(ir, s->lane, a, width - 1), highest));
}

static ir_ref low_bytes(struct simd *s, ir_ref a)
{
    return ir_lane_bits(s->lane) == 8 ? a : ir_vand(s->ir, a, ir_vconst_lanes(s->ir, s->lane, 0xff));
}

/* Shifts each lane of a by the signed low byte of b's lane. Both directions are computed, and the sign chooses. */
static ir_ref shift_by_lanes(struct simd *s, ir_ref a, ir_ref b, bool round, bool saturate)
{
    struct ir_builder *ir = s->ir;
    ir_ref count = low_bytes(s, b);
    ir_ref count_sign = ir_vconst_lanes(ir, s->lane, 0x80);
    ir_ref goes_right = simd_ceq(s, ir_vand(ir, b, count_sign), count_sign);

    /* A negative count shifts right by -b. A rounding shift goes one bit less at first, and that count is ~b. */
    ir_ref right_count = low_bytes(s, round ? ir_vnot(ir, b) : simd_neg(s, b));
    ir_ref right = ir_vbinary(ir, IR_V_SHR, s->lane, a, right_count);
    if (round)
        right = halve_upwards(s, right);

    ir_ref left = ir_vbinary(ir, IR_V_SHL, s->lane, a, count);
    if (saturate) {
        ir_ref fits = simd_ceq(s, a, ir_vbinary(ir, IR_V_SHR, s->lane, left, count));
        left = saturate_unless(s, ir_vor(ir, fits, goes_right), a, left);
    }
    return ir_vselect(ir, goes_right, right, left);
}

ir_ref simd_shl(struct simd *s, ir_ref a, ir_ref b)
{
    return shift_by_lanes(s, a, b, false, false);
}

ir_ref simd_rshl(struct simd *s, ir_ref a, ir_ref b)
{
    return shift_by_lanes(s, a, b, true, false);
}

ir_ref simd_qshl(struct simd *s, ir_ref a, ir_ref b)
{
    return shift_by_lanes(s, a, b, false, true);
}

ir_ref simd_qrshl(struct simd *s, ir_ref a, ir_ref b)
{
    return shift_by_lanes(s, a, b, true, true);
}

ir_ref simd_shl_imm(struct simd *s, ir_ref a)
{
    return ir_vshl_imm(s->ir, s->lane, a, s->shift);
}

ir_ref simd_qshl_imm(struct simd *s, ir_ref a)
{
    ir_ref shifted = simd_shl_imm(s, a);
    return saturate_unless(s, simd_ceq(s, a, simd_shr(s, shifted)), a, shifted);
}

/* A signed lane saturates to the unsigned range: a negative one becomes 0, and the rest are shifted as unsigned. */
ir_ref simd_qshlu(struct simd *s, ir_ref a)
{
    struct simd as_unsigned = *s;
    as_unsigned.lane = ir_lane_unsigned(s->lane);

    ir_ref is_negative = ir_vgreater(s->ir, ir_lane_signed(s->lane), ir_vzero(s->ir), a);
    ir_ref shifted = simd_qshl_imm(&as_unsigned, ir_vand_not(s->ir, a, is_negative));
    s->saturated = as_unsigned.saturated;
    simd_record_saturation(s, is_negative);
    return shifted;
}

ir_ref simd_shr(struct simd *s, ir_ref a)
{
    return ir_vshr_imm(s->ir, s->lane, a, s->shift);
}

ir_ref simd_rshr(struct simd *s, ir_ref a)
{
    return halve_upwards(s, ir_vshr_imm(s->ir, s->lane, a, s->shift - 1));
}

ir_ref simd_sra(struct simd *s, ir_ref d, ir_ref a)
{
    return simd_add(s, d, simd_shr(s, a));
}

ir_ref simd_rsra(struct simd *s, ir_ref d, ir_ref a)
{
    return simd_add(s, d, simd_rshr(s, a));
}

static ir_ref shift_and_insert(struct simd *s, enum ir_vector_operation shift, ir_ref d, ir_ref a)
{
    enum ir_lane lane = ir_lane_unsigned(s->lane);
    ir_ref inserted = ir_vunary_imm(s->ir, shift, lane, ir_vconst_lanes(s->ir, lane, UINT64_MAX), s->shift);
    ir_ref kept = ir_vand_not(s->ir, d, inserted);
    return ir_vor(s->ir, kept, ir_vunary_imm(s->ir, shift, lane, a, s->shift));
}

ir_ref simd_sli(struct simd *s, ir_ref d, ir_ref a)
{
    return shift_and_insert(s, IR_V_SHL_IMM, d, a);
}

ir_ref simd_sri(struct simd *s, ir_ref d, ir_ref a)
{
    return shift_and_insert(s, IR_V_SHR_IMM, d, a);
}
