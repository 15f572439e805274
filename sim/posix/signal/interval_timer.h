/*
 * Timers that send a process signals: setitimer's three, and those of timer_create. As in Linux, one that repeats is
 * set again only when its last signal has been taken, and the periods missed by then are its overrun.
 */
#pragma once

#include "sim/os/time/clock.h"
#include "sim/posix/base/signal_state.h"

/* In nanoseconds. A `value` of 0 means that the timer is off. */
struct timer_setting {
    uint64_t value, interval;
};

struct interval_timer {
    struct process *process;
    struct clock clock;
    struct signal_info signal; /* It sends none if the number is 0. Its timer_id names the timer. */
    pid_t thread_id;           /* To send it to, or 0 for the process. */

    bool is_set;
    uint64_t expiry, interval; /* On its clock. */
    struct timer alarm;        /* Serves the clocks of elapsed time, */
    struct list_link link;     /* and its process's processor_timers the others. Or it is among the lapsed_timers. */
    struct queued_signal *queued;
    int last_overrun;
};

/* IDs from 0 up are timer_create's. */
static inline int interval_timer_id_of_itimer(int which)
{
    return ~which;
}

struct interval_timer *interval_timer_create(struct process *process, struct clock clock, struct signal_info signal);
struct interval_timer *interval_timer_find(const struct process *process, int id);
void interval_timer_delete(struct interval_timer *timer);
/* execve keeps setitimer's. */
void interval_timers_delete_all(struct process *process, bool keeps_itimers);

struct timer_setting interval_timer_get(const struct interval_timer *timer);
/* With `is_absolute`, the value is a time on the timer's clock. */
void interval_timer_set(struct interval_timer *timer, struct timer_setting setting, bool is_absolute);

/* Its signal is about to leave the queue. */
void interval_timer_note_taken(struct interval_timer *timer);

/* How much processor time the process may use before a timer on that is due. */
uint64_t interval_timers_allowance(const struct process *process);
/* Call it before the process runs. It fires those, and sets again the timers whose last signal was dropped. */
void interval_timers_check(struct process *process);
