/* How lifted code keeps the FPSCR up to date. cpu/ppc/registers/fpscr.h describes the form in which it is kept. */
#pragma once

#include "cpu/ppc/lift/operands.h"
#include "cpu/ppc/registers/fpscr.h"

/*
 * ir_float for an instruction that sets FPRF, FR and FI, in any format. One that sets only the exception bits, as
 * vector instructions do, calls ir_float itself.
 */
ir_ref ppc_float(struct lifter *l, enum ir_opcode opcode, struct ir_fp fp, ir_ref a, ir_ref b, ir_ref c);

/* Sets FPCC and a field of the condition register from an enum fp_relation, such as IR_FCOMPARE gives. */
void ppc_set_relation(struct lifter *l, unsigned field, ir_ref relation);
/* Sets FPCC and a field of the condition register from the low four bits of an IR_I32. */
void ppc_set_condition_code(struct lifter *l, unsigned field, ir_ref code);

/* ppc_read_fpscr gives the whole register as an IR_I64, and ppc_write_fpscr writes the bits in `mask`. Both call C. */
ir_ref ppc_read_fpscr(struct lifter *l);
void ppc_write_fpscr(struct lifter *l, ir_ref value, uint64_t mask);

/* In a record form, copies FX, FEX, VX and OX to CR1. */
void ppc_record_fpscr(struct lifter *l, const struct ppc_fields *f);
