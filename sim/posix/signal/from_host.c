/* Chooses which host signals to catch, and sends them to the guest or ends the run. */
#include "sim/posix/signal/from_host.h"

#include "sim/host/stop_request.h"
#include "sim/os/base/ids.h"
#include "sim/os/base/messages.h"
#include "sim/os/sched/host_wait.h"
#include "sim/posix/signal/actions.h"
#include "sim/posix/signal/send.h"

#define USER_SIGNALS (signal_bit(SIGUSR1) | signal_bit(SIGUSR2))
#define ENDING_SIGNALS (signal_bit(SIGHUP) | signal_bit(SIGINT) | signal_bit(SIGQUIT) | signal_bit(SIGTERM))
#define RARE_ENDING_SIGNALS                                                                                        \
    (signal_bit(SIGABRT) | signal_bit(SIGXCPU) | signal_bit(SIGVTALRM) | signal_bit(SIGPROF) | signal_bit(SIGIO) | \
     signal_bit(SIGPWR) | signal_bit(SIGSTKFLT))

void from_host_inherit(struct thread *thread)
{
    const struct inheritance *inherited = &kernel_of(thread)->options->inherited;
    if (kernel_of(thread)->repeatable)
        return;

    for (int number = 1; number <= SIGNAL_COUNT; number++) {
        if (sigismember(&inherited->ignored, number) == 1)
            signal_action_of(thread->process, number)->handler = SIGNAL_IGNORE;
        if (sigismember(&inherited->blocked, number) == 1)
            thread_signals(thread)->blocked |= signal_bit(number);
    }
}

void from_host_listen(struct kernel *kernel)
{
    uint64_t real_time = ~low_mask(SIGRTMIN - 1); /* The set of all signals from SIGRTMIN up. */
    uint64_t all =
        USER_SIGNALS | ENDING_SIGNALS | RARE_ENDING_SIGNALS | signal_bit(SIGWINCH) | signal_bit(SIGCONT) | real_time;

    host_signals_catch(kernel->repeatable ? USER_SIGNALS : all, ENDING_SIGNALS);
}

/* Null once it has ended. */
static struct process *first_process(const struct kernel *kernel)
{
    struct process *process = kernel_id_entry(kernel, kernel->first_id)->process;
    return process && !process->has_ended ? process : NULL;
}

static bool would_kill(const struct process *process, int number)
{
    ARRAY_FOR_EACH (thread, &process->threads)
        if (!(thread_signals(*thread)->blocked & signal_bit(number)))
            return signal_effect(process, number) == SIGNAL_KILLS;
    return false;
}

static void forward(struct kernel *kernel, int number)
{
    struct process *first = first_process(kernel);
    /*
     * End the run if the signal would kill the first process or, once that has ended, if it is one that asks for an
     * end.
     */
    if (first ? would_kill(first, number) : signal_bit(number) & (ENDING_SIGNALS | RARE_ENDING_SIGNALS)) {
        stop_request_make(number);
        return;
    }
    if (!first)
        return;

    /*
     * The signal goes to the first process. If it came from the terminal, or is SIGCONT from a shell's job control, it
     * was meant for a whole job, and so goes to that process's group.
     */
    struct signal_origin origin = host_signals_origin(number);
    struct signal_info info = {
        .number = number,
        .code = origin.is_from_terminal ? SI_KERNEL : SI_USER,
        .process_id = origin.sender,
        .user_id = kernel_user_id(kernel),
    };
    kernel_add_outside_input(kernel, "a signal from the host");
    ARRAY_FOR_EACH (process, &kernel->processes)
        if (*process == first || ((origin.is_from_terminal || number == SIGCONT) &&
                                  family_of(*process)->group_id == family_of(first)->group_id))
            signal_send_to_process(*process, &info);
}

void from_host_forward(struct kernel *kernel)
{
    for (uint64_t set = host_signals_take(); set; set &= set - 1)
        forward(kernel, signal_lowest(set));
}

static bool expects_signal(const struct process *process)
{
    ARRAY_FOR_EACH (thread, &process->threads)
        if ((*thread)->wait.kind == WAIT_FOR_SIGNAL)
            return true;
    for (uint64_t set = USER_SIGNALS | ENDING_SIGNALS; set; set &= set - 1)
        if (signal_effect(process, signal_lowest(set)) == SIGNAL_RUNS_HANDLER)
            return true;
    return false;
}

bool from_host_await(struct kernel *kernel)
{
    const struct process *first = first_process(kernel);
    if (kernel->repeatable || !first || !(first->is_stopped || expects_signal(first)))
        return false;

    if (first->is_stopped)
        raise(SIGSTOP); /* So that whoever started us sees it, and may send SIGCONT. */
    else
        host_wait_for_signal(kernel);
    return true;
}
