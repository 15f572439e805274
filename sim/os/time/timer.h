/* Things to do at a time on clock_uptime. Those that fall on the same nanosecond keep the order of their starting. */
#pragma once

#include "support/base/bits.h"
#include "support/containers/array.h"

struct kernel;
struct timer;

/* As a time or a duration in nanoseconds. Anything centuries away is rounded to it, so that sums do not overflow. */
#define TIME_NEVER ((uint64_t)INT64_MAX)

/* Called between system calls, once the timer has stopped. It may start it again. */
typedef void timer_action(struct kernel *kernel, struct timer *timer);

/* A zeroed one is stopped. It lies inside its owner, which CONTAINER_OF finds. Stop it before you free it. */
struct timer {
    uint64_t deadline;
    uint64_t order;
    timer_action *action;
    size_t place; /* In the heap, counted from 1; or 0 if it is stopped. */
};

struct timer_heap {
    ARRAY(struct timer *) timers; /* Each is due no later than those at twice its place and the next. */
    uint64_t starts;
};

/* Replaces any earlier setting. With TIME_NEVER it only stops the timer. */
void timer_start(struct kernel *kernel, struct timer *timer, uint64_t deadline, timer_action *action);
void timer_stop(struct kernel *kernel, struct timer *timer);

/* TIME_NEVER if none is running. */
uint64_t timers_time_to_next(const struct kernel *kernel);
void timers_fire_due(struct kernel *kernel);

static inline uint64_t time_add(uint64_t time, uint64_t duration)
{
    return duration < TIME_NEVER - time ? time + duration : TIME_NEVER;
}
