/* Keeps locks in the flags of pages. */
#include "sim/posix/memory/locking.h"

#include "sim/os/memory/space.h"
#include "sim/os/pages/residency.h"
#include "sim/os/pages/vma.h"
#include "sim/posix/memory/limits.h"
#include "sim/posix/memory/mapping.h"

int locking_set(struct thread *thread, uint64_t address, uint64_t length, unsigned lock)
{
    struct process *process = thread->process;
    struct address_space *space = process->space;
    uint64_t start = start_of_page(space, address), end = whole_pages(space, address + length);

    if (lock && memory_lock_limit(process) == 0)
        return -EPERM;
    if (end < start)
        return -EINVAL;
    if (start == end)
        return 0;
    if (lock && !memory_may_lock(process, end - start - vm_flags_size(space, start, end, VM_LOCKED)))
        return -ENOMEM;

    int error = mapping_check_range(thread, start, end - start);
    if (error == 0)
        error = mapping_change_flags(process, start, end, VM_ANY_LOCK, lock);
    if (error == 0 && lock == VM_LOCKED && !residency_populate(space, start, end))
        return -ENOMEM;
    return error;
}

int locking_set_all(struct process *process, unsigned lock)
{
    struct address_space *space = process->space;
    uint64_t spare_end = memory_end_of_spare_stack(space);

    if (lock && space->memory->mapped_size - (spare_end - space->stack_bottom) > memory_lock_limit(process))
        return -ENOMEM;
    VMA_FOR_EACH_IN (vma, space, 0, space->user_top) {
        vm_flags_change(space, vma.start, vma.end, VM_ANY_LOCK, lock);
        if (lock == VM_LOCKED)
            residency_populate(space, vma.start == space->stack_bottom ? MIN(spare_end, vma.end) : vma.start, vma.end);
    }
    return 0;
}
