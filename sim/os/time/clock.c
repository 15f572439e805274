/* Works out each clock from the count of cycles, or under `exec` from the host's clocks. */
#include "sim/os/time/clock.h"

#include "cpu/engine/window.h"
#include "sim/os/base/ids.h"

int timespec_to_nanoseconds(const struct timespec *time, uint64_t *nanoseconds)
{
    if (time->tv_sec < 0 || time->tv_nsec < 0 || time->tv_nsec >= NANOSECONDS_PER_SECOND)
        return -EINVAL;
    *nanoseconds = MIN((uint128)time->tv_sec * NANOSECONDS_PER_SECOND + time->tv_nsec, TIME_NEVER);
    return 0;
}

struct timespec timespec_from_nanoseconds(uint64_t nanoseconds)
{
    return (struct timespec){ nanoseconds / NANOSECONDS_PER_SECOND, nanoseconds % NANOSECONDS_PER_SECOND };
}

static uint64_t host_clock(clockid_t clock)
{
    struct timespec time = { 0 };
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * NANOSECONDS_PER_SECOND + time.tv_nsec;
}

uint64_t clock_cycles_to_nanoseconds(const struct kernel *kernel, uint64_t cycles)
{
    return (uint128)cycles * NANOSECONDS_PER_MICROSECOND / kernel->mhz;
}

uint64_t clock_nanoseconds_to_cycles(const struct kernel *kernel, uint64_t nanoseconds)
{
    uint128 rounded_up = (uint128)nanoseconds * kernel->mhz + NANOSECONDS_PER_MICROSECOND - 1;
    return MIN(rounded_up / NANOSECONDS_PER_MICROSECOND, UINT64_MAX);
}

uint64_t clock_host_uptime(void)
{
    return host_clock(CLOCK_MONOTONIC);
}

uint64_t clock_uptime(const struct kernel *kernel)
{
    if (!kernel->repeatable)
        return clock_host_uptime();
    return clock_cycles_to_nanoseconds(kernel, kernel->cycles) + kernel->idle_nanoseconds;
}

static uint64_t date_in_nanoseconds(const struct kernel *kernel)
{
    if (!kernel->repeatable)
        return host_clock(CLOCK_REALTIME);
    return (uint64_t)start_date_seconds(kernel->options->date) * NANOSECONDS_PER_SECOND + clock_uptime(kernel);
}

struct timespec clock_date(const struct kernel *kernel)
{
    return timespec_from_nanoseconds(date_in_nanoseconds(kernel));
}

struct timespec clock_tell_date(const struct kernel *kernel)
{
    kernel->options->date->was_read = true;
    return clock_date(kernel);
}

struct timespec clock_start_date(const struct kernel *kernel)
{
    return (struct timespec){ .tv_sec = start_date_seconds(kernel->options->date) };
}

void clock_charge(struct thread *thread, struct cost cost)
{
    thread->use.cycles += cost.cycles;
    thread->process->use.cycles += cost.cycles;
    kernel_of(thread)->cycles += cost.cycles;
    kernel_of(thread)->system->on_work(kernel_of(thread), cost.cycles);
}

void clock_charge_host_time(struct kernel *kernel)
{
    struct thread *thread = kernel->scheduler.current;
    if (kernel->repeatable || !thread)
        return;

    uint64_t spent = host_clock(CLOCK_PROCESS_CPUTIME_ID) - kernel->host_time_charged;
    kernel->host_time_charged += spent;
    thread->use.host_nanoseconds += spent;
    thread->process->use.host_nanoseconds += spent;
}

uint64_t clock_processor_time(const struct kernel *kernel, const struct processor_use *use)
{
    if (kernel->repeatable)
        return clock_cycles_to_nanoseconds(kernel, use->cycles);

    const struct thread *current = kernel->scheduler.current;
    /* The running thread and its process have also used the host time that has not been charged yet. */
    bool is_running = current && (use == &current->use || use == &current->process->use);
    return use->host_nanoseconds + (is_running ? host_clock(CLOCK_PROCESS_CPUTIME_ID) - kernel->host_time_charged : 0);
}

uint64_t clock_now(const struct kernel *kernel, struct clock clock)
{
    if (!clock_is_of_processor(clock))
        return clock.kind == CLOCK_OF_DATE ? date_in_nanoseconds(kernel) : clock_uptime(kernel);

    const struct id_entry *entry = kernel_id_entry(kernel, clock.id);
    if (clock.kind == CLOCK_OF_THREAD)
        return entry->thread ? clock_processor_time(kernel, &entry->thread->use) : 0;
    return entry->process ? clock_processor_time(kernel, &entry->process->use) : 0;
}

uint64_t clock_time_until(const struct kernel *kernel, struct clock clock, uint64_t time)
{
    if (time == TIME_NEVER)
        return TIME_NEVER;

    uint64_t now = clock_now(kernel, clock);
    return time - MIN(time, now);
}

uint64_t clock_deadline_at(const struct kernel *kernel, struct clock clock, uint64_t time)
{
    uint64_t duration = clock_time_until(kernel, clock, time);
    return time_add(clock_uptime(kernel), duration);
}

uint64_t clock_time_to_window_edge(const struct kernel *kernel)
{
    uint64_t cycles = engine_cycles_to_pause(kernel->engine);

    if (cycles == CYCLE_NEVER)
        return TIME_NEVER;
    /* It is rounded down, and the last nanosecond is then asked for by itself. */
    return MAX(MIN((uint128)cycles * NANOSECONDS_PER_MICROSECOND / kernel->mhz, TIME_NEVER - 1), 1);
}

void clock_idle(struct kernel *kernel, uint64_t nanoseconds)
{
    kernel->system->on_idle(kernel);
    kernel->idle_nanoseconds = time_add(kernel->idle_nanoseconds, nanoseconds);
    engine_set_idle_cycles(kernel->engine, clock_nanoseconds_to_cycles(kernel, kernel->idle_nanoseconds));
}
