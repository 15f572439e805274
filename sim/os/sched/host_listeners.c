/* Guesses whether guests that listen, and have nothing to do, are waiting for a host program. */
#include "sim/os/sched/host_listeners.h"

#include "sim/os/sched/wait.h"
#include "sim/os/time/clock.h"

#define HOUR (3600ULL * NANOSECONDS_PER_SECOND)

/* Beside a server that no guest has used, sleeps take real time for this long, so that a host program can come. */
#define FIRST_WAIT (5ULL * NANOSECONDS_PER_SECOND)

/* How far the clock may jump while nothing passes between the guests. After that it follows real time. */
struct quiet_limit {
    uint64_t jumps, nanoseconds;
};

static const struct quiet_limit limit_for_server = { 1000, HOUR };
static const struct quiet_limit limit_for_own_work = { 20000, 24 * HOUR };

void host_listener_add(struct kernel *kernel, struct host_listener *listener)
{
    list_append(&kernel->scheduler.listeners.all, &listener->link);
}

void host_listener_remove(struct host_listener *listener)
{
    list_remove(&listener->link);
}

static bool any_is_awaited(const struct kernel *kernel, bool must_have_met_host)
{
    bool has_timers = kernel->scheduler.timers.timers.count > 0;

    for (struct list_link *link = kernel->scheduler.listeners.all.first; link; link = link->next) {
        const struct host_listener *listener = CONTAINER_OF(link, struct host_listener, link);
        bool is_awaited = listener->is_awaited(listener) || (listener->was_tried && has_timers);
        if (is_awaited && (listener->has_met_host || !must_have_met_host))
            return true;
    }
    return false;
}

bool host_listeners_are_awaited(const struct kernel *kernel)
{
    return any_is_awaited(kernel, false);
}

static bool is_within_limit(const struct host_listeners *listeners, uint64_t more)
{
    const struct quiet_limit *limit = listeners->has_guest_traffic ? &limit_for_own_work : &limit_for_server;
    return listeners->quiet.jumps < limit->jumps && time_add(listeners->quiet.nanoseconds, more) < limit->nanoseconds;
}

/*
 * Whether a thread is in a sleep that the clock should hurry through. One that began past the limit is a server's
 * housekeeping. One that has days to go, with other timers before it, only keeps a server alive.
 */
static bool has_sleeper(const struct kernel *kernel, uint64_t duration)
{
    uint64_t horizon = time_add(clock_uptime(kernel), MAX(duration, limit_for_own_work.nanoseconds));
    const struct quiet_period *quiet = &kernel->scheduler.listeners.quiet;
    bool is_past_limit = !is_within_limit(&kernel->scheduler.listeners, 0);

    ARRAY_FOR_EACH (timer, &kernel->scheduler.timers.timers)
        if (wait_is_sleep(*timer) && (*timer)->deadline <= horizon &&
            (!is_past_limit || (*timer)->order < quiet->timers_started))
            return true;
    return false;
}

static bool may_jump(const struct kernel *kernel, uint64_t duration)
{
    const struct host_listeners *listeners = &kernel->scheduler.listeners;

    if (listeners->has_guest_traffic)
        return is_within_limit(listeners, duration) || has_sleeper(kernel, duration);
    return listeners->time_waited >= FIRST_WAIT && has_sleeper(kernel, duration);
}

bool host_listeners_take_real_time(struct kernel *kernel, uint64_t duration)
{
    struct quiet_period *quiet = &kernel->scheduler.listeners.quiet;

    if (any_is_awaited(kernel, true) || !may_jump(kernel, duration))
        return true;
    if (is_within_limit(&kernel->scheduler.listeners, 0))
        quiet->timers_started = kernel->scheduler.timers.starts;
    quiet->jumps++;
    quiet->nanoseconds = time_add(quiet->nanoseconds, duration);
    return false;
}
