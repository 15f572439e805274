/*
 * The rows and lifters of integer addition and its kin, element by element. See "Vector Integer Arithmetic
 * Instructions" in Book I of the Power ISA.
 */
#include "cpu/ppc/vector/operands.h"
#include "cpu/ppc/vector/tables.h"

enum {
    TO_DOUBLEWORD = FIRST_FLAG, /* The variant of a sign extension to 64 bits, not 32. */
};

static void lift_binary(struct lifter *l, const struct ppc_fields *f)
{
    set_vr(l, f->VRT, vra_with_vrb(l, f, operation_of(f)));
}

/* The variant's operation is the one that wraps. An element has saturated where the two results differ. */
static void lift_saturating(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref result = vra_with_vrb(l, f, operation_of(f) == IR_V_ADD ? IR_V_ADD_SATURATE : IR_V_SUB_SATURATE);

    set_sat_if_any(l, ir_vxor(l->ir, result, vra_with_vrb(l, f, operation_of(f))));
    set_vr(l, f->VRT, result);
}

/* The carry out of each word's sum, which there is if the sum is less than an operand. */
static void lift_vaddcuw(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref sum = vra_with_vrb(l, f, IR_V_ADD);
    set_vr(l, f->VRT, and_lanes(l->ir, IR_LANE_U32, ir_vgreater(l->ir, IR_LANE_U32, vr(l, f->VRA), sum), 1));
}

/* The carry out of each word's difference, which there is if VRA is at least VRB. */
static void lift_vsubcuw(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref larger = vra_with_vrb(l, f, IR_V_MAX);
    set_vr(l, f->VRT, and_lanes(l->ir, IR_LANE_U32, ir_vequal(l->ir, IR_LANE_U32, vr(l, f->VRA), larger), 1));
}

static void lift_vabsdu(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref larger = vra_with_vrb(l, f, IR_V_MAX);
    set_vr(l, f->VRT, ir_vsub(l->ir, lane_of(f), larger, vra_with_vrb(l, f, IR_V_MIN)));
}

static void lift_vneg(struct lifter *l, const struct ppc_fields *f)
{
    set_vr(l, f->VRT, ir_vnegate(l->ir, lane_of(f), vr(l, f->VRB)));
}

/* The lane type is that of the part that is extended. */
static void lift_vexts(struct lifter *l, const struct ppc_fields *f)
{
    enum ir_lane wide = f->variant & TO_DOUBLEWORD ? IR_LANE_S64 : IR_LANE_S32;
    unsigned unused_bits = ir_lane_bits(wide) - ir_lane_bits(lane_of(f));

    set_vr(l, f->VRT, ir_vshr_imm(l->ir, wide, ir_vshl_imm(l->ir, wide, vr(l, f->VRB), unused_bits), unused_bits));
}

