/* Makes and breaks the ties between tracers and threads. */
#include "sim/linux/trace/attach.h"

#include <linux/ptrace.h>
#include <sched.h>

#include "sim/linux/trace/stops.h"
#include "sim/os/base/ids.h"
#include "sim/os/base/messages.h"
#include "sim/os/sched/run_queue.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/signal/send.h"
#include "support/base/alloc.h"

static void tie(struct thread *thread, struct process *tracer, pid_t tracer_id, bool seizes, uint32_t options)
{
    struct tracee *tracee = NEW(struct tracee);

    *tracee = (struct tracee){
        .tracer = tracer,
        .thread = thread,
        .id = thread->id,
        .group_id = family_of(thread->process)->group_id,
        .job_change = thread->process->is_stopped ? family_of(thread->process)->stop_signal : 0,
    };
    list_append(&family_of(tracer)->tracees, &tracee->link);
    posix_thread(thread)->tracee = tracee;
    thread->is_traced = true;

    if (!trace_of(thread))
        linux_thread(thread)->trace = NEW(struct trace_state);
    trace_of(thread)->tracer_id = tracer_id;
    trace_of(thread)->is_seized = seizes;
    trace_of(thread)->options = options;
    /* A tracer sees the condition flags wherever the thread stops. */
    engine_keep_flags(tracer->kernel->engine, EXACT_AT_FAULTS);
}

static void untie(struct tracee *tracee)
{
    struct thread *thread = tracee->thread;

    if (thread) {
        struct trace_state *trace = trace_of(thread);
        thread->is_traced = thread->is_held = false;
        trace->stops_at_calls = trace->has_interrupt = trace->is_listening = false;
        posix_thread(thread)->tracee = NULL;
    }
    list_remove(&tracee->link);
    free(tracee);
}

int trace_by_parent(struct thread *thread)
{
    struct process *parent = family_of(thread->process)->parent;

    if (tracee_of(thread))
        return -EPERM;
    /* Programs ask for this to find out whether a debugger has them, and take a refusal to mean that one has. */
    if (parent)
        tie(thread, parent, parent->id, false, 0);
    else
        kernel_warn(kernel_of(thread), "PTRACE_TRACEME has no effect, since the parent is outside the simulation; "
                                       "use --gdb to debug the program");
    return 0;
}

int trace_attach(const struct thread *tracer, struct thread *thread, bool seizes, uint32_t options)
{
    struct process *process = thread->process;

    if (process == tracer->process || tracee_of(thread) || family_of(process)->host_id)
        return -EPERM;
    if (!credentials_may_inspect(tracer, process))
        return -EPERM;

    tie(thread, tracer->process, tracer->id, seizes, options);
    if (thread->state == THREAD_SUSPENDED)
        run_queue_add(thread);
    if (!seizes)
        signal_send_to_thread(thread, &(struct signal_info){ .number = SIGSTOP, .code = SI_KERNEL });
    if (trace_wants_stop(thread))
        wait_wake(thread);
    return 0;
}

void trace_detach(struct thread *thread, int signal)
{
    if (thread->is_held || trace_of(thread)->is_listening)
        trace_resume(thread, signal);
    if (tracee_of(thread) && thread->state != THREAD_ENDED)
        untie(tracee_of(thread));
}

pid_t trace_tracer_id(const struct thread *thread)
{
    return thread->is_traced ? trace_of(thread)->tracer_id : 0;
}

int trace_set_dumpable(struct process *process, uint64_t value)
{
    if (value > 1)
        return -EINVAL;
    ARRAY_FOR_EACH (other, &process->kernel->processes)
        if ((*other)->space == process->space)
            posix_process(*other)->is_undumpable = !value;
    return 0;
}

int trace_allow_tracer(struct thread *thread, uint64_t id)
{
    const pid_t any = -1;

    return (pid_t)id == any || kernel_find_process(thread, (pid_t)id) ? 0 : -EINVAL;
}

/* ---- Events in a thread's life ---- */

static int event_of_clone(uint64_t flags, int exit_signal)
{
    if (flags & CLONE_VFORK)
        return PTRACE_EVENT_VFORK;
    return exit_signal == SIGCHLD ? PTRACE_EVENT_FORK : PTRACE_EVENT_CLONE;
}

