/* Making a signal pending, and finding a thread to take it. */
#include "sim/os/process/postmortem.h"
#include "sim/os/sched/run_queue.h"
#include "sim/os/sched/wait.h"
#include "sim/platform/crash.h"
#include "sim/posix/process/children.h"
#include "sim/posix/signal/actions.h"
#include "sim/posix/signal/interval_timer.h"
#include "sim/posix/signal/queue.h"

static bool accepts(const struct thread *thread, uint64_t set)
{
    return set & (~thread_signals(thread)->blocked | thread_signals(thread)->awaited);
}

/* As in Linux, the first thread is preferred. */
static struct thread *choose_receiver(const struct process *process, uint64_t set)
{
    ARRAY_FOR_EACH (thread, &process->threads)
        if (accepts(*thread, set))
            return *thread;
    return NULL;
}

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

static void resume(struct process *process)
{
    signal_discard(process, SIGNALS_THAT_STOP);
    if (!process->is_stopped)
        return;

    process->is_stopped = false;
    children_note_job_change(process, SIGCONT);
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

/* `target` is null for a signal to the whole process, and `timer` for one that none sends. */
static int send(struct process *process, struct thread *target, const struct signal_info *info,
                struct interval_timer *timer)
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

    /* A blocked signal is kept, since its action may change before it is unblocked. */
    if (signal_effect(process, number) == SIGNAL_DOES_NOTHING && !(thread_signals(first)->blocked & signal_bit(number)))
        return 0;
    /* A timer of timer_create's has a place of its own in the queue. */
    bool has_place = timer && info->code == SI_TIMER;
    bool is_pending = queue->set & signal_bit(number);
    if (!has_place && number < SIGNAL_FIRST_REAL_TIME && is_pending)
        return 0;
    if (!has_place && number >= SIGNAL_FIRST_REAL_TIME && is_queue_full(process) &&
        (info->code != SI_USER || is_pending))
        return info->code == SI_USER ? 0 : -EAGAIN;

    struct queued_signal *queued = signal_queue_add(process->kernel, queue, info);
    queued->timer = timer;
    if (timer)
        timer->queued = queued;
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

void signal_send_for_timer(struct interval_timer *timer, struct thread *target)
{
    send(timer->process, target, &timer->signal, timer);
}

struct signal_info signal_info_from(const struct thread *sender, int number, int code)
{
    return (struct signal_info){
        .number = number,
        .code = code,
        .process_id = sender->process->id,
        .user_id = kernel_user_id(kernel_of(sender)),
    };
}

void signal_send(struct thread *thread, int signal)
{
    struct signal_info info = signal_info_from(thread, signal, SI_USER);
    signal_send_to_thread(thread, &info);
}

void signal_force(struct thread *thread, const struct signal_info *info)
{
    bool is_blocked = thread_signals(thread)->blocked & signal_bit(info->number);

    if (is_blocked || signal_effect(thread->process, info->number) != SIGNAL_RUNS_HANDLER)
        postmortem_kill(thread, info->number);
    else
        signal_send_to_thread(thread, info);
}

static int code_of_fault(const struct thread *thread, const struct engine_stop *stop, int signal)
{
    bool is_powerpc = thread->cpu->guest->arch->family == &ppc_family;

    switch (signal) {
    case SIGSEGV:
        return memory_region_at(memory_of(thread), stop->argument) ? SEGV_ACCERR : SEGV_MAPERR;
    case SIGBUS:
        return stop->event == CPU_EVENT_MISALIGNED ? BUS_ADRALN : BUS_ADRERR;
    case SIGTRAP:
        return TRAP_BRKPT;
    default:
        return stop->event == CPU_EVENT_PRIVILEGED && is_powerpc ? ILL_PRVOPC : ILL_ILLOPC;
    }
}

void signal_raise_fault(struct thread *thread, const struct engine_stop *stop)
{
    int signal = crash_signal(stop, memory_of(thread));
    uint64_t pc = thread->cpu->location & thread->cpu->guest->arch->address_mask;
    struct signal_info info = {
        .number = signal,
        .code = code_of_fault(thread, stop, signal),
        .address = signal == SIGSEGV || signal == SIGBUS ? stop->argument : pc,
    };

    signal_force(thread, &info);
    signal_deliver(thread);
}
