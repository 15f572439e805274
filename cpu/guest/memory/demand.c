/* Keeps each host thread's handler. */
#include "cpu/guest/memory/demand.h"

static _Thread_local memory_demand_handler *current_handler;
static _Thread_local void *current_owner;

void memory_route_demands(memory_demand_handler *handler, void *owner)
{
    current_handler = handler;
    current_owner = owner;
}

bool memory_demand(const struct guest_memory *memory, uint64_t address)
{
    memory_demand_handler *handler = current_handler;
    if (!handler)
        return false;

    current_handler = NULL;
    bool is_mapped = handler(current_owner, memory, address);
    current_handler = handler;
    return is_mapped;
}
