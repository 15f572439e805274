#include "sim/os/run/scheduler.h"

#include "sim/host/stop_request.h"
#include "sim/linux/program/arm_helpers.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/process/lifetime.h"
#include "sim/os/run/semihost.h"
#include "sim/os/sched/host_wait.h"
#include "sim/os/time/clock.h"
#include "sim/posix/signal/interval_timer.h"

enum {
    LONGEST_STRETCH = 1 << 21, /* Cycles between looks for a host signal: hundredths of a second in the interpreter. */
};

static uint64_t draw_turn(struct scheduler *scheduler)
{
    uint64_t random = random_next(&scheduler->random_state);
    unsigned width = SCHEDULER_SHORTEST_TURN_BITS + (random >> 32) % SCHEDULER_TURN_DOUBLINGS;
    return (uint64_t)1 << width | (random & low_mask(width));
}

void scheduler_make_ready(struct thread *thread)
{
    thread->state = THREAD_READY;
    list_append(&kernel_of(thread)->scheduler.ready, &thread->link);
}

void scheduler_yield(struct kernel *kernel)
{
    kernel->scheduler.turn_left = 0;
}

static void begin_turn(struct scheduler *scheduler, struct thread *thread)
{
    scheduler->turn_left = draw_turn(scheduler);
    if (thread == scheduler->current)
        return;

    clock_charge_host_time(kernel_of(thread));
    scheduler->current = thread;
    scheduler->last_stop = (struct engine_stop){ .event = CPU_EVENT_NONE };
    thread->cpu->guest->arch->clear_exclusive(thread->cpu);
    arm_helpers_publish_thread_pointer(thread);
}

/* Null if none can run. */
static struct thread *choose_thread(struct scheduler *scheduler)
{
    struct thread *thread = scheduler->current;

    if (thread && thread->state == THREAD_READY && !thread->link.list) {
        if (scheduler->turn_left > 0 && !thread->process->is_stopped)
            return thread;
        scheduler_make_ready(thread);
    }
    while (scheduler->ready.first) {
        thread = CONTAINER_OF(scheduler->ready.first, struct thread, link);
        list_remove(&thread->link);
        if (!thread->process->is_stopped) {
            begin_turn(scheduler, thread);
            return thread;
        }
        thread->state = THREAD_HELD;
    }
    return NULL;
}

/* How long the thread may run before the scheduler has something to do. */
static uint64_t cycles_until_needed(const struct thread *thread)
{
    const struct kernel *kernel = kernel_of(thread);
    uint64_t cycles = kernel->scheduler.ready.first ? kernel->scheduler.turn_left : LONGEST_STRETCH;
    uint64_t until_timer = timers_time_to_next(kernel), allowance = interval_timers_allowance(thread->process);
    uint64_t nanoseconds = MIN(until_timer, allowance);

    return nanoseconds == TIME_NEVER ? cycles : MIN(cycles, clock_nanoseconds_to_cycles(kernel, nanoseconds));
}

static struct engine_stop run_guest_code(struct thread *thread)
{
    struct kernel *kernel = kernel_of(thread);
    struct scheduler *scheduler = &kernel->scheduler;
    struct cost before = engine_clock(kernel->engine);

    scheduler->last_stop = engine_run(kernel->engine, thread->code, cycles_until_needed(thread));

    struct cost spent = cost_subtract(engine_clock(kernel->engine), before);
    clock_charge(thread, spent);
    if (scheduler->ready.first)
        scheduler->turn_left -= MIN(scheduler->turn_left, spent.cycles);
    return scheduler->last_stop;
}

static enum scheduler_news run_thread(struct thread *thread)
{
    interval_timers_check(thread->process);
    signal_deliver(thread);
    if (thread->state != THREAD_READY || thread->process->is_stopped)
        return SCHEDULER_GOES_ON;

    struct engine_stop stop = run_guest_code(thread);
    if (stop.event == CPU_EVENT_STOP_ADDRESS)
        return SCHEDULER_STOP_ADDRESS;
    if (stop.event == CPU_EVENT_SYSCALL)
        syscall_begin(thread, &stop);
    else if (stop.event == CPU_EVENT_SEMIHOSTING)
        semihost_serve(thread);
    else if (stop.event != CPU_EVENT_NONE)
        signal_raise_fault(thread, &stop);
    return SCHEDULER_GOES_ON;
}

enum scheduler_news scheduler_step(struct kernel *kernel)
{
    enum scheduler_news news = SCHEDULER_GOES_ON;

    outside_check(kernel);
    timers_fire_due(kernel);

    struct thread *thread = choose_thread(&kernel->scheduler);
    if (thread && thread->call.is_under_way)
        syscall_attempt(thread);
    else if (thread)
        news = run_thread(thread);
    else if (!kernel->scheduler.ended_processes.first && !stop_request_signal() && !outside_wait(kernel))
        news = SCHEDULER_DEADLOCK;

    threads_clear_away(kernel);
    return kernel->thread_count == 0 ? SCHEDULER_ALL_ENDED : news;
}
