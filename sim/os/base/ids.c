/* The table of IDs: an array whose element 0 is for the first process's ID. */
#include "sim/os/base/ids.h"

pid_t kernel_new_id(struct kernel *kernel)
{
    (void)ARRAY_PUSH(&kernel->ids);
    return kernel->first_id + (pid_t)kernel->ids.count - 1;
}

struct id_entry *kernel_id_entry(const struct kernel *kernel, pid_t id)
{
    /* An ID below first_id wraps round to a huge index, and so fails the test too. */
    size_t index = (size_t)id - kernel->first_id;
    return index < kernel->ids.count ? &kernel->ids.items[index] : NULL;
}

struct process *kernel_find_process(struct thread *thread, pid_t id)
{
    const struct id_entry *entry = kernel_id_entry(kernel_of(thread), id == 0 ? thread->process->id : id);
    if (!entry)
        return NULL;
    return entry->thread ? entry->thread->process : entry->process;
}

struct thread *kernel_find_thread(struct thread *thread, pid_t id)
{
    const struct id_entry *entry = kernel_id_entry(kernel_of(thread), id == 0 ? thread->id : id);
    return entry ? entry->thread : NULL;
}