/* clang-format off */
static const struct ppc_row rows[] = {
    INSN("vaddubm", "000100 VRT:5 VRA:5 VRB:5 00000000000", VECTOR_ALU, ALTIVEC, lift_binary, OP(ADD) | U8),
    INSN("vadduhm", "000100 VRT:5 VRA:5 VRB:5 00001000000", VECTOR_ALU, ALTIVEC, lift_binary, OP(ADD) | U16),
    INSN("vadduwm", "000100 VRT:5 VRA:5 VRB:5 00010000000", VECTOR_ALU, ALTIVEC, lift_binary, OP(ADD) | U32),
    INSN("vaddudm", "000100 VRT:5 VRA:5 VRB:5 00011000000", VECTOR_ALU, V2_07,   lift_binary, OP(ADD) | U64),
    INSN("vsububm", "000100 VRT:5 VRA:5 VRB:5 10000000000", VECTOR_ALU, ALTIVEC, lift_binary, OP(SUB) | U8),
    INSN("vsubuhm", "000100 VRT:5 VRA:5 VRB:5 10001000000", VECTOR_ALU, ALTIVEC, lift_binary, OP(SUB) | U16),
    INSN("vsubuwm", "000100 VRT:5 VRA:5 VRB:5 10010000000", VECTOR_ALU, ALTIVEC, lift_binary, OP(SUB) | U32),
    INSN("vsubudm", "000100 VRT:5 VRA:5 VRB:5 10011000000", VECTOR_ALU, V2_07,   lift_binary, OP(SUB) | U64),
    INSN("vaddcuw", "000100 VRT:5 VRA:5 VRB:5 00110000000", VECTOR_ALU, ALTIVEC, lift_vaddcuw, U32),
    INSN("vsubcuw", "000100 VRT:5 VRA:5 VRB:5 10110000000", VECTOR_ALU, ALTIVEC, lift_vsubcuw, U32),

    INSN("vaddubs", "000100 VRT:5 VRA:5 VRB:5 01000000000", VECTOR_COMPLEX, ALTIVEC, lift_saturating, OP(ADD) | U8),
    INSN("vadduhs", "000100 VRT:5 VRA:5 VRB:5 01001000000", VECTOR_COMPLEX, ALTIVEC, lift_saturating, OP(ADD) | U16),
    INSN("vadduws", "000100 VRT:5 VRA:5 VRB:5 01010000000", VECTOR_COMPLEX, ALTIVEC, lift_saturating, OP(ADD) | U32),
    INSN("vaddsbs", "000100 VRT:5 VRA:5 VRB:5 01100000000", VECTOR_COMPLEX, ALTIVEC, lift_saturating, OP(ADD) | S8),
    INSN("vaddshs", "000100 VRT:5 VRA:5 VRB:5 01101000000", VECTOR_COMPLEX, ALTIVEC, lift_saturating, OP(ADD) | S16),
    INSN("vaddsws", "000100 VRT:5 VRA:5 VRB:5 01110000000", VECTOR_COMPLEX, ALTIVEC, lift_saturating, OP(ADD) | S32),
    INSN("vsububs", "000100 VRT:5 VRA:5 VRB:5 11000000000", VECTOR_COMPLEX, ALTIVEC, lift_saturating, OP(SUB) | U8),
    INSN("vsubuhs", "000100 VRT:5 VRA:5 VRB:5 11001000000", VECTOR_COMPLEX, ALTIVEC, lift_saturating, OP(SUB) | U16),
    INSN("vsubuws", "000100 VRT:5 VRA:5 VRB:5 11010000000", VECTOR_COMPLEX, ALTIVEC, lift_saturating, OP(SUB) | U32),
    INSN("vsubsbs", "000100 VRT:5 VRA:5 VRB:5 11100000000", VECTOR_COMPLEX, ALTIVEC, lift_saturating, OP(SUB) | S8),
    INSN("vsubshs", "000100 VRT:5 VRA:5 VRB:5 11101000000", VECTOR_COMPLEX, ALTIVEC, lift_saturating, OP(SUB) | S16),
    INSN("vsubsws", "000100 VRT:5 VRA:5 VRB:5 11110000000", VECTOR_COMPLEX, ALTIVEC, lift_saturating, OP(SUB) | S32),

    INSN("vmaxub", "000100 VRT:5 VRA:5 VRB:5 00000000010", VECTOR_ALU, ALTIVEC, lift_binary, OP(MAX) | U8),
    INSN("vmaxuh", "000100 VRT:5 VRA:5 VRB:5 00001000010", VECTOR_ALU, ALTIVEC, lift_binary, OP(MAX) | U16),
    INSN("vmaxuw", "000100 VRT:5 VRA:5 VRB:5 00010000010", VECTOR_ALU, ALTIVEC, lift_binary, OP(MAX) | U32),
    INSN("vmaxud", "000100 VRT:5 VRA:5 VRB:5 00011000010", VECTOR_ALU, V2_07,   lift_binary, OP(MAX) | U64),
    INSN("vmaxsb", "000100 VRT:5 VRA:5 VRB:5 00100000010", VECTOR_ALU, ALTIVEC, lift_binary, OP(MAX) | S8),
    INSN("vmaxsh", "000100 VRT:5 VRA:5 VRB:5 00101000010", VECTOR_ALU, ALTIVEC, lift_binary, OP(MAX) | S16),
    INSN("vmaxsw", "000100 VRT:5 VRA:5 VRB:5 00110000010", VECTOR_ALU, ALTIVEC, lift_binary, OP(MAX) | S32),
    INSN("vmaxsd", "000100 VRT:5 VRA:5 VRB:5 00111000010", VECTOR_ALU, V2_07,   lift_binary, OP(MAX) | S64),
    INSN("vminub", "000100 VRT:5 VRA:5 VRB:5 01000000010", VECTOR_ALU, ALTIVEC, lift_binary, OP(MIN) | U8),
    INSN("vminuh", "000100 VRT:5 VRA:5 VRB:5 01001000010", VECTOR_ALU, ALTIVEC, lift_binary, OP(MIN) | U16),
    INSN("vminuw", "000100 VRT:5 VRA:5 VRB:5 01010000010", VECTOR_ALU, ALTIVEC, lift_binary, OP(MIN) | U32),
    INSN("vminud", "000100 VRT:5 VRA:5 VRB:5 01011000010", VECTOR_ALU, V2_07,   lift_binary, OP(MIN) | U64),
    INSN("vminsb", "000100 VRT:5 VRA:5 VRB:5 01100000010", VECTOR_ALU, ALTIVEC, lift_binary, OP(MIN) | S8),
    INSN("vminsh", "000100 VRT:5 VRA:5 VRB:5 01101000010", VECTOR_ALU, ALTIVEC, lift_binary, OP(MIN) | S16),
    INSN("vminsw", "000100 VRT:5 VRA:5 VRB:5 01110000010", VECTOR_ALU, ALTIVEC, lift_binary, OP(MIN) | S32),
    INSN("vminsd", "000100 VRT:5 VRA:5 VRB:5 01111000010", VECTOR_ALU, V2_07,   lift_binary, OP(MIN) | S64),

    INSN("vavgub",  "000100 VRT:5 VRA:5 VRB:5 10000000010", VECTOR_COMPLEX, ALTIVEC, lift_binary, OP(AVERAGE) | U8),
    INSN("vavguh",  "000100 VRT:5 VRA:5 VRB:5 10001000010", VECTOR_COMPLEX, ALTIVEC, lift_binary, OP(AVERAGE) | U16),
    INSN("vavguw",  "000100 VRT:5 VRA:5 VRB:5 10010000010", VECTOR_COMPLEX, ALTIVEC, lift_binary, OP(AVERAGE) | U32),
    INSN("vavgsb",  "000100 VRT:5 VRA:5 VRB:5 10100000010", VECTOR_COMPLEX, ALTIVEC, lift_binary, OP(AVERAGE) | S8),
    INSN("vavgsh",  "000100 VRT:5 VRA:5 VRB:5 10101000010", VECTOR_COMPLEX, ALTIVEC, lift_binary, OP(AVERAGE) | S16),
    INSN("vavgsw",  "000100 VRT:5 VRA:5 VRB:5 10110000010", VECTOR_COMPLEX, ALTIVEC, lift_binary, OP(AVERAGE) | S32),
    INSN("vabsdub", "000100 VRT:5 VRA:5 VRB:5 10000000011", VECTOR_COMPLEX, V3_0,    lift_vabsdu, U8),
    INSN("vabsduh", "000100 VRT:5 VRA:5 VRB:5 10001000011", VECTOR_COMPLEX, V3_0,    lift_vabsdu, U16),
    INSN("vabsduw", "000100 VRT:5 VRA:5 VRB:5 10010000011", VECTOR_COMPLEX, V3_0,    lift_vabsdu, U32),

    INSN("vnegw",    "000100 VRT:5 00110 VRB:5 11000000010", VECTOR_ALU, V3_0, lift_vneg, U32),
    INSN("vnegd",    "000100 VRT:5 00111 VRB:5 11000000010", VECTOR_ALU, V3_0, lift_vneg, U64),
    INSN("vextsb2w", "000100 VRT:5 10000 VRB:5 11000000010", VECTOR_ALU, V3_0, lift_vexts, S8),
    INSN("vextsh2w", "000100 VRT:5 10001 VRB:5 11000000010", VECTOR_ALU, V3_0, lift_vexts, S16),
    INSN("vextsb2d", "000100 VRT:5 11000 VRB:5 11000000010", VECTOR_ALU, V3_0, lift_vexts, S8 | TO_DOUBLEWORD),
    INSN("vextsh2d", "000100 VRT:5 11001 VRB:5 11000000010", VECTOR_ALU, V3_0, lift_vexts, S16 | TO_DOUBLEWORD),
    INSN("vextsw2d", "000100 VRT:5 11010 VRB:5 11000000010", VECTOR_ALU, V3_0, lift_vexts, S32 | TO_DOUBLEWORD),
};
/* clang-format on */

const struct decode_table ppc_vector_arithmetic_table = DECODE_TABLE(rows);
