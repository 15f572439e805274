/*
 * Host descriptors at which a host program may come to a repeatable run at any time, or never, as to a server's port.
 *
 * They raise a question whenever every thread is blocked: do the guests wait for each other, so that the clock should
 * jump to the next timer, or for the host, so that it should follow real time? The answer is a guess. It changes only
 * how long the run takes, since the timers fire at the same guest times either way.
 */
#pragma once

#include "sim/os/base/kernel.h"

void host_listener_add(struct kernel *kernel, struct host_listener *listener);
/* Does nothing if it has not been added. */
void host_listener_remove(struct host_listener *listener);

/* One guest has sent something to another, so they are not just waiting for the host. */
static inline void host_listeners_on_guest_traffic(struct kernel *kernel)
{
    kernel->scheduler.listeners.has_guest_traffic = true;
    kernel->scheduler.listeners.quiet = (struct quiet_period){ 0 };
}

/* Whether a thread waits for what a host program could bring. */
bool host_listeners_are_awaited(const struct kernel *kernel);

/*
 * For when no thread is ready and a listener is awaited. True if the time until the next timer is to pass in real time.
 * Otherwise the caller must jump over it.
 */
bool host_listeners_take_real_time(struct kernel *kernel, uint64_t duration);
