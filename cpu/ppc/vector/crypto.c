/*
 * The rows and lifters of AES, SHA-2 and binary polynomials. See "Vector Exclusive-OR-based Instructions" in Book I of
 * the Power ISA.
 */
#include "cpu/ppc/vector/operands.h"
#include "cpu/ppc/vector/tables.h"

enum {
    LAST_ROUND = FIRST_FLAG,
};

/* ---- AES. The state starts at element 0 for the guest, and at lane 0 for the IR. ---- */

static ir_ref reverse(struct ir_builder *ir, ir_ref state)
{
    return ir_vreverse(ir, IR_LANE_U8, 16, state);
}

static ir_ref step(struct ir_builder *ir, enum ir_vector_operation operation, ir_ref state)
{
    return ir_vunary(ir, operation, IR_LANE_U8, state);
}

static void lift_vcipher(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    ir_ref state = step(ir, IR_V_AES_SUBSTITUTE, reverse(ir, vr(l, f->VRA)));

    if (!(f->variant & LAST_ROUND))
        state = step(ir, IR_V_AES_MIX_COLUMNS, state);
    state = reverse(ir, state);
    set_vr(l, f->VRT, ir_vxor(ir, state, vr(l, f->VRB)));
}

static void lift_vncipher(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    ir_ref state = step(ir, IR_V_AES_UNSUBSTITUTE, reverse(ir, vr(l, f->VRA)));

    state = ir_vxor(ir, state, reverse(ir, vr(l, f->VRB)));
    if (!(f->variant & LAST_ROUND))
        state = step(ir, IR_V_AES_UNMIX_COLUMNS, state);
    set_vr(l, f->VRT, reverse(ir, state));
}

/* vsbox is SubBytes alone. The IR's step also does ShiftRows, so a lookup undoes that afterwards. */
static void lift_vsbox(struct lifter *l, const struct ppc_fields *f)
{
    static const uint8_t inverse_shift_rows[16] = { 0, 13, 10, 7, 4, 1, 14, 11, 8, 5, 2, 15, 12, 9, 6, 3 };
    ir_ref shifted = step(l->ir, IR_V_AES_SUBSTITUTE, vr(l, f->VRA));

    set_vr(l, f->VRT, look_up(l->ir, shifted, ir_vconst_bytes(l->ir, inverse_shift_rows)));
}

/* ---- SHA-2 ---- */

/* A function of FIPS 180-4: the XOR of three rotations, except that in the lower-case ones the last is a shift. */
static ir_ref sigma(struct ir_builder *ir, enum ir_lane lane, bool is_upper_case, unsigned subscript, ir_ref x)
{
    /* The three counts of each function, indexed by its case and then by its subscript. */
    static const uint8_t sha256[2][2][3] = { { { 7, 18, 3 }, { 17, 19, 10 } }, { { 2, 13, 22 }, { 6, 11, 25 } } };
    static const uint8_t sha512[2][2][3] = { { { 1, 8, 7 }, { 19, 61, 6 } }, { { 28, 34, 39 }, { 14, 18, 41 } } };
    const uint8_t *counts = (lane == IR_LANE_U32 ? sha256 : sha512)[is_upper_case][subscript];
    ir_ref result = ir_vzero(ir);

    for (unsigned i = 0; i < 3; i++) {
        result = ir_vxor(ir, ir_vshr_imm(ir, lane, x, counts[i]), result);
        if (i < 2 || is_upper_case)
            result = ir_vxor(ir, ir_vshl_imm(ir, lane, x, ir_lane_bits(lane) - counts[i]), result);
    }
    return result;
}

/*
 * ST chooses the upper-case functions. SIX has a bit for each word, which chooses subscript 0 or 1 for the element that
 * starts there. If the elements differ in that, both functions are computed and `mask` picks between them.
 */
