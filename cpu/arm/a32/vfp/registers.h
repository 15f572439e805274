/*
 * Reads and writes the floating-point registers that an instruction names. See "Advanced SIMD and Floating-point
 * Extension registers" in the ARMv7-A Architecture Reference Manual.
 */
#pragma once

#include "cpu/arm/a32/lift/operands.h"

struct vfp_register {
    bool is_double;
    unsigned number;
    bool is_half; /* Only the bottom half of a single is read. */
};

/* The fifth bit of a register's number is the top one of a double and the bottom one of a single. */
static inline struct vfp_register vfp_register(bool is_double, unsigned four_bits, unsigned fifth)
{
    return (struct vfp_register){ is_double, .number = is_double ? fifth << 4 | four_bits : four_bits << 1 | fifth };
}

static inline enum fp_format vfp_format(const struct a32_fields *f)
{
    if (f->H)
        return FP_HALF;
    return f->sz ? FP_DOUBLE : FP_SINGLE;
}

/* A register in the instruction's own precision. */
static inline struct vfp_register vfp_operand(const struct a32_fields *f, unsigned four_bits, unsigned fifth)
{
    struct vfp_register r = vfp_register(f->sz, four_bits, fifth);
    r.is_half = f->H;
    return r;
}

static inline struct vfp_register vfp_d(const struct a32_fields *f)
{
    return vfp_operand(f, f->Vd, f->D);
}

static inline struct vfp_register vfp_n(const struct a32_fields *f)
{
    return vfp_operand(f, f->Vn, f->N);
}

static inline struct vfp_register vfp_m(const struct a32_fields *f)
{
    return vfp_operand(f, f->Vm, f->M);
}

static inline enum ir_type vfp_type(struct vfp_register r)
{
    return r.is_double ? IR_F64 : IR_F32;
}

/* Traps if the core lacks the register. Whatever the lifter builds after that is never run. */
static inline ir_slot vfp_slot(struct lifter *l, struct vfp_register r)
{
    if (r.is_double && r.number >= 16)
        lift_require(l, ARM_D32);
    return A32_SLOT(d) + r.number * ir_type_size(vfp_type(r));
}

static inline ir_ref vfp_get(struct lifter *l, struct vfp_register r)
{
    struct ir_builder *ir = l->ir;
    ir_ref value = ir_get(ir, vfp_type(r), vfp_slot(l, r));
    return r.is_half ? ir_resize(ir, IR_F32, ir_and_imm(ir, ir_resize(ir, IR_I32, value), 0xffff)) : value;
}

/* The value's bits are taken as they are, whatever its type. */
static inline void vfp_set(struct lifter *l, struct vfp_register r, ir_ref value)
{
    ir_slot slot = vfp_slot(l, r);
    ir_set(l->ir, slot, ir_resize(l->ir, vfp_type(r), value));
}
