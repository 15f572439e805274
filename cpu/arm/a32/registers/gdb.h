/* The registers of 32-bit ARM outside the M profile, as GDB knows them. See "ARM Features" in GDB's manual. */
#pragma once

#include "cpu/arm/a32/state.h"
#include "cpu/lift/arch.h"

/* The offset of a register in the cpu's state. */
#define A32_FIELD(member) offsetof(struct arm_cpu, member)

/*
 * The rows of a table of registers: GDB's feature, name, count, bits, type, and how to reach them. Only the CPSR
 * differs between a Linux program and a bare processor. The NEON feature has no registers of its own: it tells GDB to
 * show pairs of D registers as Q registers.
 */
/* clang-format off */
#define A32_REGISTER_GROUPS(get_cpsr, set_cpsr)                                                             \
    { "org.gnu.gdb.arm.core", "r#",    13, 32, "uint32",      .slot = A32_FIELD(r), .stride = 4 },          \
    { NULL,                   "sp",    1,  32, "data_ptr",    .slot = A32_FIELD(r[ARM_SP]) },               \
    { NULL,                   "lr",    1,  32, "uint32",      .slot = A32_FIELD(r[ARM_LR]) },               \
    { NULL,                   "pc",    1,  32, "code_ptr",    .get = cpu_get_pc, .set = cpu_set_pc },       \
    { NULL,                   "cpsr",  1,  32, "uint32",      .get = (get_cpsr), .set = (set_cpsr) },       \
    { "org.gnu.gdb.arm.vfp",  "d#",    32, 64, "ieee_double", .slot = A32_FIELD(d), .stride = 8 },          \
    { NULL,                   "fpscr", 1,  32, "uint32",      .get = a32_get_fpscr, .set = a32_set_fpscr }, \
    { "org.gnu.gdb.arm.neon", "",      .count = 0 }
/* clang-format on */
