/* Keeps each thread's affinity as the processors that it excludes, so that zeros allow all. */
#include "sim/linux/abi/affinity.h"

_Static_assert(MAX_CPUS <= CPU_SETSIZE, "a cpu_set_t holds all of a guest's processors");

cpu_set_t processors_all(const struct kernel *kernel)
{
    cpu_set_t all;

    CPU_ZERO(&all);
    for (unsigned processor = 0; processor < processor_count(kernel); processor++)
        CPU_SET(processor, &all);
    return all;
}

cpu_set_t affinity_of(const struct thread *thread)
{
    cpu_set_t all = processors_all(kernel_of(thread)), allowed;

    CPU_XOR(&allowed, &all, &linux_thread(thread)->policy.excluded_processors);
    return allowed;
}

int affinity_set(struct thread *thread, const cpu_set_t *wanted)
{
    cpu_set_t all = processors_all(kernel_of(thread)), allowed;

    CPU_AND(&allowed, &all, wanted);
    if (CPU_COUNT(&allowed) == 0)
        return -EINVAL;
    CPU_XOR(&linux_thread(thread)->policy.excluded_processors, &all, &allowed);
    return 0;
}

unsigned affinity_processor_of(const struct thread *thread)
{
    cpu_set_t allowed = affinity_of(thread);
    int to_pass = (thread->id - kernel_of(thread)->first_id) % CPU_COUNT(&allowed);

    for (unsigned processor = 0;; processor++)
        if (CPU_ISSET(processor, &allowed) && to_pass-- == 0)
            return processor;
}
