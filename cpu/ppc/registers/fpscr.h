/*
 * The Floating-Point Status and Control Register. Nearly every operation changes it and hardly any program looks, so
 * it is kept in three parts and put together when it is read:
 *
 * - the state's `fpscr`, which is the register as it was last written;
 * - cpu->fp.flags, the exceptions raised since then;
 * - the last operation with its operands, and any comparison after it. Running it again gives FPRF, FR and FI.
 *
 * An enabled exception sets FEX, but neither interrupts nor changes the result.
 */
#pragma once

#include "cpu/ppc/lift/operands.h"

#define FPSCR_DRN (UINT64_C(7) << 32)
#define FPSCR_FX (UINT64_C(1) << 31)

enum {
    FPSCR_FEX = 1 << 30,
    FPSCR_VX = 1 << 29,
    FPSCR_OX = 1 << 28,
    FPSCR_UX = 1 << 27,
    FPSCR_ZX = 1 << 26,
    FPSCR_XX = 1 << 25,
    FPSCR_VXSNAN = 1 << 24,
    FPSCR_VXISI = 1 << 23,
    FPSCR_VXIDI = 1 << 22,
    FPSCR_VXZDZ = 1 << 21,
    FPSCR_VXIMZ = 1 << 20,
    FPSCR_VXVC = 1 << 19,
    FPSCR_FR = 1 << 18,
    FPSCR_FI = 1 << 17,
    FPSCR_C = 1 << 16,
    FPSCR_FL = 1 << 15,
    FPSCR_FG = 1 << 14,
    FPSCR_FE = 1 << 13,
    FPSCR_FU = 1 << 12,
    FPSCR_RESERVED = 1 << 11,
    FPSCR_VXSOFT = 1 << 10,
    FPSCR_VXSQRT = 1 << 9,
    FPSCR_VXCVI = 1 << 8,
    FPSCR_ENABLES = 0x1f << 3, /* VE, OE, UE, ZE and XE. */
    FPSCR_NI = 1 << 2,
    FPSCR_RN = 3,

    FPSCR_FPCC = FPSCR_FL | FPSCR_FG | FPSCR_FE | FPSCR_FU,
    FPSCR_FPRF = FPSCR_C | FPSCR_FPCC,
    FPSCR_INVALID = FPSCR_VXSNAN | FPSCR_VXISI | FPSCR_VXIDI | FPSCR_VXZDZ | FPSCR_VXIMZ | FPSCR_VXVC | FPSCR_VXSOFT |
                    FPSCR_VXSQRT | FPSCR_VXCVI,
    FPSCR_EXCEPTIONS = FPSCR_OX | FPSCR_UX | FPSCR_ZX | FPSCR_XX | FPSCR_INVALID,
};

/* How far a field of four bits lies from the least significant end. Field 0 holds FX. */
static inline unsigned fpscr_field_shift(unsigned field)
{
    return 28 - 4 * field;
}

/*
 * ir_float for an instruction that sets FPRF, FR and FI, in any format. One that sets only the exception bits, as
 * vector instructions do, calls ir_float itself.
 */
ir_ref ppc_float(struct lifter *l, enum ir_opcode opcode, struct ir_fp fp, ir_ref a, ir_ref b, ir_ref c);

/* Sets FPCC and a field of the condition register from an enum fp_relation, such as IR_FCOMPARE gives. */
void ppc_set_relation(struct lifter *l, unsigned field, ir_ref relation);
/* The same from an IR_I32 that holds any four bits. */
void ppc_set_condition_code(struct lifter *l, unsigned field, ir_ref code);

/* The whole register as an IR_I64, and a write to the bits in `mask`. Both call C. */
ir_ref ppc_read_fpscr(struct lifter *l);
void ppc_write_fpscr(struct lifter *l, ir_ref value, uint64_t mask);

/* In a record form, copies FX, FEX, VX and OX to CR1. */
void ppc_record_fpscr(struct lifter *l, const struct ppc_fields *f);

/* FPRF for a result. */
uint32_t ppc_result_flags(enum fp_format format, fp_bits result);
