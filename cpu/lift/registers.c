#include "cpu/lift/registers.h"

#include "cpu/lift/arch.h"

uint64_t registers_get_pc(const struct cpu *cpu)
{
    return cpu->location & cpu->guest->arch->address_mask;
}

void registers_set_pc(struct cpu *cpu, uint64_t address)
{
    uint64_t mask = cpu->guest->arch->address_mask;
    cpu->location = (cpu->location & ~mask) | (address & mask);
}
