/*
 * Timers that send a process signals: setitimer's three, and those of timer_create. One that repeats is set again only
 * when its last signal has been taken, and the periods missed by then are its overrun.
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
    pid_t thread_id;           /* Of the thread that gets the signal, or 0 for the process. */

    bool is_set;
    uint64_t expiry, interval; /* On its clock. */
    struct timer alarm;        /* Runs for a clock of elapsed time. */
    struct list_link link;     /* Among its process's processor_timers or lapsed_timers. */
    struct signal_source source;
    int last_overrun;
};

/* As timer_create. Returns the timer's ID, which is the process's timers_created, or -EAGAIN. */
int interval_timer_create(struct process *process, struct clock clock, struct signal_info signal, pid_t thread_id);

/* The timer for ITIMER_REAL or one of its kin, made if need be. Null for any other number. */
struct interval_timer *interval_timer_of_itimer(struct process *process, int64_t which);

/* Null if the process has no timer with the ID. */
struct interval_timer *interval_timer_find(const struct process *process, int id);

void interval_timer_delete(struct interval_timer *timer);

/* With `keeps_itimers`, as for execve, the timers of setitimer stay. */
void interval_timers_delete_all(struct process *process, bool keeps_itimers);

struct timer_setting interval_timer_get(const struct interval_timer *timer);

/* With `is_absolute`, the value is a time on the timer's clock. */
void interval_timer_set(struct interval_timer *timer, struct timer_setting setting, bool is_absolute);

/* How much processor time the process may use before a timer on such a clock is due. */
uint64_t interval_timers_allowance(const struct process *process);

/* Call it before the process runs. It fires timers of processor time, and sets the lapsed timers again. */
void interval_timers_check(struct process *process);
