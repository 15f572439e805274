#include "sim/linux/sched/census.h"

#include <string.h>

#include "sim/linux/kernel.h"

void census_add(struct thread *thread)
{
    struct census *census = &kernel_of(thread)->census;
    struct process *process = thread->process;

    if (thread->id == process->id) {
        process->number = census->processes.count;
        *ARRAY_PUSH(&census->processes) =
            (struct profile_process){ .id = process->id, .parent_id = process->parent_id };
    }
    thread->number = census->threads.count;
    *ARRAY_PUSH(&census->threads) = (struct profile_thread){ .id = thread->id, .process = process->number };
}

static void set_name(const char **name, const char *text)
{
    free((char *)*name);
    *name = alloc_string(text);
}

void census_update(const struct thread *thread)
{
    struct census *census = &kernel_of(thread)->census;

    set_name(&census->threads.items[thread->number].name, thread->name);
    set_name(&census->processes.items[thread->process->number].program, basename(thread->process->executable));
}

void census_report(const struct kernel *kernel, struct profile *profile)
{
    ARRAY_FOR_EACH (process, &kernel->processes)
        ARRAY_FOR_EACH (thread, &(*process)->threads)
            census_update(*thread);

    ARRAY_FOR_EACH (process, &kernel->census.processes)
        *ARRAY_PUSH(&profile->processes) =
            (struct profile_process){ process->id, process->parent_id, profile_keep_string(profile, process->program) };
    ARRAY_FOR_EACH (thread, &kernel->census.threads)
        *ARRAY_PUSH(&profile->threads) =
            (struct profile_thread){ thread->id, thread->process, profile_keep_string(profile, thread->name) };

    if (!kernel->repeatable)
        *ARRAY_PUSH(&profile->outside_inputs) = "the host's time, randomness and environment";
    ARRAY_FOR_EACH (input, &kernel->outside_inputs)
        *ARRAY_PUSH(&profile->outside_inputs) = profile_keep_string(profile, *input);
}

void census_free(struct census *census)
{
    ARRAY_FOR_EACH (process, &census->processes)
        free((char *)process->program);
    ARRAY_FOR_EACH (thread, &census->threads)
        free((char *)thread->name);
    ARRAY_FREE(&census->processes);
    ARRAY_FREE(&census->threads);
}
