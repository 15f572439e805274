/* Parks threads on queues, host descriptors and timeouts, and wakes them. */
#include "sim/os/sched/wait.h"

#include "sim/os/sched/run_queue.h"
#include "sim/os/time/clock.h"
#include "sim/os/time/timer.h"

void wait_on(struct thread *thread, struct wait_queue *queue)
{
    *ARRAY_PUSH(&thread->wait.entries) = (struct wait_entry){ .thread = thread, .queue = queue };
}

void wait_on_host(struct thread *thread, int host_fd, short events)
{
    *ARRAY_PUSH(&thread->wait.entries) =
        (struct wait_entry){ .thread = thread, .host_fd = host_fd, .host_events = events };
}

void wait_on_host_weakly(struct thread *thread, int host_fd, short events)
{
    wait_on_host(thread, host_fd, events);
    thread->wait.entries.items[thread->wait.entries.count - 1].is_weak = true;
}

static void time_out(struct kernel *kernel, struct timer *timer)
{
    (void)kernel;
    wait_wake(CONTAINER_OF(timer, struct thread, wait.timeout));
}

static int error_for_interruption(enum wait_kind kind)
{
    if (kind == WAIT_RESTARTS)
        return -ERESTARTABLE;
    return kind == WAIT_GOES_ON ? -EREPEAT : -EINTR;
}

int wait_park(struct thread *thread, uint64_t deadline, enum wait_kind kind)
{
    struct kernel *kernel = kernel_of(thread);
    /* The system is asked even for an uninterruptible wait, since asking is what lets a fatal signal end the thread. */
    bool is_interrupted = kernel->system->is_interrupted(thread) && kind != WAIT_UNINTERRUPTIBLE;
    if (is_interrupted || thread->state == THREAD_ENDED)
        return error_for_interruption(kind);

    /* The entries are linked only now, because adding one may move the others. */
    ARRAY_FOR_EACH (entry, &thread->wait.entries)
        list_append(entry->queue ? &entry->queue->waiters : &kernel->scheduler.host_waits, &entry->link);
    timer_start(kernel, &thread->wait.timeout, deadline, time_out);
    thread->wait.kind = kind;
    thread->state = THREAD_PARKED;
    return -EPARKED;
}

uint64_t wait_deadline(struct thread *thread, uint64_t duration)
{
    if (!thread->call.has_deadline) {
        thread->call.has_deadline = true;
        thread->call.deadline = time_add(clock_uptime(kernel_of(thread)), duration);
    }
    return thread->call.deadline;
}

bool wait_is_over(const struct thread *thread, uint64_t deadline)
{
    return deadline != TIME_NEVER && clock_uptime(kernel_of(thread)) >= deadline;
}

bool wait_is_sleep(const struct timer *timer)
{
    return timer->action == time_out && CONTAINER_OF(timer, struct thread, wait.timeout)->wait.entries.count == 0;
}

void wait_queue_wake(struct wait_queue *queue)
{
    while (queue->waiters.first)
        wait_wake(CONTAINER_OF(queue->waiters.first, struct wait_entry, link)->thread);
}

void wait_wake(struct thread *thread)
{
    if (thread->state == THREAD_PARKED) {
        wait_cancel(thread);
        run_queue_add(thread);
    }
}

void wait_cancel(struct thread *thread)
{
    ARRAY_FOR_EACH (entry, &thread->wait.entries)
        list_remove(&entry->link);
    thread->wait.entries.count = 0;
    timer_stop(kernel_of(thread), &thread->wait.timeout);
}
