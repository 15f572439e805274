/* Writes the reports of crashes and deadlocks. */
#include "sim/os/process/postmortem.h"

#include "sim/os/process/lifetime.h"
#include "sim/platform/crash.h"
#include "support/base/alloc.h"

enum {
    MAX_CHILD_CRASH_REPORTS = 10,
};

/* Where the thread is and why it stopped, in the form that a crash report or a backtrace is written from. */
static struct crash crash_of(const struct thread *thread, int signal)
{
    const struct scheduler *scheduler = &kernel_of(thread)->scheduler;
    struct crash crash = {
        .signal = signal,
        .location = thread->call.is_under_way ? thread->call.location : thread->cpu->location,
        .cpu = thread->cpu,
        .thread = thread->code,
        .layout = &thread->process->space->layout,
    };

    if (thread == scheduler->current && scheduler->last_stop.event != CPU_EVENT_NONE)
        crash.stop = scheduler->last_stop;
    return crash;
}

static char *describe_crash(const struct thread *thread, const struct crash *crash)
{
    const struct process *process = thread->process;
    char *owner = process->id == process->kernel->first_id
                      ? alloc_string("the program")
                      : alloc_printf("process %d (%s)", process->id, process->name.text);
    char *victim = thread->id == process->id ? alloc_string(owner) : alloc_printf("thread %d of %s", thread->id, owner);
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    crash_write(crash, victim, out);
    fclose(out);
    free(victim);
    free(owner);
    return text;
}

void postmortem_kill(struct thread *thread, int signal)
{
    struct kernel *kernel = kernel_of(thread);
    const struct death_watch *watch = &kernel->options->death_watch;
    struct crash crash = crash_of(thread, signal);
    bool is_fault = crash.stop.event != CPU_EVENT_NONE && crash.stop.event != CPU_EVENT_SYSCALL;

    if (thread->process->id == kernel->first_id) {
        kernel->postmortem = describe_crash(thread, &crash);
        if (watch->notify)
            watch->notify(watch->context, thread->id, signal);
    } else if (is_fault && kernel->options->warn && kernel->child_crashes++ < MAX_CHILD_CRASH_REPORTS) {
        char *text = describe_crash(thread, &crash);
        kernel->options->warn(text);
        free(text);
    }
    process_finish(thread->process, (struct process_end){ .signal = signal });
}

static void write_waiting_thread(const struct thread *thread, FILE *out)
{
    struct crash crash = crash_of(thread, 0);

    fprintf(out, "thread %d (%s) of process %d ", thread->id, thread->name, thread->process->id);
    if (thread->is_held)
        fputs("is stopped by its tracer:\n", out);
    else if (thread_is_stopped(thread))
        fputs("is stopped by a signal:\n", out);
    else
        fprintf(out, "waits in %s:\n", kernel_of(thread)->system->call_name(thread));
    crash_write_backtrace(&crash, out);
}

char *postmortem_of_deadlock(const struct kernel *kernel)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    fputs("deadlock: every thread waits, and nothing is left that could wake one\n", out);
    ARRAY_FOR_EACH (process, &kernel->processes) {
        ARRAY_FOR_EACH (thread, &(*process)->threads)
            write_waiting_thread(*thread, out);
    }
    fclose(out);
    return text;
}
