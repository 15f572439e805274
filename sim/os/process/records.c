/* Keeps the kernel's records of threads and processes, and copies them into the profile. */
#include "sim/os/process/records.h"

#include "profile/model/runs.h"
#include "sim/os/process/names.h"
#include "support/base/alloc.h"

void records_add_thread(struct thread *thread)
{
    struct records *records = &kernel_of(thread)->records;
    struct process *process = thread->process;

    if (thread->id == process->id) {
        process->number = records->processes.count;
        *ARRAY_PUSH(&records->processes) =
            (struct profile_process){ .id = process->id, .parent_id = process->parent_id };
    }
    thread->number = records->threads.count;
    *ARRAY_PUSH(&records->threads) = (struct profile_thread){ .id = thread->id, .process = process->number };
}

static void set_name(const char **name, const char *text)
{
    free((char *)*name);
    *name = text ? alloc_string(text) : NULL;
}

static void name_process(struct profile_process *record, const struct thread *thread)
{
    const struct process *process = thread->process;
    const char *program = basename(process->executable);

    set_name(&record->program, program);
    set_name(&record->name, strcmp(process->name.text, program) != 0 ? process->name.text : NULL);
    if (thread->id == process->id) {
        free((char *)record->title);
        record->title = process_title(thread);
    }
}

static const char *keep_optional(struct profile *profile, const char *text)
{
    return text ? profile_keep_string(profile, text) : NULL;
}

/* A child that was killed by a broken pipe has not failed: that is how a pipeline's writer usually ends. */
static void record_failure(struct records *records, const struct process *process)
{
    const struct process_end *end = &process->end;

    if (process->id != process->kernel->first_id && (end->signal ? end->signal != SIGPIPE : end->status != 0))
        *ARRAY_PUSH(&records->failed_children) = (struct added_run){
            .program = alloc_string(basename(process->executable)),
            .ending = end->signal ? ENDING_SIGNAL : ENDING_EXIT,
            .ending_code = end->signal ? end->signal : end->status,
        };
}

void records_update(const struct thread *thread)
{
    struct records *records = &kernel_of(thread)->records;

    set_name(&records->threads.items[thread->number].name, thread->name);
    name_process(&records->processes.items[thread->process->number], thread);
    /* process_finish ends the threads one by one. The process's failure is recorded once, with the last. */
    if (thread->process->has_ended && thread->process->threads.count == 1)
        record_failure(records, thread->process);
}

void records_report(const struct kernel *kernel, struct profile *profile)
{
    ARRAY_FOR_EACH (process, &kernel->processes)
        ARRAY_FOR_EACH (thread, &(*process)->threads)
            records_update(*thread);

    ARRAY_FOR_EACH (process, &kernel->records.processes)
        *ARRAY_PUSH(&profile->processes) =
            (struct profile_process){ .id = process->id,
                                      .parent_id = process->parent_id,
                                      .program = profile_keep_string(profile, process->program),
                                      .name = keep_optional(profile, process->name),
                                      .title = keep_optional(profile, process->title) };
    ARRAY_FOR_EACH (thread, &kernel->records.threads)
        *ARRAY_PUSH(&profile->threads) = (struct profile_thread){ .id = thread->id,
                                                                  .process = thread->process,
                                                                  .name = profile_keep_string(profile, thread->name) };
    profile_add_failed_children(profile, &kernel->records.failed_children);

    if (!kernel->repeatable)
        *ARRAY_PUSH(&profile->outside_inputs) = "the host's time, randomness and environment";
    ARRAY_FOR_EACH (input, &kernel->outside_inputs)
        *ARRAY_PUSH(&profile->outside_inputs) = profile_keep_string(profile, *input);
}

void records_free(struct records *records)
{
    ARRAY_FOR_EACH (process, &records->processes) {
        free((char *)process->program);
        free((char *)process->name);
        free((char *)process->title);
    }
    ARRAY_FOR_EACH (thread, &records->threads)
        free((char *)thread->name);
    ARRAY_FOR_EACH (child, &records->failed_children)
        free((char *)child->program);
    ARRAY_FREE(&records->failed_children);
    ARRAY_FREE(&records->processes);
    ARRAY_FREE(&records->threads);
}
