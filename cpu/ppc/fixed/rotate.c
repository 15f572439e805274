/*
 * The rows and lifters of rotates and shifts. Nearly every rotate-and-mask stands for a plain shift or AND, and is
 * lifted as that. See "Fixed-Point Rotate and Shift Instructions" in Book I of the Power ISA.
 */
#include "cpu/ppc/fixed/tables.h"
#include "cpu/ppc/lift/operands.h"

/*
 * The variants of a doubleword rotate, which say where its mask lies. The rows use the name MB for the manual's ME
 * too.
 */
enum {
    CLEAR_LEFT,  /* From MB to bit 63. */
    CLEAR_RIGHT, /* From bit 0 to MB. */
    CLEAR,       /* From MB to bit 63 - SH, the last that a left shift would not empty. */
};

/* The manual's MASK: ones from bit `begin` to bit `end`, counted from the left and wrapping round. */
static uint64_t mask_between(unsigned begin, unsigned end)
{
    uint64_t from_begin = low_mask(64 - begin);
    uint64_t to_end = ~low_mask(63 - end);
    return begin <= end ? from_begin & to_end : from_begin | to_end;
}

/* ANDs with the mask. One that keeps the low word is lifted as a zero extension. */
static ir_ref apply_mask(struct ir_builder *ir, ir_ref value, uint64_t mask)
{
    if (mask == UINT32_MAX)
        return ir_resize(ir, ir_type_of(ir, value), ir_resize(ir, IR_I32, value));
    return ir_and_imm(ir, value, mask);
}

/* Rotates left and masks. If the mask keeps bits from only one side of the wrap, a plain shift does instead. */
static ir_ref rotate_and_mask(struct ir_builder *ir, ir_ref value, unsigned count, uint64_t mask)
{
    unsigned width = 8 * ir_type_size(ir_type_of(ir, value));
    uint64_t wrapped = low_mask(count); /* The bits that come round from the left. */
    uint64_t shifted = low_mask(width) & ~wrapped;

    if ((mask & wrapped) == 0) {
        ir_ref result = ir_shl_imm(ir, value, count);
        return mask == shifted ? result : apply_mask(ir, result, mask);
    }
    if ((mask & shifted) == 0) {
        ir_ref result = ir_shr_imm(ir, value, width - count);
        return mask == wrapped ? result : apply_mask(ir, result, mask);
    }
    return apply_mask(ir, ir_binary_imm(ir, IR_ROR, value, width - count), mask);
}

static ir_ref rotate_left(struct ir_builder *ir, ir_ref value, ir_ref count)
{
    return ir_binary(ir, IR_ROR, value, ir_negate(ir, count));
}

static ir_ref insert(struct lifter *l, unsigned n, ir_ref masked, uint64_t mask)
{
    ir_ref inserted = ir_resize(l->ir, word_type(l), masked);
    return ir_or(l->ir, inserted, ir_and_imm(l->ir, gpr(l, n), ~mask));
}

/* ---- Rotating words ---- */

static uint64_t word_mask(const struct lifter *l, const struct ppc_fields *f)
{
    return mask_between(f->MB + 32, f->ME + 32) & ir_type_mask(word_type(l));
}

/* A word rotates with a copy of itself in the high half, which shows only through a mask that wraps round. */
static ir_ref word_to_rotate(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref word = gpr_as(l, IR_I32, f->RS);
    if (word_mask(l, f) <= UINT32_MAX)
        return word;

    ir_ref low = ir_resize(l->ir, IR_I64, word);
    return ir_or(l->ir, low, ir_shl_imm(l->ir, low, 32));
}

static void lift_rlwinm(struct lifter *l, const struct ppc_fields *f)
{
    ppc_set_result(l, f->RA, rotate_and_mask(l->ir, word_to_rotate(l, f), f->SH, word_mask(l, f)), f->Rc);
}

static void lift_rlwnm(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref word = word_to_rotate(l, f);
    ppc_set_result(l, f->RA, apply_mask(l->ir, rotate_left(l->ir, word, gpr(l, f->RB)), word_mask(l, f)), f->Rc);
}

static void lift_rlwimi(struct lifter *l, const struct ppc_fields *f)
{
    uint64_t mask = word_mask(l, f);
    ppc_set_result(l, f->RA, insert(l, f->RA, rotate_and_mask(l->ir, word_to_rotate(l, f), f->SH, mask), mask), f->Rc);
}

