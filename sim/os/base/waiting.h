/* What timers and blocked threads are made of. time/timer.h and sched/wait.h have the functions. */
#pragma once

#include <stdint.h>

#include "support/containers/array.h"
#include "support/containers/list.h"

struct kernel;
struct thread;
struct timer;

/* The time or duration, in nanoseconds, that never ends. Longer ones are cut to it, so that sums do not overflow. */
#define TIME_NEVER ((uint64_t)INT64_MAX)

/* Called between system calls, once the timer has stopped. It may start it again. */
typedef void timer_action(struct kernel *kernel, struct timer *timer);

/* A zeroed timer is stopped. It lies inside its owner, which CONTAINER_OF finds. Stop it before you free it. */
struct timer {
    uint64_t deadline;
    uint64_t order; /* Of two timers with one deadline, that with the lower order fires first. */
    timer_action *action;
    size_t place; /* In the heap, counted from 1; or 0 if it is stopped. */
};

struct timer_heap {
    ARRAY(struct timer *) timers; /* A binary heap, with the earliest first. */
    uint64_t starts;              /* How many timers have been started, which gives each its `order`. */
};

/* What a blocked call does if it is interrupted, as by a signal that has a handler. sched/wait.h has the errors. */
enum wait_kind {
    WAIT_RESTARTS,        /* It gives -ERESTARTABLE, as read does. */
    WAIT_GOES_ON,         /* It gives -EREPEAT and always restarts, as a wait for a priority-inheriting lock does. */
    WAIT_INTERRUPTS,      /* It gives -EINTR, as poll and nanosleep do. */
    WAIT_FOR_SIGNAL,      /* It gives -EINTR, as pause does. Under `exec`, such a wait is never a deadlock. */
    WAIT_UNINTERRUPTIBLE, /* It goes on waiting, as vfork does. */
};

/* The threads that wait for one thing. A zeroed queue is empty. Wake it before you free it. */
struct wait_queue {
    struct list waiters;
};

/* Something that a thread waits for: a queue, or else events on a host descriptor. */
struct wait_entry {
    struct thread *thread;
    struct wait_queue *queue;
    int host_fd;
    short host_events;
    bool is_weak;          /* From wait_on_host_weakly. */
    struct list_link link; /* In the queue, or among the scheduler's host_waits. */
};

/* A host descriptor that is polled whether or not a thread waits for it; see sched/host_listeners.h. */
struct host_listener {
    int host_fd;       /* Or -1, while the host has none to give. */
    bool is_paused;    /* It is not polled. */
    bool has_met_host; /* A host program has come, so more is to be expected. */
    bool was_tried;    /* A thread has found nothing there, and may be sleeping until it looks again. */
    /* Takes what has come. With no descriptor, it is called now and then while the run waits in real time. */
    void (*on_ready)(struct host_listener *listener);
    bool (*is_awaited)(const struct host_listener *listener);
    struct list_link link;
};

struct host_listeners {
    struct list all;
    bool has_guest_traffic;
    uint64_t time_waited; /* In real time, while one was awaited. */

    /* The jumps of the clock since anything last passed between guests. */
    struct quiet_period {
        uint64_t jumps, nanoseconds;
        uint64_t timers_started; /* timer_heap.starts, at the last jump that was within the limit. */
    } quiet;
};

struct thread_wait {
    ARRAY(struct wait_entry) entries;
    struct timer timeout;
    enum wait_kind kind;
};

/* A time plus a duration, or TIME_NEVER if that is later. */
static inline uint64_t time_add(uint64_t time, uint64_t duration)
{
    return duration < TIME_NEVER - time ? time + duration : TIME_NEVER;
}