static void lift_vshasigma(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    enum ir_lane lane = lane_of(f);
    ir_ref a = vr(l, f->VRA);
    uint8_t mask[16];
    unsigned ones = 0;

    for (unsigned i = 0; i < 16; i++) {
        /* An element starts at its most significant word, which holds the last byte of its lane. */
        bool subscript = bit(f->SIX, (i | (ir_lane_bytes(lane) - 1)) / 4);
        mask[i] = subscript ? 0xff : 0;
        ones += subscript;
    }
    ir_ref result = sigma(ir, lane, f->ST, ones > 0, a);
    if (ones > 0 && ones < 16) {
        ir_ref others = sigma(ir, lane, f->ST, 0, a);
        result = ir_vselect(ir, ir_vconst_bytes(ir, mask), result, others);
    }
    set_vr(l, f->VRT, result);
}

/* ---- Polynomials ---- */

/*
 * XORs the carry-less products of each pair of elements. The IR multiplies even lanes, so the odd ones are rotated into
 * their places for a second multiplication.
 */
static void lift_vpmsum(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    enum ir_lane lane = lane_of(f);
    ir_ref a = vr(l, f->VRA);
    ir_ref b = vr(l, f->VRB);
    ir_ref a_moved = ir_vslice(ir, a, a, ir_lane_bytes(lane));
    ir_ref b_moved = ir_vslice(ir, b, b, ir_lane_bytes(lane));
    ir_ref products = ir_vbinary(ir, IR_V_CARRYLESS_MUL_EVEN, lane, a, b);

    set_vr(l, f->VRT, ir_vxor(ir, products, ir_vbinary(ir, IR_V_CARRYLESS_MUL_EVEN, lane, a_moved, b_moved)));
}

/* Each byte of VRC holds two element numbers, for VRA and for VRB. Inverting an element's number gives its lane's. */
static void lift_vpermxor(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    ir_ref lanes = ir_vnot(ir, vr(l, f->VRC));
    ir_ref a_lanes = ir_vshr_imm(ir, IR_LANE_U8, lanes, 4);
    ir_ref b_lanes = and_lanes(ir, IR_LANE_U8, lanes, 15);
    ir_ref from_a = look_up(ir, vr(l, f->VRA), a_lanes);

    set_vr(l, f->VRT, ir_vxor(ir, from_a, look_up(ir, vr(l, f->VRB), b_lanes)));
}

/* clang-format off */
static const struct ppc_row rows[] = {
    INSN("vcipher",      "000100 VRT:5 VRA:5 VRB:5 10100001000", CRYPTO, CRYPTO, lift_vcipher),
    INSN("vcipherlast",  "000100 VRT:5 VRA:5 VRB:5 10100001001", CRYPTO, CRYPTO, lift_vcipher, LAST_ROUND),
    INSN("vncipher",     "000100 VRT:5 VRA:5 VRB:5 10101001000", CRYPTO, CRYPTO, lift_vncipher),
    INSN("vncipherlast", "000100 VRT:5 VRA:5 VRB:5 10101001001", CRYPTO, CRYPTO, lift_vncipher, LAST_ROUND),
    INSN("vsbox",        "000100 VRT:5 VRA:5 00000 10111001000", CRYPTO, CRYPTO, lift_vsbox),

    INSN("vshasigmaw", "000100 VRT:5 VRA:5 ST:1 SIX:4 11010000010", VECTOR_COMPLEX, CRYPTO, lift_vshasigma, U32),
    INSN("vshasigmad", "000100 VRT:5 VRA:5 ST:1 SIX:4 11011000010", VECTOR_COMPLEX, CRYPTO, lift_vshasigma, U64),

    INSN("vpmsumb",  "000100 VRT:5 VRA:5 VRB:5 10000001000",  CRYPTO,         V2_07, lift_vpmsum, U8),
    INSN("vpmsumh",  "000100 VRT:5 VRA:5 VRB:5 10001001000",  CRYPTO,         V2_07, lift_vpmsum, U16),
    INSN("vpmsumw",  "000100 VRT:5 VRA:5 VRB:5 10010001000",  CRYPTO,         V2_07, lift_vpmsum, U32),
    INSN("vpmsumd",  "000100 VRT:5 VRA:5 VRB:5 10011001000",  CRYPTO,         V2_07, lift_vpmsum, U64),
    INSN("vpermxor", "000100 VRT:5 VRA:5 VRB:5 VRC:5 101101", VECTOR_PERMUTE, V2_07, lift_vpermxor),
};
/* clang-format on */

const struct decode_table ppc_vector_crypto_table = DECODE_TABLE(rows);
