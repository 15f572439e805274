/* Arms, fires and repeats interval timers. */
#include "sim/posix/signal/interval_timer.h"

#include <limits.h>
#include <sys/time.h>

#include "sim/os/base/ids.h"
#include "sim/os/time/timer.h"
#include "sim/posix/signal/actions.h"
#include "sim/posix/signal/send.h"
#include "support/base/alloc.h"

struct interval_timer *interval_timer_find(const struct process *process, int id)
{
    ARRAY_FOR_EACH (timer, &process_signals(process)->timers)
        if ((*timer)->signal.timer_id == id)
            return *timer;
    return NULL;
}

static void disarm(struct interval_timer *timer)
{
    timer_stop(timer->process->kernel, &timer->alarm);
    list_remove(&timer->link);
}

/* Cuts the link between the timer and its pending signal, if it has one. The signal stays in its queue. */
static void let_go_of_signal(struct interval_timer *timer)
{
    if (timer->source.queued)
        timer->source.queued->source = NULL;
    timer->source.queued = NULL;
}

void interval_timer_delete(struct interval_timer *timer)
{
    disarm(timer);
    let_go_of_signal(timer);
    ARRAY_REMOVE_POINTER(&process_signals(timer->process)->timers, timer);
    free(timer);
}

void interval_timers_delete_all(struct process *process, bool keeps_itimers)
{
    for (size_t i = process_signals(process)->timers.count; i-- > 0;) {
        struct interval_timer *timer = process_signals(process)->timers.items[i];
        if (!keeps_itimers || timer->signal.timer_id >= 0)
            interval_timer_delete(timer);
    }
}

static uint64_t now_of(const struct interval_timer *timer)
{
    return clock_now(timer->process->kernel, timer->clock);
}

/* How many times a repeating timer has expired since it was last armed. */
static uint64_t periods_passed(const struct interval_timer *timer, uint64_t now)
{
    return timer->interval && now >= timer->expiry ? (now - timer->expiry) / timer->interval + 1 : 0;
}

static uint64_t next_expiry(const struct interval_timer *timer, uint64_t now)
{
    return time_add(timer->expiry, periods_passed(timer, now) * timer->interval);
}

static timer_action on_alarm;

static void arm(struct interval_timer *timer)
{
    struct kernel *kernel = timer->process->kernel;

    disarm(timer);
    if (!timer->is_set || timer->signal.number == 0)
        return;
    if (clock_is_of_processor(timer->clock))
        list_append(&process_signals(timer->process)->processor_timers, &timer->link);
    else
        timer_start(kernel, &timer->alarm, clock_deadline_at(kernel, timer->clock, timer->expiry), on_alarm);
}

/* Arms the timer for its next period, and returns the overrun: how many periods have been missed. */
static int repeat(struct interval_timer *timer)
{
    uint64_t now = now_of(timer), periods = periods_passed(timer, now);

    timer->expiry = next_expiry(timer, now);
    arm(timer);
    return periods > 0 ? (int)MIN(periods - 1, INT_MAX) : 0;
}

static void expire(struct interval_timer *timer)
{
    const struct id_entry *receiver = kernel_id_entry(timer->process->kernel, timer->thread_id);

    disarm(timer);
    timer->is_set = timer->interval != 0;
    /* It sends nothing while its last signal is pending, or if its thread has ended. */
    if (timer->source.queued || (receiver && !receiver->thread))
        return;
    signal_send_from_source(timer->process, receiver ? receiver->thread : NULL, &timer->signal, &timer->source);

    /*
     * The signal was dropped, as an ignored one is. The timer is not set again until the process next runs: the signal
     * would only be dropped again, and a ticking timer would hide a deadlock.
     */
    if (!timer->source.queued)
        list_append(&process_signals(timer->process)->lapsed_timers, &timer->link);
}

static void on_alarm(struct kernel *kernel, struct timer *alarm)
{
    (void)kernel;
    expire(CONTAINER_OF(alarm, struct interval_timer, alarm));
}

