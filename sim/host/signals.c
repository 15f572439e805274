/* The handler only records a signal. Its records are static, since a process has one handler for each signal. */
#include "sim/host/signals.h"

#include <stdatomic.h>

#include "sim/host/stop_request.h"

static _Atomic uint64_t arrived;
static volatile struct signal_origin origins[SIGNAL_COUNT + 1];

static void record_arrival(int number, siginfo_t *info, void *context)
{
    (void)context;
    origins[number].is_from_terminal = info->si_code == SI_KERNEL;
    origins[number].sender = info->si_pid;
    arrived |= signal_bit(number);
}

void host_signals_catch(uint64_t set, uint64_t interrupting)
{
    sigset_t caught;

    sigemptyset(&caught);
    for (; set; set &= set - 1) {
        int number = signal_lowest(set), restart = signal_bit(number) & interrupting ? 0 : SA_RESTART;
        struct sigaction action = { .sa_sigaction = record_arrival, .sa_flags = SA_SIGINFO | SA_ONSTACK | restart };

        sigaction(number, &action, NULL);
        sigaddset(&caught, number);
    }
    sigprocmask(SIG_UNBLOCK, &caught, NULL);
}

uint64_t host_signals_take(void)
{
    return arrived == 0 ? 0 : atomic_exchange(&arrived, 0); /* Most calls find nothing, and a plain read is cheaper. */
}

struct signal_origin host_signals_origin(int number)
{
    return origins[number];
}

/* Signals are blocked during the test, and ppoll unblocks them atomically, so none can slip in before the wait. */
void host_signals_poll(struct pollfd *descriptors, size_t count, const struct timespec *timeout)
{
    sigset_t all, usual;

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    if (arrived == 0 && !stop_request_signal())
        ppoll(descriptors, count, timeout, &usual);
    sigprocmask(SIG_SETMASK, &usual, NULL);
}
