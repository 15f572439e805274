/*
 * Chooses the slots that stay in host registers (see registers.h).
 *
 * Between regions there is one *base pinning*, of the slots that the architecture's programs use most. So a call or a
 * return between two regions that keep it moves no register at all. A region pins other slots, and vectors, where it
 * uses them more often than it crosses its own border, since each crossing then has to store and load them.
 */
#pragma once

#include "cpu/jit/plan/region.h"

void pinning_choose_base(struct pinning *base, const struct host_registers *host, const struct arch *arch);

/* Fills in the region's `pinning`. The `ops` of its blocks' plans must have been unpacked. */
void pinning_choose_for_region(struct region *region, const struct pinning *base, const struct host_registers *host,
                               const struct arch *arch);
