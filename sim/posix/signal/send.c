/* Generates signals, and carries out their default actions. */
#include "sim/posix/signal/send.h"

#include "sim/os/process/postmortem.h"
#include "sim/os/sched/run_queue.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/base/groups.h"
#include "sim/posix/signal/actions.h"
#include "sim/posix/signal/info.h"
#include "sim/posix/signal/queue.h"

/* ---- Stopping a process, and telling its parent ---- */

void signal_tell_parent(const struct process *child, int signal)
{
    struct process *parent = family_of(child)->parent;
    struct signal_info info = signal_info_of_child(child);
    info.number = signal;
    wait_queue_wake(&family_of(parent)->child_changes);
    if (signal && !(signal == SIGCHLD && signal_action_of(parent, SIGCHLD)->handler == SIGNAL_IGNORE))
        signal_send_to_process(parent, &info);
}

/* The process has been stopped by the signal, or continued if that is SIGCONT. */
static void report_job_change(struct process *process, int signal)
{
    const struct process *parent = family_of(process)->parent;
    family_of(process)->job_change = signal;
    family_signal_host_program(family_of(process), signal);
    ARRAY_FOR_EACH (thread, &process->threads) {
        if ((*thread)->is_traced) {
            posix_thread(*thread)->tracee->job_change = signal;
            wait_wake(*thread);
        }
    }
    if (parent)
        signal_tell_parent(process, signal_action_of(parent, SIGCHLD)->flags & SA_NOCLDSTOP ? 0 : SIGCHLD);
}

/* Only SIGSTOP stops a process whose group has no shell that could continue it. */
static void stop(struct process *process, int signal)
{
    if (signal != SIGSTOP && groups_is_orphaned(process->kernel, family_of(process)->group_id))
        return;
    process->is_stopped = true;
    family_of(process)->stop_signal = signal;
    report_job_change(process, signal);
}

/* ---- Acting on a signal that needs no handler ---- */

void signal_take_default_action(struct thread *thread, int signal)
{
    enum signal_effect effect = signal_effect(thread->process, signal);

    if (effect == SIGNAL_KILLS)
        postmortem_kill(thread, signal);
    else if (effect == SIGNAL_STOPS)
        stop(thread->process, signal);
}

const struct signal_action *signal_awaits_handler(struct thread *thread)
{
    struct process *process = thread->process;
    uint64_t handled = 0;
    const struct signal_action *first = NULL;

    while (thread->state != THREAD_ENDED && !thread_is_stopped(thread)) {
        uint64_t set = signal_pending(thread) & ~thread_signals(thread)->blocked & ~handled;
        if (!set)
            return first;

        const struct queued_signal *own = signal_queue_first(&thread_signals(thread)->pending, set);
        struct signal_info info = (own ? own : signal_queue_first(&process_signals(process)->pending, set))->info;
        if (thread->is_traced || signal_effect(process, info.number) == SIGNAL_RUNS_HANDLER) {
            handled |= signal_bit(info.number);
            first = first ? first : signal_action_of(process, info.number);
            continue;
        }

        signal_take(thread, signal_bit(info.number), &info);
        signal_take_default_action(thread, info.number);
    }
    return NULL;
}

/* ---- Making a signal pending, and finding a thread to take it ---- */

static bool accepts(const struct thread *thread, uint64_t set)
{
    return set & (~thread_signals(thread)->blocked | thread_signals(thread)->awaited);
}

/*
 * The first thread that does not block a signal of the set, or that waits for one, or else null. Programs have come to
 * expect that the main thread is preferred.
 */
static struct thread *choose_receiver(const struct process *process, uint64_t set)
{
    ARRAY_FOR_EACH (thread, &process->threads)
        if (accepts(*thread, set) && !(*thread)->is_held)
            return *thread;
    return NULL;
}

/* Wakes the thread if it has a handler to enter, or a signal that it awaits. Signals with no handler act at once. */
static void alert(struct thread *thread)
{
    if (signal_awaits_handler(thread) || (signal_pending(thread) & thread_signals(thread)->awaited))
        wait_wake(thread);
}

void signal_offer_again(struct process *process)
{
    for (uint64_t left = process_signals(process)->pending.set; left; left &= left - 1) {
        struct thread *receiver = choose_receiver(process, signal_bit(signal_lowest(left)));
        if (receiver)
            alert(receiver);
    }
}

