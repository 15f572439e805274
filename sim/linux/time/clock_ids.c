/* Maps the fixed clock numbers, and those that encode a process or a thread, to clocks. */
#include "sim/linux/time/clock_ids.h"

#include "sim/os/base/ids.h"

/* A negative number is a clock of processor time: ~ID << 3, plus CPU_CLOCK_PER_THREAD if the ID is a thread's. */
enum {
    CPU_CLOCK_ID_SHIFT = 3,
    CPU_CLOCK_PER_THREAD = 4,
};

static int identify_processor_clock(struct thread *thread, clockid_t number, struct clock *clock)
{
    pid_t id = ~(number >> CPU_CLOCK_ID_SHIFT);

    if (number & CPU_CLOCK_PER_THREAD) {
        const struct thread *owner = kernel_find_thread(thread, id);
        *clock = (struct clock){ CLOCK_OF_THREAD, owner ? owner->id : 0 };
        return owner && owner->process == thread->process ? 0 : -EINVAL;
    }
    const struct process *owner = kernel_find_process(thread, id);
    *clock = (struct clock){ CLOCK_OF_PROCESS, owner ? owner->id : 0 };
    return owner ? 0 : -EINVAL;
}

int clock_identify(struct thread *thread, clockid_t number, struct clock *clock)
{
    switch (number) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_REALTIME_ALARM:
    case CLOCK_TAI:
        *clock = (struct clock){ .kind = CLOCK_OF_DATE };
        return 0;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_BOOTTIME:
    case CLOCK_BOOTTIME_ALARM:
        *clock = (struct clock){ .kind = CLOCK_OF_UPTIME };
        return 0;
    case CLOCK_PROCESS_CPUTIME_ID:
        *clock = (struct clock){ CLOCK_OF_PROCESS, thread->process->id };
        return 0;
    case CLOCK_THREAD_CPUTIME_ID:
        *clock = (struct clock){ CLOCK_OF_THREAD, thread->id };
        return 0;
    default:
        return number < 0 ? identify_processor_clock(thread, number, clock) : -EINVAL;
    }
}

int clock_read(struct thread *thread, clockid_t number, uint64_t *nanoseconds)
{
    struct clock clock;
    if (clock_identify(thread, number, &clock) < 0)
        return -EINVAL;
    *nanoseconds = clock_now(kernel_of(thread), clock);
    return 0;
}
