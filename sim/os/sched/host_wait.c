/* Polls the host's descriptors for parked threads, and lets time pass when none is ready. */
#include "sim/os/sched/host_wait.h"

#include "sim/host/signals.h"
#include "sim/os/base/messages.h"
#include "sim/os/sched/host_listeners.h"
#include "sim/os/sched/wait.h"
#include "sim/os/time/timer.h"

enum {
    HOST_POLL_INTERVAL = 1 << 18,                   /* In cycles. */
    LISTENER_INTERVAL = NANOSECONDS_PER_SECOND / 2, /* The longest wait in one piece, while a listener is awaited. */
};

static struct host_listener *listener_at(struct list_link *link)
{
    return CONTAINER_OF(link, struct host_listener, link);
}

/* `results` has an entry for each listener. */
static void serve_listeners(struct kernel *kernel, const struct pollfd *results, bool has_waited)
{
    for (struct list_link *link = kernel->scheduler.listeners.all.first; link; link = link->next, results++)
        if (results->revents || (listener_at(link)->host_fd < 0 && has_waited))
            listener_at(link)->on_ready(listener_at(link));
}

/*
 * Waits up to `timeout` nanoseconds for the host's descriptors, and wakes the threads whose descriptors are ready. A
 * thread that waits with no descriptor is woken so that it can look again. That changes the order in which threads run,
 * so a run that still repeats does it only when it has to wait anyway.
 */
static void poll_host(struct kernel *kernel, uint64_t timeout)
{
    bool wakes_without_descriptor = timeout > 0 || !kernel_still_repeats(kernel);
    ARRAY(struct pollfd) descriptors = { 0 };
    ARRAY(struct thread *) waiters = { 0 };
    for (struct list_link *link = kernel->scheduler.host_waits.first; link; link = link->next) {
        const struct wait_entry *entry = CONTAINER_OF(link, struct wait_entry, link);
        *ARRAY_PUSH(&descriptors) = (struct pollfd){ .fd = entry->host_fd, .events = entry->host_events };
        *ARRAY_PUSH(&waiters) = entry->thread;
        if (entry->host_fd < 0)
            timeout = MIN(timeout, HOST_RETRY_INTERVAL);
    }
    for (struct list_link *link = kernel->scheduler.listeners.all.first; link; link = link->next) {
        const struct host_listener *listener = listener_at(link);
        *ARRAY_PUSH(&descriptors) = (struct pollfd){ listener->is_paused ? -1 : listener->host_fd, .events = POLLIN };
    }

    struct timespec time = timespec_from_nanoseconds(timeout);
    host_signals_poll(descriptors.items, descriptors.count, timeout == TIME_NEVER ? NULL : &time);
    for (size_t i = 0; i < waiters.count; i++)
        if (descriptors.items[i].revents || (descriptors.items[i].fd < 0 && wakes_without_descriptor))
            wait_wake(waiters.items[i]);
    if (descriptors.count > waiters.count)
        serve_listeners(kernel, descriptors.items + waiters.count, timeout > 0);

    kernel->scheduler.next_host_poll = kernel->cycles + HOST_POLL_INTERVAL;
    ARRAY_FREE(&descriptors);
    ARRAY_FREE(&waiters);
}

void host_wait_check(struct kernel *kernel)
{
    kernel->system->forward_host_events(kernel);
    if ((kernel->scheduler.host_waits.first || kernel->scheduler.listeners.all.first) &&
        kernel->cycles >= kernel->scheduler.next_host_poll)
        poll_host(kernel, 0);
}

/*
 * Whether idle time must pass in real time, because a thread waits for the host. A wait from wait_on_host_weakly counts
 * only once the run can no longer be repeated.
 */
static bool expects_host(const struct kernel *kernel)
{
    for (struct list_link *link = kernel->scheduler.host_waits.first; link; link = link->next)
        if (!CONTAINER_OF(link, struct wait_entry, link)->is_weak || !kernel_still_repeats(kernel))
            return true;
    return false;
}

/* Gives how much of the duration has passed. */
static uint64_t wait_in_real_time(struct kernel *kernel, uint64_t duration)
{
    uint64_t start = clock_host_uptime();

    poll_host(kernel, duration);
    return MIN(duration, clock_host_uptime() - start);
}

void host_wait_for_signal(struct kernel *kernel)
{
    clock_idle(kernel, wait_in_real_time(kernel, clock_time_to_window_edge(kernel)));
}

bool host_wait_idle(struct kernel *kernel)
{
    uint64_t duration = timers_time_to_next(kernel);
    /* With no timer to skip ahead to, even a weak wait is worth waiting for. */
    bool awaits_host = duration == TIME_NEVER ? kernel->scheduler.host_waits.first != NULL : expects_host(kernel);

    if (host_listeners_are_awaited(kernel) &&
        (awaits_host || duration == TIME_NEVER || host_listeners_take_real_time(kernel, duration))) {
        awaits_host = true;
        duration = MIN(duration, LISTENER_INTERVAL);
        kernel->scheduler.listeners.time_waited += duration;
    }
    if (duration == TIME_NEVER && !awaits_host)
        return kernel->system->await_host_event(kernel);
    duration = MIN(duration, clock_time_to_window_edge(kernel));
    /* Really wait if the host may wake a thread, or the clock is the host's. Otherwise skip ahead to the timer. */
    if (awaits_host || !kernel->repeatable)
        duration = wait_in_real_time(kernel, duration);
    clock_idle(kernel, duration);
    return true;
}
