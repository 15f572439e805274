/* The part of reading PowerPC's time base that happens outside lifted code. */
#pragma once

#include "cpu/guest/state/cpu.h"

/* Completes an mftb or mftbu that stopped the engine with CPU_EVENT_READ_CLOCK. */
void ppc_read_clock(struct cpu *cpu, uint64_t argument, uint64_t cycles);
