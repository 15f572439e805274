/* What a core tells a program about itself: its identification registers, and Linux's summary of them. */
#pragma once

#include "cpu/lift/arch.h"

/* A system register's number, as MRS and MSR encode it. */
#define A64_SYSREG(op0, op1, CRn, CRm, op2) (((op0)-2) << 14 | (op1) << 11 | (CRn) << 7 | (CRm) << 3 | (op2))

enum {
    A64_COUNTER_MHZ = 1000, /* The frequency that ARMv8.6 fixes for the generic timer. */
};

/* Returns false unless the register is one with a constant value that a Linux program can read. */
bool a64_read_constant_register(const struct core *core, unsigned sysreg, uint64_t *value);

struct arch_capabilities a64_capabilities(const struct core *core, bool big_endian);
