/* The registers of 32-bit ARM outside the M profile, as GDB knows them. See "ARM Features" in GDB's manual. */
#include "cpu/lift/registers.h"

#include "cpu/arm/a32/state.h"
#include "cpu/lift/arch.h"

static uint64_t get_cpsr(const struct cpu *cpu)
{
    return arm_get_cpsr((const struct arm_cpu *)cpu);
}

static void set_cpsr(struct cpu *cpu, uint64_t value)
{
    arm_set_cpsr(arm_cpu_of(cpu), value);
}

uint64_t a32_get_fpscr(const struct cpu *cpu)
{
    return arm_get_fpscr((const struct arm_cpu *)cpu);
}

void a32_set_fpscr(struct cpu *cpu, uint64_t value)
{
    arm_set_fpscr(arm_cpu_of(cpu), value);
}

#define A32(member) offsetof(struct arm_cpu, member)

static const struct register_group a32_groups[] = {
    /* clang-format off */
    { "org.gnu.gdb.arm.core", "r#",    13, 32, "uint32",      .slot = A32(r), 4 },
    { NULL,                   "sp",    1,  32, "data_ptr",    .slot = A32(r[ARM_SP]) },
    { NULL,                   "lr",    1,  32, "uint32",      .slot = A32(r[ARM_LR]) },
    { NULL,                   "pc",    1,  32, "code_ptr",    .get = cpu_get_pc, cpu_set_pc },
    { NULL,                   "cpsr",  1,  32, "uint32",      .get = get_cpsr, set_cpsr },
    { "org.gnu.gdb.arm.vfp",  "d#",    32, 64, "ieee_double", .slot = A32(d), 8 },
    { NULL,                   "fpscr", 1,  32, "uint32",      .get = a32_get_fpscr, a32_set_fpscr },
    { "org.gnu.gdb.arm.neon", "",      .count = 0 },
    { 0 },
    /* clang-format on */
};

const struct register_file a32_registers = { "arm", a32_groups };
