/* PowerPC's time base and decrementer, for the processor model. */
#pragma once

#include "cpu/ppc/bare/state.h"

/* Brings the decrementer up to the present, and sets TSR_DIS if it has expired meanwhile. */
void ppc_update_decrementer(struct ppc_processor *ppc);
/* The cycle at which the decrementer next asks for an interrupt, or CYCLE_NEVER. */
uint64_t ppc_next_decrement(const struct ppc_processor *ppc);
bool ppc_wants_decrementer_interrupt(const struct ppc_processor *ppc);

/* ppc_read_timer and ppc_write_timer return false for a register that is not a timer's. */
bool ppc_read_timer(struct ppc_processor *ppc, unsigned spr, uint32_t *value);
bool ppc_write_timer(struct ppc_processor *ppc, unsigned spr, uint32_t value);
