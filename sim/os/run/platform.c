/* The kernel's life, and the operations of struct platform on it. */
#include "sim/os/run/platform.h"

#include <unistd.h>

#include "cpu/timing/core/core.h"
#include "sim/os/base/ids.h"
#include "sim/os/base/messages.h"
#include "sim/os/process/lifetime.h"
#include "sim/os/process/postmortem.h"
#include "sim/os/process/records.h"
#include "sim/os/run/scheduler.h"
#include "sim/os/time/clock.h"
#include "sim/platform/semihosting.h"
#include "support/base/alloc.h"

static struct kernel *kernel_in(const struct platform *platform)
{
    return CONTAINER_OF(platform, struct kernel, platform);
}

static struct run_ending ending_of_first_process(const struct kernel *kernel)
{
    const struct process_end *end = &kernel->first_end;
    return end->signal ? (struct run_ending){ ENDING_SIGNAL, end->signal }
                       : (struct run_ending){ ENDING_EXIT, end->status };
}

/*
 * A deadlock that comes after the first process has ended is only its children's, so the run ends as that process did.
 */
static struct run_ending end_in_deadlock(struct kernel *kernel)
{
    if (kernel->first_end_time != TIME_NEVER) {
        kernel_warn(kernel, "the program left child processes that would wait for ever; they are ended");
        return ending_of_first_process(kernel);
    }
    kernel->postmortem = postmortem_of_deadlock(kernel);
    return (struct run_ending){ ENDING_DEADLOCK, 0 };
}

static void warn_of_orphans(struct kernel *kernel)
{
    const uint64_t grace = 5ULL * NANOSECONDS_PER_SECOND;

    if (kernel->first_end_time != TIME_NEVER && clock_uptime(kernel) > time_add(kernel->first_end_time, grace) &&
        clock_time_to_window_edge(kernel) == TIME_NEVER)
        kernel_warn(kernel, "the program has ended, but its child processes run on; Ctrl-C or --timeout ends them");
}

static bool step(struct platform *platform, uint64_t deadline, struct run_ending *ending)
{
    struct kernel *kernel = kernel_in(platform);

    if (!kernel->has_started && kernel->options->owns_process)
        kernel->system->listen_to_host(kernel);
    kernel->has_started = true;

    enum step_outcome outcome = scheduler_step(kernel, deadline);
    if (kernel->has_failed) {
        *ending = (struct run_ending){ ENDING_OTHER, 0 };
        return false;
    }
    switch (outcome) {
    case SCHEDULER_GOES_ON:
        warn_of_orphans(kernel);
        return true;
    case SCHEDULER_STOP_ADDRESS:
        *ending = (struct run_ending){ ENDING_STOP_SYMBOL, 0 };
        return false;
    case SCHEDULER_DEADLOCK:
        *ending = end_in_deadlock(kernel);
        return false;
    default:
        *ending = ending_of_first_process(kernel);
        return false;
    }
}

static uint64_t cycles(const struct platform *platform)
{
    return engine_clock(kernel_in(platform)->engine).cycles;
}

static const char *postmortem(const struct platform *platform)
{
    return kernel_in(platform)->postmortem;
}

static void describe(struct platform *platform, struct profile *profile)
{
    records_report(kernel_in(platform), profile);
}

static void destroy(struct platform *platform)
{
    struct kernel *kernel = kernel_in(platform);

    semihosting_destroy(kernel->semihosting);
    /* All threads are freed first, so that none is woken when a process closes its files or drops its locks. */
    ARRAY_FOR_EACH (process, &kernel->processes) {
        if (!(*process)->has_ended)
            kernel->system->process_ending(*process, NULL);
        while ((*process)->threads.count > 0)
            thread_free((*process)->threads.items[(*process)->threads.count - 1]);
    }
    while (kernel->processes.count > 0)
        process_free(kernel->processes.items[kernel->processes.count - 1]);
    kernel->system->free_kernel(kernel);

    ARRAY_FREE(&kernel->processes);
    ARRAY_FREE(&kernel->ids);
    ARRAY_FREE(&kernel->scheduler.timers.timers);
    records_free(&kernel->records);
    kernel_free_messages(kernel);
    free(kernel->postmortem);
    free(kernel);
}

static struct platform_thread describe_thread(const struct thread *thread)
{
    struct platform_thread description = {
        .id = thread->id,
        .name = thread->name,
        .is_waiting = thread->state != THREAD_READY || thread->call.is_under_way,
        .code = thread->code,
        .layout = &thread->process->space->layout,
    };

    kernel_of(thread)->system->describe_thread(thread, &description);
    return description;
}

static struct platform_thread running_thread(const struct platform *platform)
{
    const struct thread *thread = kernel_in(platform)->scheduler.current;

    return thread && thread->code ? describe_thread(thread) : (struct platform_thread){ 0 };
}

/* A debugger sees only the threads of the first process. */
static bool thread_at(const struct platform *platform, size_t index, struct platform_thread *thread)
{
    struct kernel *kernel = kernel_in(platform);
    const struct process *process = kernel_id_entry(kernel, kernel->first_id)->process;

    if (!process || index >= process->threads.count || !process->threads.items[index]->code)
        return false;
    *thread = describe_thread(process->threads.items[index]);
    return true;
}

static void send_signal(struct platform *platform, uint32_t thread_id, int signal)
{
    struct kernel *kernel = kernel_in(platform);

    ARRAY_FOR_EACH (thread, &kernel_id_entry(kernel, kernel->first_id)->process->threads) {
        if ((uint32_t)(*thread)->id == thread_id) {
            kernel->system->send_signal(*thread, signal);
            return;
        }
    }
}

static bool has_failed(const struct platform *platform, struct run_ending *ending)
{
    const struct kernel *kernel = kernel_in(platform);

    *ending = ending_of_first_process(kernel);
    return kernel->first_end_time != TIME_NEVER && ending->code != 0;
}

static const struct platform_operations operations = {
    .step = step,
    .cycles = cycles,
    .postmortem = postmortem,
    .describe = describe,
    .destroy = destroy,
    .running_thread = running_thread,
    .thread_at = thread_at,
    .send_signal = send_signal,
    .has_failed = has_failed,
};

struct kernel *kernel_create(const struct system_operations *system, const struct program_options *options,
                             const struct guest *guest, struct engine *engine, struct catalog *catalog)
{
    struct kernel *kernel = alloc_zeroed(1, system->kernel_size);

    kernel->platform.operations = &operations;
    kernel->system = system;
    kernel->options = options;
    kernel->repeatable = options->repeatable;
    kernel->layer = options->layer;
    kernel->catalog = catalog;
    kernel->engine = engine;
    kernel->first_id = options->repeatable ? VIRTUAL_PARENT_ID + 1 : getpid();
    kernel->first_end_time = TIME_NEVER;
    kernel->mhz = guest->core->mhz;
    kernel->random_state = options->seed;
    kernel->scheduler.random_state = ~options->seed; /* Inverted, so that slices get other numbers than the guest. */
    if (!options->repeatable)
        engine_set_counter_clock(engine, clock_host_uptime);
    return kernel;
}
