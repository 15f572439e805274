/* AArch64's registers, as GDB knows them. See "AArch64 Features" in GDB's manual. */
#include "cpu/lift/registers.h"

#include "cpu/arm/a64/state.h"
#include "cpu/lift/arch.h"

static uint64_t get_nzcv(const struct cpu *cpu)
{
    return a64_get_nzcv(cpu);
}

static void set_nzcv(struct cpu *cpu, uint64_t value)
{
    a64_set_nzcv(cpu, value);
}

static uint64_t get_fpsr(const struct cpu *cpu)
{
    return a64_get_fpsr(cpu);
}

static void set_fpsr(struct cpu *cpu, uint64_t value)
{
    a64_set_fpsr(cpu, value);
}

static uint64_t get_fpcr(const struct cpu *cpu)
{
    return a64_get_fpcr(cpu);
}

static void set_fpcr(struct cpu *cpu, uint64_t value)
{
    a64_set_fpcr(cpu, value);
}

#define A64(member) offsetof(struct a64_state, member)

/* A row gives GDB's feature, the name, count, bits and type, and how to reach the registers. */
static const struct register_group a64_groups[] = {
    /* clang-format off */
    { "org.gnu.gdb.aarch64.core", "x#",    31, 64,  "uint64",   .slot = A64(x), .stride = 8 },
    { NULL,                       "sp",    1,  64,  "data_ptr", .slot = A64(x[A64_SP]) },
    { NULL,                       "pc",    1,  64,  "code_ptr", .get = cpu_get_pc, .set = cpu_set_pc },
    { NULL,                       "cpsr",  1,  32,  "uint32",   .get = get_nzcv, .set = set_nzcv },
    { "org.gnu.gdb.aarch64.fpu",  "v#",    32, 128, "uint128",  .slot = A64(vectors), .stride = 16 },
    { NULL,                       "fpsr",  1,  32,  "uint32",   .get = get_fpsr, .set = set_fpsr },
    { NULL,                       "fpcr",  1,  32,  "uint32",   .get = get_fpcr, .set = set_fpcr },
    { "org.gnu.gdb.aarch64.tls",  "tpidr", 1,  64,  "data_ptr", .slot = A64(tpidr) },
    { 0 },
    /* clang-format on */
};

const struct register_file a64_registers = { "aarch64", a64_groups };
