/*
 * The rows and lifters of multiplication and division. Where the manual leaves a result undefined it is what the IR
 * gives: 0 for a division by zero, and zeros above a 32-bit result. See "Fixed-Point Arithmetic Instructions" in Book I
 * of the Power ISA.
 */
#include "cpu/ppc/fixed/tables.h"
#include "cpu/ppc/lift/operands.h"

/* The variants. */
enum {
    SIGNED = 1 << 0,
    DOUBLEWORD = 1 << 1,
};

static enum ir_type operand_type(const struct ppc_fields *f)
{
    return f->variant & DOUBLEWORD ? IR_I64 : IR_I32;
}

static ir_ref operand(struct lifter *l, const struct ppc_fields *f, unsigned n)
{
    return gpr_as(l, operand_type(f), n);
}

/* ---- Multiplication ---- */

static enum ir_opcode multiply_high(const struct ppc_fields *f)
{
    return f->variant & SIGNED ? IR_MUL_HIGH_SIGNED : IR_MUL_HIGH_UNSIGNED;
}

static void lift_mulli(struct lifter *l, const struct ppc_fields *f)
{
    set_gpr(l, f->RT, ir_binary_imm(l->ir, IR_MUL, gpr(l, f->RA), f->SI));
}

/*
 * mullw and mulld. On a 64-bit guest mullw keeps the whole product. There is an overflow unless the product's high half
 * is just copies of the sign of its low half.
 */
static void lift_mull(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    unsigned width = 8 * ir_type_size(operand_type(f));
    ir_ref a = ir_sign_extend(ir, word_type(l), gpr(l, f->RA), width);
    ir_ref b = ir_sign_extend(ir, word_type(l), gpr(l, f->RB), width);
    ir_ref product = ir_mul(ir, a, b);

    if (f->OE) {
        ir_ref sign = ir_sar_imm(ir, ir_resize(ir, operand_type(f), product), width - 1);
        ir_ref narrow_a = operand(l, f, f->RA);
        ir_ref high = ir_binary(ir, IR_MUL_HIGH_SIGNED, narrow_a, operand(l, f, f->RB));
        ir_ref overflow = ir_compare(ir, IR_NE, high, sign);
        ppc_set_overflow(l, overflow, overflow);
    }
    ppc_set_result(l, f->RT, product, f->Rc);
}

static void lift_mulh(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref a = operand(l, f, f->RA);
    ppc_set_result(l, f->RT, ir_binary(l->ir, multiply_high(f), a, operand(l, f, f->RB)), f->Rc);
}

static void lift_maddld(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref a = gpr(l, f->RA);
    ir_ref product = ir_mul(l->ir, a, gpr(l, f->RB));
    set_gpr(l, f->RT, ir_add(l->ir, product, gpr(l, f->RC)));
}

/* The high half of RA * RB + RC: that of the product, the carry from the low half, and RC's sign if it has one. */
static void lift_maddhd(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    ir_ref a = gpr(l, f->RA);
    ir_ref b = gpr(l, f->RB);
    ir_ref addend = gpr(l, f->RC);
    ir_ref carry = ir_resize(ir, IR_I64, ir_compare(ir, IR_ADD_CARRIES, ir_mul(ir, a, b), addend));
    ir_ref high = ir_add(ir, ir_binary(ir, multiply_high(f), a, b), carry);

    set_gpr(l, f->RT, f->variant & SIGNED ? ir_add(ir, high, ir_sar_imm(ir, addend, 63)) : high);
}

/* ---- Division ---- */

static ir_ref divide(struct lifter *l, const struct ppc_fields *f, ir_ref dividend, ir_ref divisor)
{
    return ir_binary(l->ir, f->variant & SIGNED ? IR_DIV_SIGNED : IR_DIV_UNSIGNED, dividend, divisor);
}

static void lift_div(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    ir_ref a = operand(l, f, f->RA);
    ir_ref b = operand(l, f, f->RB);

    if (f->OE) {
        ir_ref overflow = ir_compare_imm(ir, IR_EQ, b, 0);
        if (f->variant & SIGNED) {
            ir_ref is_most_negative = ir_compare_imm(ir, IR_EQ, a, ir_type_mask(operand_type(f)) / 2 + 1);
            overflow = ir_or(ir, overflow, ir_and(ir, is_most_negative, ir_compare_imm(ir, IR_EQ, b, -1)));
        }
        ppc_set_overflow(l, overflow, overflow);
    }
    ppc_set_result(l, f->RT, divide(l, f, a, b), f->Rc);
}

static void lift_mod(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref a = operand(l, f, f->RA);
    ir_ref b = operand(l, f, f->RB);
    ir_ref remainder = ir_sub(l->ir, a, ir_mul(l->ir, divide(l, f, a, b), b));
    bool is_signed_word = (f->variant & SIGNED) && !(f->variant & DOUBLEWORD);

    set_gpr(l, f->RT, is_signed_word ? ir_sign_extend(l->ir, word_type(l), remainder, 32) : remainder);
}

/* Divides `a`, followed by as many zero bits as it has bits, by `b`. False if the quotient does not fit. */
static bool divide_extended(uint64_t a, uint64_t b, unsigned variant, uint64_t *quotient)
{
    unsigned width = variant & DOUBLEWORD ? 64 : 32;
    bool a_is_negative = variant & SIGNED && bit(a, width - 1);
    bool b_is_negative = variant & SIGNED && bit(b, width - 1);
    bool is_negative = a_is_negative != b_is_negative;
    uint64_t dividend = (a_is_negative ? -a : a) & low_mask(width);
    uint64_t divisor = (b_is_negative ? -b : b) & low_mask(width);
    if (divisor == 0)
        return false;

    uint128 magnitude = ((uint128)dividend << width) / divisor;
    *quotient = is_negative ? -magnitude : magnitude;
    /* A signed quotient can reach one further below zero than above it. */
    return magnitude <= (variant & SIGNED ? low_mask(width - 1) + is_negative : low_mask(width));
}

