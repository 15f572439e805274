/* The guest's time. In a repeatable run it is the cycles of all processes at the core's frequency, plus sleeps. */
#pragma once

#include <time.h>

#include "sim/os/base/kernel.h"
#include "support/base/units.h"

/* One of the clocks that a guest can read. */
struct clock {
    enum {
        CLOCK_OF_UPTIME,
        CLOCK_OF_DATE,
        CLOCK_OF_PROCESS, /* A process's processor time. */
        CLOCK_OF_THREAD,  /* A thread's processor time. */
    } kind;
    pid_t id; /* Of the process or thread, for a clock of processor time. */
};

static inline bool clock_is_of_processor(struct clock clock)
{
    return clock.kind == CLOCK_OF_PROCESS || clock.kind == CLOCK_OF_THREAD;
}

uint64_t clock_cycles_to_nanoseconds(const struct kernel *kernel, uint64_t cycles);
/* Rounded up. */
uint64_t clock_nanoseconds_to_cycles(const struct kernel *kernel, uint64_t nanoseconds);

uint64_t clock_host_uptime(void);
/* The guest's monotonic clock, in nanoseconds. */
uint64_t clock_uptime(const struct kernel *kernel);
/* The time since 1970. */
struct timespec clock_date(const struct kernel *kernel);
/* As clock_date, for a program that asks. The summary then says that the date is virtual. */
struct timespec clock_tell_date(const struct kernel *kernel);
/* The virtual date at which a repeatable run begins. */
struct timespec clock_start_date(const struct kernel *kernel);
/* The processor time of a thread or a process, in nanoseconds. */
uint64_t clock_processor_time(const struct kernel *kernel, const struct processor_use *use);

/* The clock of a thread or process that is gone reads 0. */
uint64_t clock_now(const struct kernel *kernel, struct clock clock);
/* How long it is until the clock shows this time. TIME_NEVER gives TIME_NEVER. */
uint64_t clock_time_until(const struct kernel *kernel, struct clock clock, uint64_t time);

/* What clock_uptime will say when the clock shows this time. TIME_NEVER gives TIME_NEVER. */
uint64_t clock_deadline_at(const struct kernel *kernel, struct clock clock, uint64_t time);

/* Moves the clocks on for work that the thread has done. */
void clock_charge(struct thread *thread, struct cost cost);

/* How many idle nanoseconds would bring the run to the next edge of its window, or TIME_NEVER. */
uint64_t clock_time_to_window_edge(const struct kernel *kernel);
/* Moves the clocks on for time in which no thread ran. */
void clock_idle(struct kernel *kernel, uint64_t nanoseconds);
/* Under `exec`, gives the current thread the processor time that we have used since the last call. */
void clock_charge_host_time(struct kernel *kernel);

/* Fails for an invalid time. One that is centuries away becomes TIME_NEVER. */
int timespec_to_nanoseconds(const struct timespec *time, uint64_t *nanoseconds);
struct timespec timespec_from_nanoseconds(uint64_t nanoseconds);