static void on_signal_taken(struct signal_source *source)
{
    struct interval_timer *timer = CONTAINER_OF(source, struct interval_timer, source);

    timer->last_overrun = source->queued->info.overrun = repeat(timer);
    let_go_of_signal(timer);
}

static struct interval_timer *create(struct process *process, struct clock clock, struct signal_info signal)
{
    struct interval_timer *timer = *ARRAY_PUSH(&process_signals(process)->timers) = NEW(struct interval_timer);

    timer->process = process;
    timer->clock = clock;
    timer->signal = signal;
    timer->source.on_taken = on_signal_taken;
    return timer;
}

int interval_timer_create(struct process *process, struct clock clock, struct signal_info signal, pid_t thread_id)
{
    struct process_signals *signals = process_signals(process);

    if (signals->timers.count >= MIN(limits_of(process)[RLIMIT_SIGPENDING].rlim_cur, MAX_QUEUED_SIGNALS))
        return -EAGAIN;
    signal.code = SI_TIMER;
    signal.timer_id = signals->timers_created;
    create(process, clock, signal)->thread_id = thread_id;
    signals->timers_created = (signal.timer_id + 1U) & INT32_MAX; /* Wraps to 0: negative IDs are setitimer's. */
    return signal.timer_id;
}

/*
 * ITIMER_VIRTUAL and ITIMER_PROF both count all of the process's time. A timer of setitimer has the ID ~which, which is
 * negative, and so cannot be one of timer_create's.
 */
struct interval_timer *interval_timer_of_itimer(struct process *process, int64_t which)
{
    static const int signals[] = { [ITIMER_REAL] = SIGALRM, [ITIMER_VIRTUAL] = SIGVTALRM, [ITIMER_PROF] = SIGPROF };
    if ((uint64_t)which >= COUNT(signals))
        return NULL;

    struct signal_info signal = { .number = signals[which], .code = SI_KERNEL, .timer_id = ~which };
    struct clock clock = { which == ITIMER_REAL ? CLOCK_OF_UPTIME : CLOCK_OF_PROCESS, process->id };
    struct interval_timer *timer = interval_timer_find(process, signal.timer_id);
    return timer ? timer : create(process, clock, signal);
}

struct timer_setting interval_timer_get(const struct interval_timer *timer)
{
    uint64_t now = now_of(timer), expiry = next_expiry(timer, now);
    if (!timer->is_set || (timer->signal.number == 0 && expiry <= now))
        return (struct timer_setting){ 0 };
    /* A timer that is due but has not fired shows 1 ns, since 0 would mean that it is off. */
    return (struct timer_setting){ expiry > now ? expiry - now : 1, timer->interval };
}

void interval_timer_set(struct interval_timer *timer, struct timer_setting setting, bool is_absolute)
{
    timer->is_set = setting.value != 0;
    timer->expiry = time_add(is_absolute ? 0 : now_of(timer), setting.value);
    timer->interval = timer->is_set ? setting.interval : 0;
    timer->last_overrun = 0;
    arm(timer);
    if (timer->is_set)
        signal_expect_senders(timer->process->kernel);
}

static uint64_t time_left(const struct interval_timer *timer)
{
    return timer->expiry - MIN(timer->expiry, now_of(timer));
}

uint64_t interval_timers_allowance(const struct process *process)
{
    uint64_t allowance = TIME_NEVER;
    for (struct list_link *link = process_signals(process)->processor_timers.first; link; link = link->next) {
        uint64_t left = time_left(CONTAINER_OF(link, struct interval_timer, link));
        allowance = MIN(allowance, left);
    }
    return allowance;
}

/* Firing a timer changes the list, so any other that is due waits for the next check. */
void interval_timers_check(struct process *process)
{
    while (process_signals(process)->lapsed_timers.first)
        repeat(CONTAINER_OF(process_signals(process)->lapsed_timers.first, struct interval_timer, link));

    for (struct list_link *link = process_signals(process)->processor_timers.first; link; link = link->next) {
        struct interval_timer *timer = CONTAINER_OF(link, struct interval_timer, link);
        if (time_left(timer) == 0) {
            expire(timer);
            return;
        }
    }
}
