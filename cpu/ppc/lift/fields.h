/*
 * The rows of PowerPC, and the fields of an instruction that a row fills in. Fields have the names that "Instruction
 * Fields" in Book I of the Power ISA gives them.
 *
 * A row's variant tells a shared lifter which instruction it has. A variant flag of one letter, such as S or U, is that
 * letter of the mnemonic.
 */
#pragma once

#include "cpu/lift/lifter.h"
#include "cpu/ppc/features.h"
#include "cpu/timing/core/features.h"

/*
 * Every field that a row may name. SH5 and MB5 are the top bits that 64-bit forms keep apart from SH and MB.
 * A lifter finds TX already joined to T, and so for the other VSX registers, and the same number in FRT and its kin.
 */
/* clang-format off */
#define PPC_FIELDS(FIELD)                                                                                  \
    FIELD(RT) FIELD(RS) FIELD(RA) FIELD(RB) FIELD(RC) FIELD(SI) FIELD(UI) FIELD(D) FIELD(OE) FIELD(Rc)     \
    FIELD(SH) FIELD(SH5) FIELD(MB) FIELD(MB5) FIELD(ME) FIELD(NB) FIELD(L) FIELD(TO) FIELD(FC)             \
    FIELD(LI) FIELD(BD) FIELD(AA) FIELD(LK) FIELD(BO) FIELD(BI) FIELD(BH) FIELD(d0) FIELD(d1) FIELD(d2)    \
    FIELD(BT) FIELD(BA) FIELD(BB) FIELD(BC) FIELD(BF) FIELD(BFA) FIELD(FXM)                                \
    FIELD(FRT) FIELD(FRS) FIELD(FRA) FIELD(FRB) FIELD(FRC) FIELD(FLM) FIELD(W) FIELD(U)                    \
    FIELD(VRT) FIELD(VRS) FIELD(VRA) FIELD(VRB) FIELD(VRC) FIELD(UIM) FIELD(PS) FIELD(ST) FIELD(SIX)       \
    FIELD(T) FIELD(TX) FIELD(S) FIELD(SX) FIELD(A) FIELD(AX) FIELD(B) FIELD(BX) FIELD(C) FIELD(CX)         \
    FIELD(DM) FIELD(DCMX) FIELD(RO) FIELD(R) FIELD(RMC) FIELD(EX)
/* clang-format on */

struct ppc_fields {
#define DECLARE_FIELD(name) int32_t name;
    PPC_FIELDS(DECLARE_FIELD)
#undef DECLARE_FIELD
    unsigned variant; /* From the row. */
};

struct ppc_row {
    struct decode_row row;
    void (*lift)(struct lifter *l, const struct ppc_fields *f);
    unsigned variant; /* Tells apart the rows that share a lifter, which says what it means. */
    bool needs_64_bit_registers;
};

/* A row: name, pattern, timing class, feature, lifter and, if the lifter takes one, variant. */
#define INSN(name, pattern, timing, feature, ...)                                     \
    {                                                                                 \
        .row = { name, pattern, TIMING_##timing, PPC_##feature }, .lift = __VA_ARGS__ \
    }
/* One that a 32-bit program cannot use, even on a 64-bit core. */
#define INSN64(name, pattern, timing, feature, ...)                                                                   \
    {                                                                                                                 \
        .row = { name, pattern, TIMING_##timing, PPC_##feature }, .needs_64_bit_registers = true, .lift = __VA_ARGS__ \
    }

extern const struct decode_field ppc_field_names[];

/* The initialiser of a decode set that has one array of rows, as a table of idioms does. */
#define PPC_SET_OF_ROWS(name, rows) DECODE_SET_OF_ROWS(name, 32, rows, ppc_field_names, sizeof(struct ppc_fields))

static inline unsigned ppc_primary_opcode(uint32_t word)
{
    return bits(word, 31, 26);
}
