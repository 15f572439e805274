/* Draws time slices, and switches from thread to thread. */
#include "sim/os/sched/run_queue.h"

#include "sim/os/base/random.h"
#include "sim/os/time/clock.h"

/* A slice's length in cycles. The random number's upper half chooses a power of two, and its lower half adds to it. */
static uint64_t draw_slice(struct scheduler *scheduler)
{
    uint64_t random = random_next(&scheduler->random_state);
    unsigned width = SHORTEST_SLICE_BITS + (random >> 32) % SLICE_DOUBLINGS;
    return (uint64_t)1 << width | (random & low_mask(width));
}

void run_queue_add(struct thread *thread)
{
    thread->state = THREAD_READY;
    list_append(&kernel_of(thread)->scheduler.ready, &thread->link);
}

void run_queue_end_slice(struct kernel *kernel)
{
    kernel->scheduler.slice_left = 0;
}

static void begin_slice(struct scheduler *scheduler, struct thread *thread)
{
    scheduler->slice_left = draw_slice(scheduler);
    if (thread == scheduler->current)
        return;

    clock_charge_host_time(kernel_of(thread));
    scheduler->current = thread;
    scheduler->last_stop = (struct engine_stop){ .event = CPU_EVENT_NONE };
    thread->cpu->guest->arch->clear_exclusive(thread->cpu);
    kernel_of(thread)->system->switch_to(thread);
}

struct thread *run_queue_pick(struct scheduler *scheduler)
{
    struct thread *thread = scheduler->current;

    /* The current thread is in no list while it has the processor. If it has parked and been woken, it is queued. */
    if (thread && thread->state == THREAD_READY && !thread->link.list) {
        if (scheduler->slice_left > 0 && !thread_is_stopped(thread))
            return thread;
        run_queue_add(thread);
    }
    while (scheduler->ready.first) {
        thread = CONTAINER_OF(scheduler->ready.first, struct thread, link);
        list_remove(&thread->link);
        if (!thread_is_stopped(thread)) {
            begin_slice(scheduler, thread);
            return thread;
        }
        thread->state = THREAD_SUSPENDED;
    }
    return NULL;
}
