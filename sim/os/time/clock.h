/* The guest's time. In a repeatable run it is the cycles of all processes at the core's frequency, plus sleeps. */
#pragma once

#include <time.h>

#include "sim/os/base/kernel.h"

enum {
    CLOCK_TICKS_PER_SECOND = 100,
    MICROSECONDS_PER_SECOND = 1000000,
    NANOSECONDS_PER_MICROSECOND = 1000,
    NANOSECONDS_PER_SECOND = 1000000000,
    NANOSECONDS_PER_TICK = NANOSECONDS_PER_SECOND / CLOCK_TICKS_PER_SECOND,
};

/* What a guest's clock number stands for. */
struct clock {
    enum {
        CLOCK_OF_UPTIME,
        CLOCK_OF_DATE,
        CLOCK_OF_PROCESS, /* Processor time. */
        CLOCK_OF_THREAD,
    } kind;
    pid_t id; /* Of that process or thread. */
};

static inline bool clock_is_of_processor(struct clock clock)
{
    return clock.kind == CLOCK_OF_PROCESS || clock.kind == CLOCK_OF_THREAD;
}

uint64_t clock_cycles_to_nanoseconds(const struct kernel *kernel, uint64_t cycles);
/* Rounded up. */
uint64_t clock_nanoseconds_to_cycles(const struct kernel *kernel, uint64_t nanoseconds);

uint64_t clock_host_uptime(void);
/* CLOCK_MONOTONIC, in nanoseconds. */
uint64_t clock_uptime(const struct kernel *kernel);
/* CLOCK_REALTIME. */
struct timespec clock_date(const struct kernel *kernel);
/* The same, for a program that asks, which the summary then remarks on. */
struct timespec clock_tell_date(const struct kernel *kernel);
struct timespec clock_start_date(const struct kernel *kernel);
/* In nanoseconds: of a thread or a process. */
uint64_t clock_processor_time(const struct kernel *kernel, const struct processor_use *use);

int clock_identify(struct thread *thread, clockid_t number, struct clock *clock);
/* The clock of a thread or process that is gone reads 0. */
uint64_t clock_now(const struct kernel *kernel, struct clock clock);
/* Those two together. */
int clock_read(struct thread *thread, clockid_t number, uint64_t *nanoseconds);
/* For a time on the clock: how long it is until then, and what clock_uptime will then say. Both keep TIME_NEVER. */
uint64_t clock_time_until(const struct kernel *kernel, struct clock clock, uint64_t time);
uint64_t clock_deadline_at(const struct kernel *kernel, struct clock clock, uint64_t time);

/* These move the clocks: for guest code that has run, and for time in which none did. */
void clock_charge(struct thread *thread, struct cost cost);
void clock_idle(struct kernel *kernel, uint64_t nanoseconds);
/* Under `exec`, gives the current thread the processor time that we have used since the last call. */
void clock_charge_host_time(struct kernel *kernel);

/* Fails for an invalid time. One that is centuries away becomes TIME_NEVER. */
int timespec_to_nanoseconds(const struct timespec *time, uint64_t *nanoseconds);
struct timespec timespec_from_nanoseconds(uint64_t nanoseconds);
