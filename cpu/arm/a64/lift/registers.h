/* What A64 lifters share: decode rows, their fields, and access to registers. */
#pragma once

#include "cpu/arm/a64/state.h"
#include "cpu/arm/common/features.h"
#include "cpu/lift/lifter.h"
#include "cpu/timing/core/features.h"

/* Every field that a pattern may name. The first four lines have the names of the manual's encodings. */
/* clang-format off */
#define A64_FIELDS(X)                                                                                                  \
    X(Rd) X(Rn) X(Rm) X(Ra) X(Rt) X(Rt2) X(Rs)                                                                         \
    X(sf) X(op) X(opc) X(S) X(N) X(V) X(size) X(hw) X(shift) X(option) X(cond) X(nzcv) X(ftype) X(rmode) X(scale)      \
    X(imm) X(immr) X(imms) X(immlo) X(immhi) X(immh) X(immb) X(imm4)                                                   \
    X(Q) X(U) X(sz) X(opcode) X(len) X(H) X(L) X(M)                                                                    \
    X(b)                       /* The bit that a branch tests. */                                                      \
    X(sysreg)                  /* A system register, as A64_SYSREG numbers it. */                                      \
    X(wback) X(post)           /* Write the address back; add the offset only after the access. */                     \
    X(indexed)                 /* The offset is Rm. */                                                                 \
    X(scaled)                  /* The offset counts in the access's size. In a conversion: fixed point. */             \
    X(scalar) X(index)         /* There is one lane; the number of a lane. */                                          \
    X(rpt) X(selem)            /* See simd/structures.c. */
/* clang-format on */

struct a64_fields {
#define X(name) int32_t name;
    A64_FIELDS(X)
#undef X
    const struct a64_row *row; /* The one that matched, for lifters whose rows carry more. */
};

struct a64_row {
    struct decode_row row;
    /* Called only if the core has the row's feature. */
    void (*lift)(struct lifter *l, const struct a64_fields *f);
};

/* INSN(ADD, "...", lift_add, ALU), and INSN_IF(LSE, CAS, "...", lift_cas, ATOMIC) for one that needs a feature. */
#define INSN(name, pattern, lifter, timing) { { #name, pattern, TIMING_##timing, ARM_BASE }, lifter },
#define INSN_IF(feature, name, pattern, lifter, timing) { { #name, pattern, TIMING_##timing, ARM_##feature }, lifter },

/* Each file's table. tables.c gives their order. */
extern const struct decode_table a64_arithmetic_table, a64_logic_table, a64_branch_table, a64_load_store_table;
extern const struct decode_table a64_atomic_table, a64_system_table, a64_fp_arithmetic_table, a64_fp_convert_table;
extern const struct decode_table a64_simd_vector_table, a64_simd_scalar_table, a64_simd_float_table;
extern const struct decode_table a64_simd_half_table, a64_simd_move_table, a64_simd_structure_table;
extern const struct decode_table a64_simd_crypto_table, a64_unimplemented_table;

extern const struct decode_set a64_decode_set;

#define A64_SLOT(member) ((ir_slot)offsetof(struct a64_state, member))

static inline ir_slot a64_x_slot(unsigned n)
{
    return A64_SLOT(x) + n * sizeof(uint64_t);
}

static inline ir_slot a64_v_slot(unsigned n)
{
    return A64_SLOT(vectors) + n * sizeof(struct a64_vector);
}

/* That of W or X registers. */
static inline enum ir_type a64_type(bool sf)
{
    return sf ? IR_I64 : IR_I32;
}

/*
 * Registers are always read and written whole, which lets compiled code keep them in host registers. A read gives the
 * low bits as `type`, and a write of a narrower value zeroes the rest.
 */

/* Register 31 is SP for these two. */
static inline ir_ref a64_x_or_sp(struct lifter *l, enum ir_type type, unsigned n)
{
    return ir_resize(l->ir, type, ir_get(l->ir, IR_I64, a64_x_slot(n)));
}

static inline void a64_set_x_or_sp(struct lifter *l, unsigned n, ir_ref value)
{
    ir_set(l->ir, a64_x_slot(n), ir_resize(l->ir, IR_I64, value));
}

/* And the zero register for these. */
static inline ir_ref a64_x(struct lifter *l, enum ir_type type, unsigned n)
{
    return n == A64_ZR ? ir_const(l->ir, type, 0) : a64_x_or_sp(l, type, n);
}

static inline void a64_set_x(struct lifter *l, unsigned n, ir_ref value)
{
    if (n != A64_ZR)
        a64_set_x_or_sp(l, n, value);
}

static inline ir_ref a64_v(struct lifter *l, enum ir_type type, unsigned n)
{
    return ir_resize(l->ir, type, ir_get(l->ir, IR_V128, a64_v_slot(n)));
}

static inline void a64_set_v(struct lifter *l, unsigned n, ir_ref value)
{
    ir_set(l->ir, a64_v_slot(n), ir_resize(l->ir, IR_V128, value));
}
