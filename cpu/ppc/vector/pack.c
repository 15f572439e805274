/*
 * The rows and lifters that pack elements to half their width, and unpack them to twice. The lane type is the source's.
 * See "Vector Pack and Unpack Instructions" in Book I of the Power ISA.
 */
#include "cpu/ppc/vector/operands.h"
#include "cpu/ppc/vector/tables.h"

enum {
    CHANNEL_BITS = 5, /* A packed pixel is one bit and three channels. Unpacked, each has a byte. */
    CHANNEL_MASK = (1 << CHANNEL_BITS) - 1,
};

static void lift_vpkm(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref a = vr(l, f->VRA);
    set_vr(l, f->VRT, ir_vnarrow(l->ir, lane_of(f), vr(l, f->VRB), a));
}

/* An element fits if its high half is zero, once a signed range has been moved to start at zero. */
static void lift_vpks(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    enum ir_lane lane = lane_of(f);
    unsigned half = ir_lane_bits(lane) / 2;
    ir_ref a = vr(l, f->VRA);
    ir_ref b = vr(l, f->VRB);
    ir_ref result = ir_vbinary(ir, operation_of(f), lane, b, a);

    if (operation_of(f) == IR_V_NARROW_SATURATE && ir_lane_is_signed(lane)) {
        ir_ref bias = ir_vconst_lanes(ir, lane, (uint64_t)1 << (half - 1));
        a = ir_vadd(ir, lane, a, bias);
        b = ir_vadd(ir, lane, b, bias);
    }
    set_sat_if_any(l, ir_vshr_imm(ir, ir_lane_unsigned(lane), ir_vor(ir, a, b), half));
    set_vr(l, f->VRT, result);
}

static void lift_vupk(struct lifter *l, const struct ppc_fields *f)
{
    set_vr(l, f->VRT, ir_vunary(l->ir, operation_of(f), lane_of(f), vr(l, f->VRB)));
}

/* Keeps the top five bits of each channel, and moves the low bit of the first byte from bit 24 to bit 15. */
static ir_ref pack_pixels(struct ir_builder *ir, ir_ref pixels)
{
    ir_ref packed = and_lanes(ir, IR_LANE_U32, ir_vshr_imm(ir, IR_LANE_U32, pixels, 24 - 15), 1 << 15);

    for (unsigned i = 0; i < 3; i++) {
        ir_ref moved = ir_vshr_imm(ir, IR_LANE_U32, pixels, (8 - CHANNEL_BITS) * (i + 1));
        packed = ir_vor(ir, packed, and_lanes(ir, IR_LANE_U32, moved, CHANNEL_MASK << CHANNEL_BITS * i));
    }
    return packed;
}

static void lift_vpkpx(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref a = pack_pixels(l->ir, vr(l, f->VRA));
    set_vr(l, f->VRT, ir_vnarrow(l->ir, IR_LANE_U32, pack_pixels(l->ir, vr(l, f->VRB)), a));
}

/* The single bit fills its byte, and each channel goes to the low bits of its own. */
static void lift_vupkpx(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    ir_ref packed = ir_vunary(ir, operation_of(f), IR_LANE_S16, vr(l, f->VRB));
    ir_ref pixels = and_lanes(ir, IR_LANE_U32, packed, 0xff000000);

    for (unsigned i = 0; i < 3; i++) {
        ir_ref moved = ir_vshl_imm(ir, IR_LANE_U32, packed, (8 - CHANNEL_BITS) * i);
        pixels = ir_vor(ir, pixels, and_lanes(ir, IR_LANE_U32, moved, CHANNEL_MASK << 8 * i));
    }
    set_vr(l, f->VRT, pixels);
}

#define SATURATE OP(NARROW_SATURATE)
#define TO_UNSIGNED OP(NARROW_TO_UNSIGNED)

