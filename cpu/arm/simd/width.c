/* The operations of Advanced SIMD that widen and narrow integers. */
#include "cpu/arm/simd/simd.h"

ir_ref simd_widen(const struct simd *s, ir_ref a, bool high)
{
    return ir_vunary(s->ir, high ? IR_V_WIDEN_HIGH : IR_V_WIDEN_LOW, ir_lane_narrower(s->lane), a);
}

ir_ref simd_movn(struct simd *s, ir_ref a)
{
    return ir_vnarrow(s->ir, s->lane, a, ir_vzero(s->ir));
}

ir_ref simd_qmovn(struct simd *s, ir_ref a)
{
    ir_ref narrow = ir_vbinary(s->ir, IR_V_NARROW_SATURATE, s->lane, a, ir_vzero(s->ir));
    simd_record_saturation(s, ir_vxor(s->ir, a, simd_widen(s, narrow, false)));
    return narrow;
}

static ir_ref high_halves(struct simd *s, ir_ref a)
{
    return ir_vshr_imm(s->ir, ir_lane_unsigned(s->lane), a, ir_lane_bits(s->lane) / 2);
}

/* A lane saturates if it is negative or too large, and in both cases its high half is not zero. */
ir_ref simd_qmovun(struct simd *s, ir_ref a)
{
    simd_record_saturation(s, high_halves(s, a));
    return ir_vbinary(s->ir, IR_V_NARROW_TO_UNSIGNED, ir_lane_signed(s->lane), a, ir_vzero(s->ir));
}

ir_ref simd_shrn(struct simd *s, ir_ref a)
{
    return simd_movn(s, simd_shr(s, a));
}

ir_ref simd_rshrn(struct simd *s, ir_ref a)
{
    return simd_movn(s, simd_rshr(s, a));
}

ir_ref simd_qshrn(struct simd *s, ir_ref a)
{
    return simd_qmovn(s, simd_shr(s, a));
}

ir_ref simd_qrshrn(struct simd *s, ir_ref a)
{
    return simd_qmovn(s, simd_rshr(s, a));
}

ir_ref simd_qshrun(struct simd *s, ir_ref a)
{
    return simd_qmovun(s, simd_shr(s, a));
}

ir_ref simd_qrshrun(struct simd *s, ir_ref a)
{
    return simd_qmovun(s, simd_rshr(s, a));
}

/* Keeps the high half of each lane, which is an odd lane of half the width. Rounding first adds half of its unit. */
static ir_ref narrow_high(struct simd *s, ir_ref a, bool round)
{
    if (round)
        a = simd_add(s, a, ir_vconst_lanes(s->ir, s->lane, (uint64_t)1 << (ir_lane_bits(s->lane) / 2 - 1)));
    return ir_vbinary(s->ir, IR_V_UNZIP_ODD, ir_lane_narrower(s->lane), a, ir_vzero(s->ir));
}

ir_ref simd_addhn(struct simd *s, ir_ref a, ir_ref b)
{
    return narrow_high(s, simd_add(s, a, b), false);
}

ir_ref simd_raddhn(struct simd *s, ir_ref a, ir_ref b)
{
    return narrow_high(s, simd_add(s, a, b), true);
}

ir_ref simd_subhn(struct simd *s, ir_ref a, ir_ref b)
{
    return narrow_high(s, simd_sub(s, a, b), false);
}

ir_ref simd_rsubhn(struct simd *s, ir_ref a, ir_ref b)
{
    return narrow_high(s, simd_sub(s, a, b), true);
}
