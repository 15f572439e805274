/* Catches the host signals that ask for a run to end. */
#include "sim/host/stop_request.h"

#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <sys/time.h>
#include <unistd.h>

#include "support/base/bits.h"

static volatile sig_atomic_t first_signal;
static volatile sig_atomic_t is_listening;

void stop_request_make(int number)
{
    if (!is_listening)
        return;
    if (!first_signal)
        first_signal = number;
    alarm(1); /* A host call may block just after this signal. SIGALRM, which comes back here, then interrupts it. */
}

/* Whether to take the signal as a request to stop: it would end us, and it does not report a fault. */
static bool should_catch(int number)
{
    struct sigaction old;

    switch (number) {
    case SIGINT: /* A shell script ignores SIGINT and SIGQUIT in what it starts with &, but may still send them. */
    case SIGQUIT:
    case SIGTERM:
    case SIGALRM:
        return true;
    /* Signals that are caught unless they were being ignored. Real-time signals are treated in that way too. */
    case SIGHUP:
    case SIGABRT:
    case SIGUSR1:
    case SIGUSR2:
    case SIGXCPU:
    case SIGVTALRM:
    case SIGPROF:
    case SIGIO:
    case SIGPWR:
    case SIGSTKFLT:
        break;
    default:
        if (number < SIGRTMIN)
            return false;
    }
    /* A signal that we were started ignoring, as under nohup, stays ignored. */
    return sigaction(number, NULL, &old) == 0 && old.sa_handler != SIG_IGN;
}

static void catch_signals(int flags)
{
    struct sigaction action = { .sa_handler = stop_request_make, .sa_flags = flags | SA_ONSTACK };
    sigset_t caught;

    sigfillset(&action.sa_mask);
    sigemptyset(&caught);
    for (int number = 1; number < NSIG; number++) {
        if (should_catch(number)) {
            sigaction(number, &action, NULL);
            sigaddset(&caught, number);
        }
    }
    sigprocmask(SIG_UNBLOCK, &caught, NULL);
}

void stop_request_listen(double timeout)
{
    const uint64_t million = 1000000;
    uint64_t microseconds = timeout > 0 ? MAX((uint64_t)(timeout * million), 1) : 0;
    struct itimerval timer = { .it_value = { .tv_sec = microseconds / million, .tv_usec = microseconds % million } };

    first_signal = 0;
    is_listening = true;
    catch_signals(0);
    if (timeout > 0) /* With no time limit, an alarm that we were started with is left running. */
        setitimer(ITIMER_REAL, &timer, NULL);
}

int stop_request_signal(void)
{
    return first_signal;
}

bool stop_request_allows_retry(void)
{
    return errno == EINTR && !first_signal;
}

void stop_request_finish(void)
{
    is_listening = false;
    alarm(0);
    catch_signals(SA_RESTART);
}