static uint64_t extended_quotient(struct cpu *cpu, uint64_t a, uint64_t b, uint64_t variant)
{
    uint64_t quotient;
    (void)cpu;
    return divide_extended(a, b, variant, &quotient) ? quotient : 0;
}

static uint64_t extended_overflows(struct cpu *cpu, uint64_t a, uint64_t b, uint64_t variant)
{
    uint64_t quotient;
    (void)cpu;
    return !divide_extended(a, b, variant, &quotient);
}

static void lift_dive(struct lifter *l, const struct ppc_fields *f)
{
    static const struct ir_helper quotient = { "extended_quotient", extended_quotient, IR_HELPER_PURE };
    static const struct ir_helper overflows = { "extended_overflows", extended_overflows, IR_HELPER_PURE };
    ir_ref a = gpr(l, f->RA);
    ir_ref b = gpr(l, f->RB);
    ir_ref variant = ir_const(l->ir, IR_I32, f->variant);

    if (f->OE) {
        ir_ref overflow = ir_call(l->ir, &overflows, IR_BOOL, a, b, variant);
        ppc_set_overflow(l, overflow, overflow);
    }
    ppc_set_result(l, f->RT, ir_call(l->ir, &quotient, word_type(l), a, b, variant), f->Rc);
}

/* clang-format off */
static const struct ppc_row rows[] = {
    INSN("mulli",  "000111 RT:5 RA:5 SI:s16",                   MUL_SHORT, BASE,  lift_mulli),
    INSN("mullw",  "011111 RT:5 RA:5 RB:5 OE:1 011101011 Rc:1", MUL,       BASE,  lift_mull),
    INSN("mulhw",  "011111 RT:5 RA:5 RB:5 0 001001011 Rc:1",    MUL_LONG,  BASE,  lift_mulh, SIGNED),
    INSN("mulhwu", "011111 RT:5 RA:5 RB:5 0 000001011 Rc:1",    MUL_LONG,  BASE,  lift_mulh),
    INSN("divw",   "011111 RT:5 RA:5 RB:5 OE:1 111101011 Rc:1", DIV,       BASE,  lift_div, SIGNED),
    INSN("divwu",  "011111 RT:5 RA:5 RB:5 OE:1 111001011 Rc:1", DIV,       BASE,  lift_div),
    INSN("divwe",  "011111 RT:5 RA:5 RB:5 OE:1 110101011 Rc:1", DIV,       V2_06, lift_dive, SIGNED),
    INSN("divweu", "011111 RT:5 RA:5 RB:5 OE:1 110001011 Rc:1", DIV,       V2_06, lift_dive),
    INSN("modsw",  "011111 RT:5 RA:5 RB:5 1100001011 0",        DIV,       V3_0,  lift_mod, SIGNED),
    INSN("moduw",  "011111 RT:5 RA:5 RB:5 0100001011 0",        DIV,       V3_0,  lift_mod),

    INSN64("mulld",   "011111 RT:5 RA:5 RB:5 OE:1 011101001 Rc:1", MUL_64,      64,   lift_mull, DOUBLEWORD),
    INSN64("mulhd",   "011111 RT:5 RA:5 RB:5 0 001001001 Rc:1",    MUL_HIGH_64, 64,   lift_mulh, DOUBLEWORD | SIGNED),
    INSN64("mulhdu",  "011111 RT:5 RA:5 RB:5 0 000001001 Rc:1",    MUL_HIGH_64, 64,   lift_mulh, DOUBLEWORD),
    INSN64("maddld",  "000100 RT:5 RA:5 RB:5 RC:5 110011",         MUL_64,      V3_0, lift_maddld),
    INSN64("maddhd",  "000100 RT:5 RA:5 RB:5 RC:5 110000",         MUL_HIGH_64, V3_0, lift_maddhd, SIGNED),
    INSN64("maddhdu", "000100 RT:5 RA:5 RB:5 RC:5 110001",         MUL_HIGH_64, V3_0, lift_maddhd),

    INSN64("divd",   "011111 RT:5 RA:5 RB:5 OE:1 111101001 Rc:1", DIV_64, 64,    lift_div, DOUBLEWORD | SIGNED),
    INSN64("divdu",  "011111 RT:5 RA:5 RB:5 OE:1 111001001 Rc:1", DIV_64, 64,    lift_div, DOUBLEWORD),
    INSN64("divde",  "011111 RT:5 RA:5 RB:5 OE:1 110101001 Rc:1", DIV_64, V2_06, lift_dive, DOUBLEWORD | SIGNED),
    INSN64("divdeu", "011111 RT:5 RA:5 RB:5 OE:1 110001001 Rc:1", DIV_64, V2_06, lift_dive, DOUBLEWORD),
    INSN64("modsd",  "011111 RT:5 RA:5 RB:5 1100001001 0",        DIV_64, V3_0,  lift_mod, DOUBLEWORD | SIGNED),
    INSN64("modud",  "011111 RT:5 RA:5 RB:5 0100001001 0",        DIV_64, V3_0,  lift_mod, DOUBLEWORD),
};
/* clang-format on */

const struct decode_table ppc_multiply_table = DECODE_TABLE(rows);
