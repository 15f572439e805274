/* Hands a missed address to the tails of files, and then to the system. */
#include "sim/os/pages/on_demand.h"

#include "cpu/guest/memory/demand.h"
#include "sim/os/pages/file_tails.h"

static bool map_missed(void *owner, const struct guest_memory *memory, uint64_t address)
{
    struct thread *thread = owner;
    struct kernel *kernel = kernel_of(thread);
    struct address_space *space = thread->process->space;

    return space && space->memory == memory &&
           (file_tails_map(kernel, space, address) || kernel->system->map_on_demand(thread, address));
}

void on_demand_serve(struct thread *thread)
{
    memory_route_demands(thread ? map_missed : NULL, thread);
}

bool on_demand_resolves(struct thread *thread, const struct engine_stop *stop)
{
    if (stop->event == CPU_EVENT_SYSCALL)
        file_tails_unmap_all(kernel_of(thread));
    return stop->event == CPU_EVENT_DATA_FAULT && memory_demand(memory_of(thread), stop->argument);
}
