/* The part of the system instructions that happens outside lifted code. */
#pragma once

#include "cpu/guest/state/cpu.h"

/* Completes an MRS from a counter. */
void a64_read_clock(struct cpu *cpu, uint64_t argument, uint64_t cycles);