/* ---- Rotating doublewords ---- */

static unsigned shift_count(const struct ppc_fields *f)
{
    return f->SH5 << 5 | f->SH;
}

static uint64_t doubleword_mask(const struct ppc_fields *f)
{
    unsigned edge = f->MB5 << 5 | f->MB;

    if (f->variant == CLEAR_RIGHT)
        return mask_between(0, edge);
    return mask_between(edge, f->variant == CLEAR_LEFT ? 63 : 63 - shift_count(f));
}

static void lift_rldic(struct lifter *l, const struct ppc_fields *f)
{
    ppc_set_result(l, f->RA, rotate_and_mask(l->ir, gpr(l, f->RS), shift_count(f), doubleword_mask(f)), f->Rc);
}

static void lift_rldc(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref value = gpr(l, f->RS);
    ppc_set_result(l, f->RA, apply_mask(l->ir, rotate_left(l->ir, value, gpr(l, f->RB)), doubleword_mask(f)), f->Rc);
}

static void lift_rldimi(struct lifter *l, const struct ppc_fields *f)
{
    uint64_t mask = doubleword_mask(f);
    ir_ref masked = rotate_and_mask(l->ir, gpr(l, f->RS), shift_count(f), mask);
    ppc_set_result(l, f->RA, insert(l, f->RA, masked, mask), f->Rc);
}

/* ---- Shifts ---- */

/*
 * The variant is the IR's operation. A word's count has six bits, and from 32 up gives 0. So the word is shifted as a
 * 64-bit value, for which the IR takes just those six bits.
 */
static void lift_shift_word(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref word = ir_resize(l->ir, IR_I64, gpr_as(l, IR_I32, f->RS));
    ir_ref shifted = ir_binary(l->ir, f->variant, word, gpr(l, f->RB));
    ppc_set_result(l, f->RA, f->variant == IR_SHL ? ir_resize(l->ir, IR_I32, shifted) : shifted, f->Rc);
}

/* Whether a doubleword's count is 64 or more. The count has seven bits, of which the IR's shifts take only six. */
static ir_ref shifts_all_out(struct ir_builder *ir, ir_ref count)
{
    return ir_test_bit(ir, count, 6);
}

static void lift_shift(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref count = gpr(l, f->RB);
    ir_ref shifted = ir_binary(l->ir, f->variant, gpr(l, f->RS), count);
    ir_ref zero = word_const(l, 0);
    ppc_set_result(l, f->RA, ir_select(l->ir, shifts_all_out(l->ir, count), zero, shifted), f->Rc);
}

/* An algebraic shift sets CA if a negative value loses a one. The variant is the operand's type. */
static void lift_srai(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    unsigned width = 8 * ir_type_size(f->variant);
    uint64_t sign = (uint64_t)1 << (width - 1);
    /* Keep the sign and the bits that are lost. That exceeds the sign bit alone only if both kinds are set. */
    ir_ref sign_and_lost = ir_and_imm(ir, gpr_as(l, f->variant, f->RS), sign | low_mask(shift_count(f)));
    ir_ref carry = ir_compare_imm(ir, IR_GTU, sign_and_lost, sign);
    ir_ref result = ir_sar_imm(ir, ir_sign_extend(ir, word_type(l), gpr(l, f->RS), width), shift_count(f));

    ppc_set_carry(l, carry, carry);
    ppc_set_result(l, f->RA, result, f->Rc);
}

/* Whether a right shift of `value` lost a one, which shows when shifting back does not restore it. */
static ir_ref loses_ones(struct ir_builder *ir, ir_ref value, ir_ref shifted, ir_ref count)
{
    return ir_compare(ir, IR_NE, ir_binary(ir, IR_SHL, shifted, count), value);
}

static void finish_algebraic(struct lifter *l, const struct ppc_fields *f, ir_ref result, ir_ref lost_ones)
{
    ir_ref carry = ir_and(l->ir, lost_ones, ir_compare_imm(l->ir, IR_LT, result, 0));
    ppc_set_carry(l, carry, carry);
    ppc_set_result(l, f->RA, result, f->Rc);
}