void trace_on_clone(struct thread *parent, struct thread *child, uint64_t flags, int exit_signal)
{
    if (!parent->is_traced)
        return;

    struct trace_state *trace = trace_of(parent);
    int event = event_of_clone(flags, exit_signal);
    bool is_reported = !(flags & CLONE_UNTRACED) && trace_wants_event(parent, event);
    if (is_reported || (flags & CLONE_PTRACE)) {
        tie(child, tracee_of(parent)->tracer, trace->tracer_id, trace->is_seized, trace->options);
        if (trace->is_seized)
            trace_interrupt(child);
        else
            signal_send_to_thread(child, &(struct signal_info){ .number = SIGSTOP, .code = SI_USER });
    }
    if (flags & CLONE_VFORK)
        trace->vfork_child = child->id;
    if (is_reported)
        trace_stop_at_event(parent, event, child->id);
}

/* A thread that takes over its process's ID leaves no sign that the first thread has ended. */
static void take_over_id(struct tracee *tracee, pid_t id)
{
    for (struct list_link *link = family_of(tracee->tracer)->tracees.first; link; link = link->next) {
        struct tracee *other = CONTAINER_OF(link, struct tracee, link);
        if (other != tracee && other->id == id) {
            untie(other);
            break;
        }
    }
    tracee->id = id;
}

void trace_on_exec(struct thread *thread, pid_t former_id)
{
    if (!thread->is_traced || thread->state == THREAD_ENDED)
        return;

    take_over_id(tracee_of(thread), thread->id);
    if (family_of(thread->process)->host_id) {
        kernel_warn(kernel_of(thread), "ptrace cannot follow a process into a host program; its tracer sees only the "
                                       "end. Put the program in the sysroot to trace it");
        thread->is_traced = false;
    } else if (trace_wants_event(thread, PTRACE_EVENT_EXEC)) {
        trace_stop_at_event(thread, PTRACE_EVENT_EXEC, former_id);
    } else if (!trace_of(thread)->is_seized) {
        signal_send(thread, SIGTRAP);
    }
}

void trace_on_thread_leaving(struct thread *thread)
{
    struct tracee *tracee = tracee_of(thread);
    const struct process *process = thread->process;
    if (!tracee || thread->state != THREAD_ENDED)
        return;

    /* A parent learns of its child's end from the zombie. */
    if (thread->id == process->id && tracee->tracer == family_of(process)->parent) {
        untie(tracee);
        return;
    }
    tracee->thread = NULL;
    thread->is_traced = thread->is_held = false;
    if (process->end.signal)
        trace_report(thread, CLD_KILLED, process->end.signal);
    else
        trace_report(thread, CLD_EXITED, process->has_ended ? process->end.status : tracee->exit_status);
    posix_thread(thread)->tracee = NULL;
}

/* PTRACE_O_EXITKILL acts once all ties are broken, so that no death is reported to the tracer as it ends. */
void trace_on_process_ending(struct process *process, bool is_run_over)
{
    ARRAY(struct thread *) doomed = { 0 };

    for (struct list_link *link; (link = list_take_first(&family_of(process)->tracees));) {
        struct tracee *tracee = CONTAINER_OF(link, struct tracee, link);
        struct thread *thread = tracee->thread;
        if (!thread || is_run_over) {
            untie(tracee);
            continue;
        }

        /* A signal is delivered after all if the tracer never learnt of it. */
        const struct trace_state *trace = trace_of(thread);
        bool is_unseen = trace->stop == STOP_AT_SIGNAL && tracee->change.code;
        trace_detach(thread, is_unseen ? trace->info.number : 0);
        if (trace->options & PTRACE_O_EXITKILL)
            *ARRAY_PUSH(&doomed) = thread;
    }
    ARRAY_FOR_EACH (thread, &doomed)
        signal_send(*thread, SIGKILL);
    ARRAY_FREE(&doomed);
}

void trace_free_thread(struct thread *thread)
{
    if (tracee_of(thread))
        untie(tracee_of(thread));
    free(trace_of(thread));
}
