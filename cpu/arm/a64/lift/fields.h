/* The rows of A64, and the fields of an instruction that a row fills in. */
#pragma once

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

extern const struct decode_field a64_field_names[];

/* The initialiser of a decode set that has one array of rows, as a table of idioms does. */
#define A64_SET_OF_ROWS(name, rows) DECODE_SET_OF_ROWS(name, 32, rows, a64_field_names, sizeof(struct a64_fields))
