/*
 * The lifters of bit fields, reversals, extensions, packing and checksums. See "Miscellaneous data-processing
 * instructions" and "Packing and unpacking instructions" in the ARMv7-A Architecture Reference Manual.
 */
#include "cpu/arm/a32/base/lifters.h"
#include "cpu/arm/a32/lift/operands.h"
#include "cpu/arm/common/crc.h"

/* The bits of `chosen` where the mask is set, and those of `other` elsewhere. */
static ir_ref merge(struct lifter *l, uint32_t mask, ir_ref chosen, ir_ref other)
{
    ir_ref kept = ir_and_imm(l->ir, other, ~mask);
    return ir_or(l->ir, kept, ir_and_imm(l->ir, chosen, mask));
}

/* BFI, which is BFC when Rn is the PC. */
void a32_bfi(struct lifter *l, const struct a32_fields *f)
{
    if (f->msb < f->lsb) {
        lift_undefined(l);
        return;
    }
    ir_ref field = f->Rn == ARM_PC ? a32_const(l, 0) : ir_shl_imm(l->ir, a32_get(l, f->Rn), f->lsb);
    a32_set(l, f->Rd, merge(l, low_mask(f->msb - f->lsb + 1) << f->lsb, field, a32_get(l, f->Rd)));
}

void a32_sbfx(struct lifter *l, const struct a32_fields *f)
{
    int bits_above = 31 - f->lsb - f->widthm1;

    if (bits_above < 0)
        lift_undefined(l);
    else
        a32_set(l, f->Rd, ir_sar_imm(l->ir, ir_shl_imm(l->ir, a32_get(l, f->Rn), bits_above), bits_above + f->lsb));
}

void a32_ubfx(struct lifter *l, const struct a32_fields *f)
{
    if (f->lsb + f->widthm1 > 31)
        lift_undefined(l);
    else
        a32_set(l, f->Rd, ir_extract(l->ir, a32_get(l, f->Rn), f->lsb, f->widthm1 + 1));
}

static ir_ref unary(struct lifter *l, const struct a32_fields *f, enum ir_opcode opcode)
{
    return ir_unary(l->ir, opcode, a32_get(l, f->Rm));
}

void a32_clz(struct lifter *l, const struct a32_fields *f)
{
    a32_set(l, f->Rd, unary(l, f, IR_LEADING_ZEROS));
}

void a32_rbit(struct lifter *l, const struct a32_fields *f)
{
    a32_set(l, f->Rd, unary(l, f, IR_BIT_REVERSE));
}

void a32_rev(struct lifter *l, const struct a32_fields *f)
{
    a32_set(l, f->Rd, unary(l, f, IR_BYTE_SWAP));
}

void a32_rev16(struct lifter *l, const struct a32_fields *f)
{
    a32_set(l, f->Rd, ir_binary_imm(l->ir, IR_ROR, unary(l, f, IR_BYTE_SWAP), 16));
}

void a32_revsh(struct lifter *l, const struct a32_fields *f)
{
    a32_set(l, f->Rd, ir_sar_imm(l->ir, unary(l, f, IR_BYTE_SWAP), 16));
}

/*
 * PKHBT shifts Rm left and takes the top half of that; PKHTB shifts it right and takes the bottom half. The other half
 * comes from Rn.
 */
void a32_pkh(struct lifter *l, const struct a32_fields *f)
{
    ir_ref shifted = a32_shifted(l, f, f->Rm, NULL);
    a32_set(l, f->Rd, merge(l, f->type == A32_LSL ? 0xffff0000 : 0x0000ffff, shifted, a32_get(l, f->Rn)));
}

/* CRC32, and with `op` CRC32C. */
void a32_crc32(struct lifter *l, const struct a32_fields *f)
{
    ir_ref data = a32_get(l, f->Rm);
    a32_set(l, f->Rd, arm_crc32(l->ir, a32_get(l, f->Rn), data, 1 << f->size, f->op));
}

/* The low `width` bits of the rotated Rm, extended with zeros or with their sign. */

static ir_ref extended(struct lifter *l, const struct a32_fields *f, unsigned further_rotation, unsigned width)
{
    ir_ref rotated = ir_binary_imm(l->ir, IR_ROR, a32_get(l, f->Rm), (f->rot + further_rotation) % 32);
    return f->U ? ir_extract(l->ir, rotated, 0, width) : ir_sign_extend(l->ir, IR_I32, rotated, width);
}

/* An extension adds Rn to its result, unless Rn is the PC. */
static ir_ref plus_rn(struct lifter *l, const struct a32_fields *f, ir_ref value)
{
    return f->Rn == ARM_PC ? value : ir_add(l->ir, a32_get(l, f->Rn), value);
}

void a32_extend_byte(struct lifter *l, const struct a32_fields *f)
{
    a32_set(l, f->Rd, plus_rn(l, f, extended(l, f, 0, 8)));
}

void a32_extend_half(struct lifter *l, const struct a32_fields *f)
{
    a32_set(l, f->Rd, plus_rn(l, f, extended(l, f, 0, 16)));
}

/* SXTAB16 and UXTAB16, and their forms with no addend: bytes 0 and 2 of the rotated Rm each extend to a halfword. */
void a32_extend_bytes(struct lifter *l, const struct a32_fields *f)
{
    ir_ref bottom = plus_rn(l, f, extended(l, f, 0, 8));
    ir_ref top = plus_rn(l, f, ir_shl_imm(l->ir, extended(l, f, 16, 8), 16));
    a32_set(l, f->Rd, merge(l, 0xffff, bottom, top));
}
