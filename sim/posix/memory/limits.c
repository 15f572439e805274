/* Measures an address space, and compares it with the process's limits. */
#include "sim/posix/memory/limits.h"

#include <sys/sysinfo.h>

#include "sim/os/memory/space.h"
#include "sim/posix/base/state.h"

/*
 * The memory that a 32-bit and a 64-bit guest are told of. Many 32-bit programs multiply the count of pages by the page
 * size in a 32-bit word, which a larger size would overflow.
 */
#define NARROW_MACHINE_SIZE (2ULL << 30)
#define WIDE_MACHINE_SIZE (16ULL << 30)

/* What RLIMIT_DATA counts, which leaves out the stack. */
static uint64_t data_size(const struct address_space *space)
{
    const struct memory_region *stack = memory_region_at(space->memory, space->stack_bottom);
    return space->memory->data_size - (stack && memory_region_is_data(stack) ? stack->end - stack->start : 0);
}

struct memory_use memory_use_of(const struct address_space *space)
{
    struct memory_use use = { .total = space->memory->mapped_size, .data = data_size(space) };

    MEMORY_FOR_EACH_REGION (region, space->memory) {
        uint64_t size = region->end - region->start;
        use.resident += region->access ? size : 0;
        if (region->start <= space->stack_bottom && space->stack_bottom < region->end)
            use.stack += size;
        else if ((region->access & MEMORY_EXECUTE) && !(region->access & MEMORY_WRITE))
            use.code += size;
    }
    return use;
}

uint64_t memory_installed(const struct process *process)
{
    return process->guest->arch->word_size == 4 ? NARROW_MACHINE_SIZE : WIDE_MACHINE_SIZE;
}

bool memory_may_add_mapping(const struct process *process)
{
    return process->space->memory->regions.count < SPACE_MAX_MAPPINGS;
}

bool memory_may_grow(const struct process *process, uint64_t size, bool is_data)
{
    rlim_t total = limits_of(process)[RLIMIT_AS].rlim_cur;
    rlim_t data = is_data ? limits_of(process)[RLIMIT_DATA].rlim_cur : RLIM_INFINITY;

    return memory_may_add_mapping(process) && process->space->memory->mapped_size + size <= total &&
           data_size(process->space) + size <= data;
}

bool memory_may_commit(const struct process *process, uint64_t size)
{
    struct sysinfo host;

    /* Any guest may have the larger virtual machine's size. Under `sim exec` it may have the host's memory and swap. */
    if (size <= WIDE_MACHINE_SIZE)
        return true;
    return !process->kernel->repeatable && sysinfo(&host) == 0 &&
           size / host.mem_unit <= host.totalram + host.totalswap;
}
