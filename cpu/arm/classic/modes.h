/* The classic ARM processor's modes, and the banked registers that a change of mode exchanges. */
#pragma once

#include "cpu/arm/classic/state.h"

/* Where register n of a mode is kept now: in the cpu if the current mode shares it, and otherwise in a bank. */
uint32_t *classic_register(struct classic_processor *c, unsigned mode, unsigned n);

uint32_t classic_get_cpsr(const struct classic_processor *c);
/* Writes the whole CPSR, and brings in the registers of its mode. */
void classic_set_cpsr(struct classic_processor *c, uint32_t cpsr);

/* The CPSR for a debugger, whose `cpu` may be the engine's working copy of the processor's. */
uint64_t classic_get_cpsr_of(const struct cpu *cpu);
void classic_set_cpsr_of(struct cpu *cpu, uint64_t cpsr);

/* Returns from an exception to the address, with that CPSR. */
void classic_return(struct classic_processor *c, uint32_t address, uint32_t cpsr, const struct engine_stop *stop);
