/* Where the scheduler meets the host: descriptors that parked threads wait on, and time with nothing to run. */
#pragma once

#include "sim/os/time/clock.h"

enum {
    HOST_RETRY_INTERVAL = NANOSECONDS_PER_SECOND / 100, /* For what has no descriptor to poll. */
};

/*
 * Passes on the host's events. Now and then, and without waiting, wakes the threads whose host descriptors are ready.
 */
void host_wait_check(struct kernel *kernel);
/* For when no thread is ready. Lets time pass until one may be, or returns false if none ever can. */
bool host_wait_idle(struct kernel *kernel);

/* Lets real time pass until the host sends a signal, or the run comes to an edge of its window. */
void host_wait_for_signal(struct kernel *kernel);
