/*
 * How a system call blocks. A handler never waits on the host, since that would stop every thread. It says what it
 * waits for and returns, and when any of that happens, or it is interrupted, the system runs it again from the top:
 *
 *     uint64_t deadline = wait_deadline(thread, timeout);
 *     if (pipe->size > 0)
 *         return take_bytes(pipe);
 *     if (wait_is_over(thread, deadline))
 *         return -ETIMEDOUT;
 *     wait_on(thread, &pipe->changes);
 *     return wait_park(thread, deadline, WAIT_RESTARTS);
 *
 * Each attempt reads the call's arguments from guest memory again, but a descriptor keeps the file that it had at the
 * first attempt. A thread may be woken for nothing, and may end between attempts, so a handler must hold nothing while
 * it is parked. What it needs to remember goes in thread->call.progress.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* Negated, these pass through a call's functions like the host's errors. They never reach the guest. */
enum {
    EPARKED = 512,       /* The call is not over. The value is above any of the host's errors. */
    ERESTARTABLE,        /* A signal's handler must run. The call then restarts or gives EINTR, by SA_RESTART. */
    EREPEAT,             /* A signal's handler must run. The call then always restarts. */
    EKEEPREGISTERS,      /* The call has set all of the thread's registers, and has no result. */
    FIRST_SYSTEM_RESULT, /* From here up, a system may define more. */
};

/* Adds a queue to what wait_park will wait for. That is forgotten if the attempt ends without parking. */
void wait_on(struct thread *thread, struct wait_queue *queue);
/*
 * Adds poll's events on a host descriptor. While a thread waits on the host and none can run, the virtual clock follows
 * real time. With a descriptor of -1, the thread is woken at intervals.
 */
void wait_on_host(struct thread *thread, int host_fd, short events);
/*
 * As wait_on_host, for an event that is likelier to come from a guest than from a host program, such as a connection to
 * a Unix socket. While the run still repeats, such a wait does not make the clock follow real time.
 */
void wait_on_host_weakly(struct thread *thread, int host_fd, short events);

/*
 * Parks the thread until something that it waits for happens, or the deadline comes. The handler must return the
 * result: -EPARKED, or the error for an interruption. After an interruption it may first store the time that is left,
 * or return a partial count. The deadline is on clock_uptime, or is TIME_NEVER.
 */
int wait_park(struct thread *thread, uint64_t deadline, enum wait_kind kind);

/*
 * The call's deadline: `duration` nanoseconds after its first attempt, however often it is retried. A duration of
 * TIME_NEVER gives TIME_NEVER.
 */
uint64_t wait_deadline(struct thread *thread, uint64_t duration);
bool wait_is_over(const struct thread *thread, uint64_t deadline);

/* Whether a running timer is that of a thread which waits for nothing else. */
bool wait_is_sleep(const struct timer *timer);

/* Makes all its waiters try again, in the order that they came. */
void wait_queue_wake(struct wait_queue *queue);
/* Does nothing unless the thread is parked. */
void wait_wake(struct thread *thread);
/* Drops all that the thread waits for, without making it ready. */
void wait_cancel(struct thread *thread);