static void lift_sraw(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref value = ir_sign_extend(l->ir, IR_I64, gpr(l, f->RS), 32);
    ir_ref count = gpr(l, f->RB);
    ir_ref result = ir_binary(l->ir, IR_SAR, value, count);
    finish_algebraic(l, f, result, loses_ones(l->ir, value, result, count));
}

static void lift_srad(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    ir_ref value = gpr(l, f->RS);
    ir_ref count = gpr(l, f->RB);
    ir_ref loses_all = shifts_all_out(ir, count);
    ir_ref result = ir_binary(ir, IR_SAR, value, ir_select(ir, loses_all, word_const(l, 63), count));
    finish_algebraic(l, f, result, ir_or(ir, loses_all, loses_ones(ir, value, result, count)));
}

static void lift_extswsli(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref extended = ir_sign_extend(l->ir, IR_I64, gpr(l, f->RS), 32);
    ppc_set_result(l, f->RA, ir_shl_imm(l->ir, extended, shift_count(f)), f->Rc);
}

/* clang-format off */
static const struct ppc_row rows[] = {
    INSN("rlwinm", "010101 RS:5 RA:5 SH:5 MB:5 ME:5 Rc:1",  SHIFT, BASE, lift_rlwinm),
    INSN("rlwnm",  "010111 RS:5 RA:5 RB:5 MB:5 ME:5 Rc:1",  SHIFT, BASE, lift_rlwnm),
    INSN("rlwimi", "010100 RS:5 RA:5 SH:5 MB:5 ME:5 Rc:1",  SHIFT, BASE, lift_rlwimi),
    INSN("slw",    "011111 RS:5 RA:5 RB:5 0000011000 Rc:1", SHIFT, BASE, lift_shift_word, IR_SHL),
    INSN("srw",    "011111 RS:5 RA:5 RB:5 1000011000 Rc:1", SHIFT, BASE, lift_shift_word, IR_SHR),
    INSN("sraw",   "011111 RS:5 RA:5 RB:5 1100011000 Rc:1", SHIFT, BASE, lift_sraw),
    INSN("srawi",  "011111 RS:5 RA:5 SH:5 1100111000 Rc:1", SHIFT, BASE, lift_srai, IR_I32),

    INSN64("rldicl",   "011110 RS:5 RA:5 SH:5 MB:5 MB5:1 000 SH5:1 Rc:1", SHIFT, 64,   lift_rldic, CLEAR_LEFT),
    INSN64("rldicr",   "011110 RS:5 RA:5 SH:5 MB:5 MB5:1 001 SH5:1 Rc:1", SHIFT, 64,   lift_rldic, CLEAR_RIGHT),
    INSN64("rldic",    "011110 RS:5 RA:5 SH:5 MB:5 MB5:1 010 SH5:1 Rc:1", SHIFT, 64,   lift_rldic, CLEAR),
    INSN64("rldimi",   "011110 RS:5 RA:5 SH:5 MB:5 MB5:1 011 SH5:1 Rc:1", SHIFT, 64,   lift_rldimi, CLEAR),
    INSN64("rldcl",    "011110 RS:5 RA:5 RB:5 MB:5 MB5:1 1000 Rc:1",      SHIFT, 64,   lift_rldc, CLEAR_LEFT),
    INSN64("rldcr",    "011110 RS:5 RA:5 RB:5 MB:5 MB5:1 1001 Rc:1",      SHIFT, 64,   lift_rldc, CLEAR_RIGHT),
    INSN64("sld",      "011111 RS:5 RA:5 RB:5 0000011011 Rc:1",           SHIFT, 64,   lift_shift, IR_SHL),
    INSN64("srd",      "011111 RS:5 RA:5 RB:5 1000011011 Rc:1",           SHIFT, 64,   lift_shift, IR_SHR),
    INSN64("srad",     "011111 RS:5 RA:5 RB:5 1100011010 Rc:1",           SHIFT, 64,   lift_srad),
    INSN64("sradi",    "011111 RS:5 RA:5 SH:5 110011101 SH5:1 Rc:1",      SHIFT, 64,   lift_srai, IR_I64),
    INSN64("extswsli", "011111 RS:5 RA:5 SH:5 110111101 SH5:1 Rc:1",      SHIFT, V3_0, lift_extswsli),
};
/* clang-format on */

const struct decode_table ppc_rotate_table = DECODE_TABLE(rows);
