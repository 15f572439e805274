/*
 * The rows and lifters of integer comparisons, which give a mask. See "Vector Integer Compare Instructions" in Book I
 * of the Power ISA.
 */
#include "cpu/ppc/vector/operands.h"
#include "cpu/ppc/vector/tables.h"

enum {
    OR_ZERO = FIRST_FLAG, /* The variant that also matches an element that is zero in either operand. */
};

static void finish(struct lifter *l, const struct ppc_fields *f, ir_ref mask)
{
    set_vr(l, f->VRT, mask);
    ppc_record_mask(l, f, mask);
}

static void lift_vcmp(struct lifter *l, const struct ppc_fields *f)
{
    finish(l, f, vra_with_vrb(l, f, operation_of(f)));
}

static void lift_vcmpne(struct lifter *l, const struct ppc_fields *f)
{
    struct ir_builder *ir = l->ir;
    ir_ref a = vr(l, f->VRA);
    ir_ref mask = ir_vnot(ir, ir_vequal(ir, lane_of(f), a, vr(l, f->VRB)));

    /* Only VRA needs the test for zero: where VRB alone is zero, the two differ already. */
    if (f->variant & OR_ZERO)
        mask = ir_vor(ir, mask, ir_vequal(ir, lane_of(f), a, ir_vzero(ir)));
    finish(l, f, mask);
}

/* clang-format off */
static const struct ppc_row rows[] = {
    INSN("vcmpequb", "000100 VRT:5 VRA:5 VRB:5 Rc:1 0000000110", VECTOR_ALU, ALTIVEC, lift_vcmp, OP(EQUAL) | U8),
    INSN("vcmpequh", "000100 VRT:5 VRA:5 VRB:5 Rc:1 0001000110", VECTOR_ALU, ALTIVEC, lift_vcmp, OP(EQUAL) | U16),
    INSN("vcmpequw", "000100 VRT:5 VRA:5 VRB:5 Rc:1 0010000110", VECTOR_ALU, ALTIVEC, lift_vcmp, OP(EQUAL) | U32),
    INSN("vcmpequd", "000100 VRT:5 VRA:5 VRB:5 Rc:1 0011000111", VECTOR_ALU, V2_07,   lift_vcmp, OP(EQUAL) | U64),
    INSN("vcmpgtub", "000100 VRT:5 VRA:5 VRB:5 Rc:1 1000000110", VECTOR_ALU, ALTIVEC, lift_vcmp, OP(GREATER) | U8),
    INSN("vcmpgtuh", "000100 VRT:5 VRA:5 VRB:5 Rc:1 1001000110", VECTOR_ALU, ALTIVEC, lift_vcmp, OP(GREATER) | U16),
    INSN("vcmpgtuw", "000100 VRT:5 VRA:5 VRB:5 Rc:1 1010000110", VECTOR_ALU, ALTIVEC, lift_vcmp, OP(GREATER) | U32),
    INSN("vcmpgtud", "000100 VRT:5 VRA:5 VRB:5 Rc:1 1011000111", VECTOR_ALU, V2_07,   lift_vcmp, OP(GREATER) | U64),
    INSN("vcmpgtsb", "000100 VRT:5 VRA:5 VRB:5 Rc:1 1100000110", VECTOR_ALU, ALTIVEC, lift_vcmp, OP(GREATER) | S8),
    INSN("vcmpgtsh", "000100 VRT:5 VRA:5 VRB:5 Rc:1 1101000110", VECTOR_ALU, ALTIVEC, lift_vcmp, OP(GREATER) | S16),
    INSN("vcmpgtsw", "000100 VRT:5 VRA:5 VRB:5 Rc:1 1110000110", VECTOR_ALU, ALTIVEC, lift_vcmp, OP(GREATER) | S32),
    INSN("vcmpgtsd", "000100 VRT:5 VRA:5 VRB:5 Rc:1 1111000111", VECTOR_ALU, V2_07,   lift_vcmp, OP(GREATER) | S64),
    INSN("vcmpneb",  "000100 VRT:5 VRA:5 VRB:5 Rc:1 0000000111", VECTOR_ALU, V3_0,    lift_vcmpne, U8),
    INSN("vcmpneh",  "000100 VRT:5 VRA:5 VRB:5 Rc:1 0001000111", VECTOR_ALU, V3_0,    lift_vcmpne, U16),
    INSN("vcmpnew",  "000100 VRT:5 VRA:5 VRB:5 Rc:1 0010000111", VECTOR_ALU, V3_0,    lift_vcmpne, U32),
    INSN("vcmpnezb", "000100 VRT:5 VRA:5 VRB:5 Rc:1 0100000111", VECTOR_ALU, V3_0,    lift_vcmpne, U8 | OR_ZERO),
    INSN("vcmpnezh", "000100 VRT:5 VRA:5 VRB:5 Rc:1 0101000111", VECTOR_ALU, V3_0,    lift_vcmpne, U16 | OR_ZERO),
    INSN("vcmpnezw", "000100 VRT:5 VRA:5 VRB:5 Rc:1 0110000111", VECTOR_ALU, V3_0,    lift_vcmpne, U32 | OR_ZERO),
};
/* clang-format on */

const struct decode_table ppc_vector_compare_table = DECODE_TABLE(rows);