/* clang-format off */
static const struct ppc_row rows[] = {
    INSN("vpkuhum", "000100 VRT:5 VRA:5 VRB:5 00000001110", VECTOR_PERMUTE, ALTIVEC, lift_vpkm, U16),
    INSN("vpkuwum", "000100 VRT:5 VRA:5 VRB:5 00001001110", VECTOR_PERMUTE, ALTIVEC, lift_vpkm, U32),
    INSN("vpkudum", "000100 VRT:5 VRA:5 VRB:5 10001001110", VECTOR_PERMUTE, V2_07,   lift_vpkm, U64),
    INSN("vpkuhus", "000100 VRT:5 VRA:5 VRB:5 00010001110", VECTOR_PERMUTE, ALTIVEC, lift_vpks, SATURATE | U16),
    INSN("vpkuwus", "000100 VRT:5 VRA:5 VRB:5 00011001110", VECTOR_PERMUTE, ALTIVEC, lift_vpks, SATURATE | U32),
    INSN("vpkudus", "000100 VRT:5 VRA:5 VRB:5 10011001110", VECTOR_PERMUTE, V2_07,   lift_vpks, SATURATE | U64),
    INSN("vpkshss", "000100 VRT:5 VRA:5 VRB:5 00110001110", VECTOR_PERMUTE, ALTIVEC, lift_vpks, SATURATE | S16),
    INSN("vpkswss", "000100 VRT:5 VRA:5 VRB:5 00111001110", VECTOR_PERMUTE, ALTIVEC, lift_vpks, SATURATE | S32),
    INSN("vpksdss", "000100 VRT:5 VRA:5 VRB:5 10111001110", VECTOR_PERMUTE, V2_07,   lift_vpks, SATURATE | S64),
    INSN("vpkshus", "000100 VRT:5 VRA:5 VRB:5 00100001110", VECTOR_PERMUTE, ALTIVEC, lift_vpks, TO_UNSIGNED | S16),
    INSN("vpkswus", "000100 VRT:5 VRA:5 VRB:5 00101001110", VECTOR_PERMUTE, ALTIVEC, lift_vpks, TO_UNSIGNED | S32),
    INSN("vpksdus", "000100 VRT:5 VRA:5 VRB:5 10101001110", VECTOR_PERMUTE, V2_07,   lift_vpks, TO_UNSIGNED | S64),
    INSN("vpkpx",   "000100 VRT:5 VRA:5 VRB:5 01100001110", VECTOR_PERMUTE, ALTIVEC, lift_vpkpx),

    INSN("vupkhsb", "000100 VRT:5 00000 VRB:5 01000001110", VECTOR_PERMUTE, ALTIVEC, lift_vupk, OP(WIDEN_HIGH) | S8),
    INSN("vupkhsh", "000100 VRT:5 00000 VRB:5 01001001110", VECTOR_PERMUTE, ALTIVEC, lift_vupk, OP(WIDEN_HIGH) | S16),
    INSN("vupkhsw", "000100 VRT:5 00000 VRB:5 11001001110", VECTOR_PERMUTE, V2_07,   lift_vupk, OP(WIDEN_HIGH) | S32),
    INSN("vupklsb", "000100 VRT:5 00000 VRB:5 01010001110", VECTOR_PERMUTE, ALTIVEC, lift_vupk, OP(WIDEN_LOW) | S8),
    INSN("vupklsh", "000100 VRT:5 00000 VRB:5 01011001110", VECTOR_PERMUTE, ALTIVEC, lift_vupk, OP(WIDEN_LOW) | S16),
    INSN("vupklsw", "000100 VRT:5 00000 VRB:5 11011001110", VECTOR_PERMUTE, V2_07,   lift_vupk, OP(WIDEN_LOW) | S32),
    INSN("vupkhpx", "000100 VRT:5 00000 VRB:5 01101001110", VECTOR_PERMUTE, ALTIVEC, lift_vupkpx, OP(WIDEN_HIGH)),
    INSN("vupklpx", "000100 VRT:5 00000 VRB:5 01111001110", VECTOR_PERMUTE, ALTIVEC, lift_vupkpx, OP(WIDEN_LOW)),
};
/* clang-format on */

const struct decode_table ppc_vector_pack_table = DECODE_TABLE(rows);
