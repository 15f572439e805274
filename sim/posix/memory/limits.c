/* Measures an address space, and compares it with the process's limits. */
#include "sim/posix/memory/limits.h"

#include <sys/sysinfo.h>

#include "sim/os/memory/space.h"
#include "sim/os/pages/host_mappings.h"
#include "sim/os/pages/residency.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/base/state.h"

/*
 * The memory that a 32-bit and a 64-bit guest are told of. Many 32-bit programs multiply the count of pages by the page
 * size in a 32-bit word, which a larger size would overflow.
 */
#define NARROW_MACHINE_SIZE (2ULL << 30)
#define WIDE_MACHINE_SIZE (16ULL << 30)

enum {
    HOST_MAPPINGS_PER_CHANGE = 2,
    FIRST_STACK_SIZE = 128 << 10, /* What Linux maps below a new program's arguments. */
};

/* What RLIMIT_DATA counts, which leaves out the stack. */
static uint64_t data_size(const struct address_space *space)
{
    const struct memory_region *stack = memory_region_at(space->memory, space->stack_bottom);
    return space->memory->data_size - (stack && memory_region_is_data(stack) ? stack->end - stack->start : 0);
}

uint64_t memory_end_of_spare_stack(const struct address_space *space)
{
    return MAX(start_of_page(space, space->first_stack_pointer - FIRST_STACK_SIZE), space->stack_bottom);
}

static uint64_t locked_size(const struct address_space *space)
{
    uint64_t size = vm_flags_size(space, 0, space->user_top, VM_LOCKED);

    /* Only mlockall reaches the stack's very bottom. */
    if (vm_flags_at(space, space->stack_bottom) & VM_LOCKED)
        size -= vm_flags_size(space, space->stack_bottom, memory_end_of_spare_stack(space), VM_LOCKED);
    return size;
}

struct memory_use memory_use_of(const struct process *process)
{
    struct address_space *space = process->space;
    struct memory_use use = { .total = whole_pages(space, space->memory->mapped_size),
                              .locked = locked_size(space),
                              .data = data_size(space) };

    MEMORY_FOR_EACH_REGION (region, space->memory) {
        uint64_t size = region->end - region->start;
        if (region->start <= space->stack_bottom && space->stack_bottom < region->end)
            use.stack += size;
        else if ((region->access & MEMORY_EXECUTE) && !(region->access & MEMORY_WRITE))
            use.code += size;
    }

    residency_update(process->kernel, space, 0, space->user_top);
    VMA_FOR_EACH (vma, space) {
        uint64_t size = residency_size(space, vma.start, vma.end);
        use.resident += size;
        use.resident_as[page_kind_of(&vma)] += size;
    }
    use.peak_resident = space->residency.peak = MAX(space->residency.peak, use.resident);
    return use;
}

uint64_t memory_installed(const struct process *process)
{
    return process->guest->arch->word_size == 4 ? NARROW_MACHINE_SIZE : WIDE_MACHINE_SIZE;
}

bool memory_may_add_mappings(const struct process *process, unsigned count)
{
    return vma_has_room_for(process->space, count) && host_mappings_take(process->kernel, HOST_MAPPINGS_PER_CHANGE);
}

bool memory_may_grow(const struct process *process, uint64_t size, bool is_data)
{
    rlim_t total = limits_of(process)[RLIMIT_AS].rlim_cur;
    rlim_t data = is_data ? limits_of(process)[RLIMIT_DATA].rlim_cur : RLIM_INFINITY;

    return process->space->memory->mapped_size + size <= total && data_size(process->space) + size <= data;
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

uint64_t memory_lock_limit(const struct process *process)
{
    bool is_privileged = bit(credentials_of_process(process)->capabilities.effective, CAP_IPC_LOCK);
    return is_privileged ? RLIM_INFINITY : limits_of(process)[RLIMIT_MEMLOCK].rlim_cur;
}

bool memory_may_lock(const struct process *process, uint64_t size)
{
    return locked_size(process->space) + size <= memory_lock_limit(process);
}
