#include "sim/stop_request.h"

#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <sys/time.h>
#include <unistd.h>

#include "support/array.h"
#include "support/bits.h"

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGALRM };

static volatile sig_atomic_t first_signal;
static volatile sig_atomic_t is_listening;

void stop_request_make(int number)
{
    if (!is_listening)
        return;
    if (!first_signal)
        first_signal = number;
    alarm(1); /* The signal may have come just before a call that blocks, so another must follow. */
}

static void catch_signals(int flags)
{
    struct sigaction action = { .sa_handler = stop_request_make, .sa_flags = flags | SA_ONSTACK };
    sigfillset(&action.sa_mask);

    for (size_t i = 0; i < COUNT(stop_signals); i++) {
        struct sigaction old;
        sigaction(stop_signals[i], NULL, &old);
        bool is_under_nohup = stop_signals[i] == SIGHUP && old.sa_handler == SIG_IGN;
        if (!is_under_nohup)
            sigaction(stop_signals[i], &action, NULL);
    }
}

void stop_request_listen(double timeout)
{
    const uint64_t million = 1000000;
    uint64_t microseconds = timeout > 0 ? MAX((uint64_t)(timeout * million), 1) : 0;
    struct itimerval timer = { .it_value = { .tv_sec = microseconds / million, .tv_usec = microseconds % million } };

    first_signal = 0;
    is_listening = true;
    catch_signals(0);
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