/* What SIGCONT does as it is sent, whatever its action: drops pending stops, and lets a stopped process run. */
static void resume(struct process *process)
{
    signal_discard(process, SIGNALS_THAT_STOP);
    if (!process->is_stopped)
        return;

    process->is_stopped = false;
    report_job_change(process, SIGCONT);
    ARRAY_FOR_EACH (thread, &process->threads) {
        if ((*thread)->state == THREAD_SUSPENDED)
            run_queue_add(*thread);
        else if ((*thread)->state == THREAD_PARKED && (signal_pending(*thread) & ~thread_signals(*thread)->blocked))
            wait_wake(*thread);
    }
}

static bool is_queue_full(const struct process *process)
{
    return posix_kernel(process->kernel)->queued_signal_count >=
           MIN(limits_of(process)[RLIMIT_SIGPENDING].rlim_cur, MAX_QUEUED_SIGNALS);
}

/* `target` is null for a signal to the whole process, and `source` for one that has none. */
static int send(struct process *process, struct thread *target, const struct signal_info *info,
                struct signal_source *source)
{
    int number = info->number;
    if (process->threads.count == 0)
        return 0;

    struct thread *first = target ? target : process->threads.items[0];
    struct signal_queue *queue = target ? &thread_signals(target)->pending : &process_signals(process)->pending;
    if (number == SIGKILL) {
        postmortem_kill(first, SIGKILL);
        return 0;
    }
    if (number == SIGCONT)
        resume(process);
    else if (signal_bit(number) & SIGNALS_THAT_STOP)
        signal_discard(process, signal_bit(SIGCONT));

    /* A blocked signal is kept, since its action may change before it is unblocked. A tracer sees every one. */
    bool is_kept = first->is_traced || (thread_signals(first)->blocked & signal_bit(number));
    if (signal_effect(process, number) == SIGNAL_DOES_NOTHING && !is_kept)
        return 0;
    /* A signal from a timer of timer_create is always queued: it is neither merged nor held to the limit. */
    bool is_always_queued = source && info->code == SI_TIMER;
    bool is_pending = queue->set & signal_bit(number);
    if (!is_always_queued && number < SIGNAL_FIRST_REAL_TIME && is_pending)
        return 0;
    /* On a full queue sigqueue fails. kill may not, so its signal is queued once, and merged after that. */
    if (!is_always_queued && number >= SIGNAL_FIRST_REAL_TIME && is_queue_full(process) &&
        (info->code != SI_USER || is_pending))
        return info->code == SI_USER ? 0 : -EAGAIN;

    struct queued_signal *queued = signal_queue_add(process->kernel, queue, info);
    queued->source = source;
    if (source)
        source->queued = queued;
    wait_queue_wake(&process_signals(process)->arrivals);
    struct thread *receiver = target ? target : choose_receiver(process, signal_bit(number));
    if (receiver)
        alert(receiver);
    return 0;
}

int signal_send_to_process(struct process *process, const struct signal_info *info)
{
    return send(process, NULL, info, NULL);
}

int signal_send_to_thread(struct thread *thread, const struct signal_info *info)
{
    return send(thread->process, thread, info, NULL);
}

void signal_send_from_source(struct process *process, struct thread *target, const struct signal_info *info,
                             struct signal_source *source)
{
    send(process, target, info, source);
}

int signal_send_or_probe(const struct thread *sender, struct process *process, const struct signal_info *info)
{
    if (!process)
        return -ESRCH;
    if (!credentials_may_signal(sender, process, info->number))
        return -EPERM;
    return info->number ? signal_send_to_process(process, info) : 0;
}

int signal_send_to_thread_or_probe(const struct thread *sender, struct thread *target, const struct signal_info *info)
{
    if (!credentials_may_signal(sender, target->process, info->number))
        return -EPERM;
    return info->number ? signal_send_to_thread(target, info) : 0;
}

void signal_send(struct thread *thread, int signal)
{
    struct signal_info info = signal_info_from(thread, signal, SI_USER);
    signal_send_to_thread(thread, &info);
}

void signal_force(struct thread *thread, const struct signal_info *info)
{
    bool is_blocked = thread_signals(thread)->blocked & signal_bit(info->number);
    bool is_fatal = is_blocked || signal_effect(thread->process, info->number) != SIGNAL_RUNS_HANDLER;

    /* A tracer gets to see a fatal signal first, and may discard it. */
    if (is_fatal && thread->is_traced) {
        thread_signals(thread)->blocked &= ~signal_bit(info->number);
        signal_action_of(thread->process, info->number)->handler = SIGNAL_DEFAULT;
    }
    if (is_fatal && !thread->is_traced)
        postmortem_kill(thread, info->number);
    else
        signal_send_to_thread(thread, info);
}
