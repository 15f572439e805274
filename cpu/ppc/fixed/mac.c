/*
 * The rows and lifters of the halfword multiplies and multiply-accumulates of the 405 and 440. See "Instruction Set" in
 * the PPC440 Processor User's Manual.
 */
#include "cpu/ppc/fixed/tables.h"
#include "cpu/ppc/lift/operands.h"

/* The variants. */
enum {
    LOW = 0,        /* Multiply the low halves of RA and RB. */
    CROSS = 1 << 0, /* Multiply RA's low half by RB's high half. */
    HIGH = 1 << 1,  /* Multiply the high halves of RA and RB. */
    U = 1 << 2,     /* Unsigned. */
    S = 1 << 3,     /* Saturating. */
    N = 1 << 4,     /* The product is subtracted. */
};

/* Extends the low `width` bits to a 64-bit number, in which no sum overflows. */
static ir_ref extend(struct lifter *l, const struct ppc_fields *f, ir_ref value, unsigned width)
{
    if (f->variant & U)
        return ir_and_imm(l->ir, ir_resize(l->ir, IR_I64, value), low_mask(width));
    return ir_sign_extend(l->ir, IR_I64, value, width);
}

static ir_ref product(struct lifter *l, const struct ppc_fields *f)
{
    ir_ref a = extend(l, f, ir_shr_imm(l->ir, gpr(l, f->RA), f->variant & HIGH ? 16 : 0), 16);
    ir_ref b = extend(l, f, ir_shr_imm(l->ir, gpr(l, f->RB), f->variant & (HIGH | CROSS) ? 16 : 0), 16);
    return ir_mul(l->ir, a, b);
}

static void lift_mul(struct lifter *l, const struct ppc_fields *f)
{
    ppc_set_result(l, f->RT, product(l, f), f->Rc);
}

static void lift_mac(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    ir_ref accumulator = extend(l, f, gpr(l, f->RT), 32);
    ir_ref sum = ir_binary(ir, f->variant & N ? IR_SUB : IR_ADD, accumulator, product(l, f));
    ir_ref overflow = ir_compare(ir, IR_NE, sum, extend(l, f, sum, 32));

    if (f->variant & S) {
        /* An unsigned sum can only be too large. For a signed one, XOR with the sign turns INT32_MAX into INT32_MIN. */
        ir_ref limit = f->variant & U ? ir_const(ir, IR_I64, UINT32_MAX)
                                      : ir_binary_imm(ir, IR_XOR, ir_sar_imm(ir, sum, 63), INT32_MAX);
        sum = ir_select(ir, overflow, limit, sum);
    }
    if (f->OE)
        ppc_set_overflow(l, overflow, overflow);
    ppc_set_result(l, f->RT, sum, f->Rc);
}

/* clang-format off */
static const struct ppc_row rows[] = {
    INSN("mulchw",   "000100 RT:5 RA:5 RB:5 0 010101000 Rc:1",    MUL_SHORT, MAC, lift_mul, CROSS),
    INSN("mulchwu",  "000100 RT:5 RA:5 RB:5 0 010001000 Rc:1",    MUL_SHORT, MAC, lift_mul, CROSS | U),
    INSN("macchw",   "000100 RT:5 RA:5 RB:5 OE:1 010101100 Rc:1", MUL_SHORT, MAC, lift_mac, CROSS),
    INSN("macchwu",  "000100 RT:5 RA:5 RB:5 OE:1 010001100 Rc:1", MUL_SHORT, MAC, lift_mac, CROSS | U),
    INSN("macchws",  "000100 RT:5 RA:5 RB:5 OE:1 011101100 Rc:1", MUL_SHORT, MAC, lift_mac, CROSS | S),
    INSN("macchwsu", "000100 RT:5 RA:5 RB:5 OE:1 011001100 Rc:1", MUL_SHORT, MAC, lift_mac, CROSS | S | U),
    INSN("nmacchw",  "000100 RT:5 RA:5 RB:5 OE:1 010101110 Rc:1", MUL_SHORT, MAC, lift_mac, CROSS | N),
    INSN("nmacchws", "000100 RT:5 RA:5 RB:5 OE:1 011101110 Rc:1", MUL_SHORT, MAC, lift_mac, CROSS | N | S),
    INSN("mulhhw",   "000100 RT:5 RA:5 RB:5 0 000101000 Rc:1",    MUL_SHORT, MAC, lift_mul, HIGH),
    INSN("mulhhwu",  "000100 RT:5 RA:5 RB:5 0 000001000 Rc:1",    MUL_SHORT, MAC, lift_mul, HIGH | U),
    INSN("machhw",   "000100 RT:5 RA:5 RB:5 OE:1 000101100 Rc:1", MUL_SHORT, MAC, lift_mac, HIGH),
    INSN("machhwu",  "000100 RT:5 RA:5 RB:5 OE:1 000001100 Rc:1", MUL_SHORT, MAC, lift_mac, HIGH | U),
    INSN("machhws",  "000100 RT:5 RA:5 RB:5 OE:1 001101100 Rc:1", MUL_SHORT, MAC, lift_mac, HIGH | S),
    INSN("machhwsu", "000100 RT:5 RA:5 RB:5 OE:1 001001100 Rc:1", MUL_SHORT, MAC, lift_mac, HIGH | S | U),
    INSN("nmachhw",  "000100 RT:5 RA:5 RB:5 OE:1 000101110 Rc:1", MUL_SHORT, MAC, lift_mac, HIGH | N),
    INSN("nmachhws", "000100 RT:5 RA:5 RB:5 OE:1 001101110 Rc:1", MUL_SHORT, MAC, lift_mac, HIGH | N | S),
    INSN("mullhw",   "000100 RT:5 RA:5 RB:5 0 110101000 Rc:1",    MUL_SHORT, MAC, lift_mul, LOW),
    INSN("mullhwu",  "000100 RT:5 RA:5 RB:5 0 110001000 Rc:1",    MUL_SHORT, MAC, lift_mul, LOW | U),
    INSN("maclhw",   "000100 RT:5 RA:5 RB:5 OE:1 110101100 Rc:1", MUL_SHORT, MAC, lift_mac, LOW),
    INSN("maclhwu",  "000100 RT:5 RA:5 RB:5 OE:1 110001100 Rc:1", MUL_SHORT, MAC, lift_mac, LOW | U),
    INSN("maclhws",  "000100 RT:5 RA:5 RB:5 OE:1 111101100 Rc:1", MUL_SHORT, MAC, lift_mac, LOW | S),
    INSN("maclhwsu", "000100 RT:5 RA:5 RB:5 OE:1 111001100 Rc:1", MUL_SHORT, MAC, lift_mac, LOW | S | U),
    INSN("nmaclhw",  "000100 RT:5 RA:5 RB:5 OE:1 110101110 Rc:1", MUL_SHORT, MAC, lift_mac, LOW | N),
    INSN("nmaclhws", "000100 RT:5 RA:5 RB:5 OE:1 111101110 Rc:1", MUL_SHORT, MAC, lift_mac, LOW | N | S),
};
/* clang-format on */

const struct decode_table ppc_mac_table = DECODE_TABLE(rows);
