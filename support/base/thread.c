/* Starts helper threads. */
#include "support/base/thread.h"

#include <sched.h>
#include <signal.h>

bool thread_start_helper(pthread_t *thread, void *(*work)(void *context), void *context)
{
    cpu_set_t processors;
    sigset_t all, before;

    if (sched_getaffinity(0, sizeof processors, &processors) == 0 && CPU_COUNT(&processors) < 2)
        return false;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);

    bool has_started = pthread_create(thread, NULL, work, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return has_started;
}
