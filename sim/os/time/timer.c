/* Keeps the running timers in a binary heap. */
#include "sim/os/time/timer.h"

#include "sim/os/time/clock.h"

static bool is_earlier(const struct timer *a, const struct timer *b)
{
    return a->deadline != b->deadline ? a->deadline < b->deadline : a->order < b->order;
}

static struct timer *timer_at(const struct timer_heap *heap, size_t place)
{
    return heap->timers.items[place - 1];
}

static void put(struct timer_heap *heap, struct timer *timer, size_t place)
{
    heap->timers.items[place - 1] = timer;
    timer->place = place;
}

/*
 * Puts the timer in the heap, which has a hole at `place`, by moving the hole up or down to where the timer belongs.
 * Places count from 1, so the children of place N are 2N and 2N + 1.
 */
static void settle(struct timer_heap *heap, struct timer *timer, size_t place)
{
    for (; place > 1 && is_earlier(timer, timer_at(heap, place / 2)); place /= 2)
        put(heap, timer_at(heap, place / 2), place);

    for (size_t child = 2 * place; child <= heap->timers.count; child = 2 * place) {
        if (child < heap->timers.count && is_earlier(timer_at(heap, child + 1), timer_at(heap, child)))
            child++;
        if (is_earlier(timer, timer_at(heap, child)))
            break;
        put(heap, timer_at(heap, child), place);
        place = child;
    }
    put(heap, timer, place);
}

void timer_start(struct kernel *kernel, struct timer *timer, uint64_t deadline, timer_action *action)
{
    struct timer_heap *heap = &kernel->scheduler.timers;

    timer_stop(kernel, timer);
    if (deadline >= TIME_NEVER)
        return;
    *timer = (struct timer){ .deadline = deadline, .order = heap->starts++, .action = action };
    *ARRAY_PUSH(&heap->timers) = timer;
    settle(heap, timer, heap->timers.count);
}

void timer_stop(struct kernel *kernel, struct timer *timer)
{
    struct timer_heap *heap = &kernel->scheduler.timers;
    if (timer->place == 0)
        return;

    struct timer *last = heap->timers.items[--heap->timers.count];
    if (last != timer)
        settle(heap, last, timer->place);
    timer->place = 0;
}

static uint64_t next_deadline(const struct kernel *kernel)
{
    const struct timer_heap *heap = &kernel->scheduler.timers;
    return heap->timers.count > 0 ? timer_at(heap, 1)->deadline : TIME_NEVER;
}

uint64_t timers_time_to_next(const struct kernel *kernel)
{
    return clock_time_until(kernel, (struct clock){ .kind = CLOCK_OF_UPTIME }, next_deadline(kernel));
}

void timers_fire_due(struct kernel *kernel)
{
    if (next_deadline(kernel) == TIME_NEVER)
        return;

    for (uint64_t now = clock_uptime(kernel); next_deadline(kernel) <= now;) {
        struct timer *timer = timer_at(&kernel->scheduler.timers, 1);
        timer_stop(kernel, timer);
        timer->action(kernel, timer);
    }
}
