#include "sim/os/run/platform.h"

#include "cpu/timing/core/core.h"
#include "sim/os/process/postmortem.h"
#include "sim/os/time/clock.h"
#include "sim/posix/signal/from_host.h"
#include "support/base/alloc.h"

struct linux_platform {
    struct platform platform;
    struct kernel *kernel;
    bool has_started;
    char *deadlock_report;
};

static struct kernel *kernel_in(const struct platform *platform)
{
    return ((const struct linux_platform *)platform)->kernel;
}

static struct run_ending ending_of_first_process(const struct kernel *kernel)
{
    const struct process_end *end = &kernel->first_end;
    return end->signal ? (struct run_ending){ ENDING_SIGNAL, end->signal }
                       : (struct run_ending){ ENDING_EXIT, end->status };
}

static struct run_ending end_in_deadlock(struct linux_platform *system)
{
    if (system->kernel->first_end_time != TIME_NEVER) {
        kernel_warn(system->kernel, "the program left child processes that would wait for ever; they are ended");
        return ending_of_first_process(system->kernel);
    }
    system->deadlock_report = postmortem_of_deadlock(system->kernel);
    return (struct run_ending){ ENDING_DEADLOCK, 0 };
}

static void remark_on_orphans(struct kernel *kernel)
{
    const uint64_t patience = 5ULL * NANOSECONDS_PER_SECOND;

    if (kernel->first_end_time != TIME_NEVER && clock_uptime(kernel) > time_add(kernel->first_end_time, patience))
        kernel_warn(kernel, "the program has ended, but its child processes run on; Ctrl-C or --timeout ends them");
}

static bool step(struct platform *platform, struct run_ending *ending)
{
    struct linux_platform *system = (struct linux_platform *)platform;

    if (!system->has_started)
        from_host_listen(system->kernel);
    system->has_started = true;

    enum scheduler_news news = scheduler_step(system->kernel);
    if (system->kernel->has_failed) {
        *ending = (struct run_ending){ ENDING_OTHER, 0 };
        return false;
    }
    switch (news) {
    case SCHEDULER_GOES_ON:
        remark_on_orphans(system->kernel);
        return true;
    case SCHEDULER_STOP_ADDRESS:
        *ending = (struct run_ending){ ENDING_STOP_SYMBOL, 0 };
        return false;
    case SCHEDULER_DEADLOCK:
        *ending = end_in_deadlock(system);
        return false;
    default:
        *ending = ending_of_first_process(system->kernel);
        return false;
    }
}

static const char *postmortem(const struct platform *platform)
{
    const struct linux_platform *system = (const struct linux_platform *)platform;
    return system->deadlock_report ? system->deadlock_report : system->kernel->crash_report;
}

static void describe(struct platform *platform, struct profile *profile)
{
    census_report(kernel_in(platform), profile);
}

static void destroy(struct platform *platform)
{
    struct linux_platform *system = (struct linux_platform *)platform;

    kernel_destroy(system->kernel);
    free(system->deadlock_report);
    free(system);
}

static struct platform_thread describe_thread(const struct thread *thread)
{
    const struct address_space *space = thread->process->space;

    return (struct platform_thread){
        .id = thread->id,
        .name = thread->name,
        .code = thread->code,
        .layout = &space->layout,
        .auxiliary_vector = space->start.auxiliary,
        .auxiliary_vector_size = space->start.auxiliary_size,
    };
}

static struct platform_thread running_thread(const struct platform *platform)
{
    return describe_thread(kernel_in(platform)->scheduler.current);
}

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
            signal_send(*thread, signal);
            return;
        }
    }
}

static const struct platform_operations operations = {
    .step = step,
    .postmortem = postmortem,
    .describe = describe,
    .destroy = destroy,
    .running_thread = running_thread,
    .thread_at = thread_at,
    .send_signal = send_signal,
};

struct platform *linux_create(const struct program_options *options, const struct guest *guest, struct engine *engine,
                              struct catalog *catalog, struct image *program, struct error *err)
{
    struct kernel *kernel = kernel_create(options, engine, guest->core->mhz, err);
    if (!kernel) {
        image_close(program);
        return NULL;
    }

    struct linux_platform *system = NEW(struct linux_platform);
    *system = (struct linux_platform){ { &operations }, .kernel = kernel };
    kernel->catalog = catalog;
    if (!options->repeatable)
        engine_set_counter_clock(engine, clock_host_uptime);
    kernel->death_watch = options->death_watch;
    if (process_launch(kernel, guest, program, options, err))
        return &system->platform;
    destroy(&system->platform);
    return NULL;
}
