/* An architecture's registers as GDB knows them. Its manual has the names, under "Standard Target Features". */
#pragma once

#include "cpu/guest/cpu.h"
#include "cpu/ir/ir.h"

struct register_bank {
    const char *feature; /* It starts one, which has the banks up to the next. */
    const char *name;    /* In a bank of several, each one's number goes in place of a `#`. */
    unsigned count, bits;
    const char *type;

    /* Either they lie in the cpu's state, or there is just one, which has these functions. It may have no `set`. */
    ir_slot slot;
    unsigned stride;
    uint64_t (*get)(const struct cpu *cpu);
    void (*set)(struct cpu *cpu, uint64_t value);
};

struct register_file {
    const char *architecture;
    const struct register_bank *banks; /* Ending with a null name. */
};

/* For the PC. */
uint64_t registers_get_pc(const struct cpu *cpu);
void registers_set_pc(struct cpu *cpu, uint64_t address);

extern const struct register_file a32_registers, a64_registers, ppc_registers, ppc64_registers;
