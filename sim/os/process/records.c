#include "sim/os/process/records.h"

#include <signal.h>
#include <string.h>

#include "profile/model/runs.h"
#include "sim/os/base/kernel.h"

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

/* SIGPIPE is how a pipeline's writer usually ends. */
static void note_ending(struct census *census, const struct process *process)
{
    const struct process_end *end = &process->end;

    if (process->id != process->kernel->first_id && (end->signal ? end->signal != SIGPIPE : end->status != 0))
        *ARRAY_PUSH(&census->failed_children) = (struct added_run){
            .program = alloc_string(basename(process->executable)),
            .ending = end->signal ? ENDING_SIGNAL : ENDING_EXIT,
            .ending_code = end->signal ? end->signal : end->status,
        };
}

void census_update(const struct thread *thread)
{
    struct census *census = &kernel_of(thread)->census;

    set_name(&census->threads.items[thread->number].name, thread->name);
    set_name(&census->processes.items[thread->process->number].program, basename(thread->process->executable));
    if (thread->process->has_ended && thread->process->threads.count == 1)
        note_ending(census, thread->process);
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
    profile_add_failed_children(profile, &kernel->census.failed_children);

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
    ARRAY_FOR_EACH (child, &census->failed_children)
        free((char *)child->program);
    ARRAY_FREE(&census->failed_children);
    ARRAY_FREE(&census->processes);
    ARRAY_FREE(&census->threads);
}
