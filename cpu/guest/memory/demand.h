/* Lets a system map memory at the moment when a checked access of memory.h misses it, as a stack that grows needs. */
#pragma once

#include "cpu/guest/memory/types.h"

/* Gives true if it has mapped the address, which makes the access try again. */
typedef bool memory_demand_handler(void *owner, const struct guest_memory *memory, uint64_t address);

/* Sets who is asked about this host thread's misses, or nobody. */
void memory_route_demands(memory_demand_handler *handler, void *owner);
/* Asks that handler. It is not asked about its own accesses. */
bool memory_demand(const struct guest_memory *memory, uint64_t address);
