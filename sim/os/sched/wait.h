/*
 * How a system call blocks. A handler never waits on the host, since that would stop every thread. It says what it
 * waits for and returns, and when any of that happens, or a signal comes, the dispatcher runs it again from the top:
 *
 *     uint64_t deadline = wait_deadline(thread, timeout);
 *     if (pipe->size > 0)
 *         return take_bytes(pipe);
 *     if (wait_is_over(thread, deadline))
 *         return -ETIMEDOUT;
 *     wait_on(thread, &pipe->changes);
 *     return wait_park(thread, deadline, WAIT_RESTARTS);
 *
 * Each attempt resolves its pointers afresh, but the files that the row names stay those of the first. A thread may be
 * woken for nothing, and may end between attempts, so a handler must hold nothing while it is parked. What it needs to
 * remember goes in thread->call.progress.
 */
#pragma once

#include "sim/os/time/timer.h"
#include "support/containers/list.h"

struct thread;

/* Negated, these pass through a call's functions like any other error. They never reach the guest. */
enum {
    EPARKED = 512, /* The call is not over. */
    ERESTARTABLE,  /* A signal's handler must run. The call starts again if that has SA_RESTART, or else gives EINTR. */
    EREPEAT,       /* The same, but it starts again in any case. */
    EKEEPREGISTERS, /* The call has set all of the thread's registers, and has no result. */
    EREDIRECTED,    /* See syscall_redirect. */
};

/* What a signal that has a handler does to a wait. Other signals either end the process or go unnoticed. */
enum wait_kind {
    WAIT_RESTARTS,        /* -ERESTARTABLE, as for read and wait4. */
    WAIT_GOES_ON,         /* -EREPEAT, as for a lock with priority inheritance. */
    WAIT_INTERRUPTS,      /* -EINTR, as for poll and nanosleep. */
    WAIT_FOR_SIGNAL,      /* The same, for a call that has no other purpose: under `exec` it is never a deadlock. */
    WAIT_UNINTERRUPTIBLE, /* Nothing, as for vfork. */
};

/* A zeroed one is empty. Wake it before you free it. */
struct wait_queue {
    struct list waiters;
};

/* Something that a thread waits for: a queue, or else events on a host descriptor. */
struct wait_entry {
    struct thread *thread;
    struct wait_queue *queue;
    int host_fd;
    short host_events;
    bool is_unlikely;
    struct list_link link; /* In the queue, or among the scheduler's host_waits. */
};

struct thread_wait {
    ARRAY(struct wait_entry) entries;
    struct timer timeout;
    enum wait_kind kind;
};

/* These add to what wait_park will wait for, and have no effect if the attempt ends without it. */
void wait_on(struct thread *thread, struct wait_queue *queue);
/* `events` are poll's. While a thread waits on the host and none can run, the virtual clock follows real time. */
void wait_on_host(struct thread *thread, int host_fd, short events);
/*
 * The same for what a guest is likelier to bring than a host program, such as a connection to a Unix socket. A run that
 * still repeats goes on skipping idle time. With a descriptor of -1, both wake the thread at intervals.
 */
void wait_on_outsider(struct thread *thread, int host_fd, short events);

/*
 * The handler must return what this does: -EPARKED, or the error for a signal. In the second case it may first store
 * the time that is left, or return a partial count instead. The deadline is on clock_uptime, or is TIME_NEVER.
 */
int wait_park(struct thread *thread, uint64_t deadline, enum wait_kind kind);

/* That many nanoseconds, or TIME_NEVER, after the call's first attempt asked. */
uint64_t wait_deadline(struct thread *thread, uint64_t duration);
bool wait_is_over(const struct thread *thread, uint64_t deadline);

/* Makes all its waiters try again, in the order that they came. */
void wait_queue_wake(struct wait_queue *queue);
/* Does nothing unless the thread is parked. */
void wait_wake(struct thread *thread);
/* Drops all that the thread waits for, without making it ready. */
void wait_cancel(struct thread *thread);
