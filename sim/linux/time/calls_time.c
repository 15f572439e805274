/* System calls that read the clocks or sleep. */
#include <sys/time.h>
#include <sys/times.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/syscall/results.h"
#include "sim/linux/syscall/row.h"
#include "sim/linux/time/clock_ids.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/pages/residency.h"
#include "sim/os/time/kernel_time.h"
#include "sim/posix/base/usage.h"

static struct timeval timeval_of(struct timespec time)
{
    return (struct timeval){ time.tv_sec, time.tv_nsec / NANOSECONDS_PER_MICROSECOND };
}

static int64_t sys_clock_gettime(struct thread *thread, const struct argument *arg)
{
    const struct kernel *kernel = kernel_of(thread);
    struct clock clock;
    if (clock_identify(thread, arg[0].value, &clock) < 0)
        return -EINVAL;
    *(struct timespec *)arg[1].data =
        clock.kind == CLOCK_OF_DATE ? clock_tell_date(kernel) : timespec_from_nanoseconds(clock_now(kernel, clock));
    return 0;
}

/* Every clock has a resolution of a nanosecond. It is read only to check that it exists. */
static int64_t sys_clock_getres(struct thread *thread, const struct argument *arg)
{
    uint64_t now;
    if (arg[1].data)
        *(struct timespec *)arg[1].data = timespec_from_nanoseconds(1);
    return clock_read(thread, arg[0].value, &now);
}

static int64_t sys_gettimeofday(struct thread *thread, const struct argument *arg)
{
    if (arg[0].data)
        *(struct timeval *)arg[0].data = timeval_of(clock_tell_date(kernel_of(thread)));
    return 0; /* The time zone stays zeroed. */
}

static int64_t sys_time(struct thread *thread, const struct argument *arg)
{
    int64_t seconds = clock_tell_date(kernel_of(thread)).tv_sec;
    if (arg[0].data)
        *(int64_t *)arg[0].data = seconds;
    return seconds;
}

static int64_t sys_times(struct thread *thread, const struct argument *arg)
{
    struct tms *times = arg[0].data;
    if (times) {
        struct split_time own = kernel_time_split(kernel_of(thread), &thread->process->use);
        struct split_time children = kernel_time_split(kernel_of(thread), &family_of(thread->process)->children_use);
        times->tms_utime = (clock_t)(own.user / NANOSECONDS_PER_TICK);
        times->tms_stime = (clock_t)(own.system / NANOSECONDS_PER_TICK);
        times->tms_cutime = (clock_t)(children.user / NANOSECONDS_PER_TICK);
        times->tms_cstime = (clock_t)(children.system / NANOSECONDS_PER_TICK);
    }
    return (int64_t)(clock_uptime(kernel_of(thread)) / NANOSECONDS_PER_TICK);
}

static int64_t sys_getrusage(struct thread *thread, const struct argument *arg)
{
    int64_t who = arg[0].value;
    struct rusage *usage = arg[1].data;
    if (who == RUSAGE_CHILDREN) {
        usage_report(kernel_of(thread), &family_of(thread->process)->children_use, usage);
        return 0;
    }
    if (who != RUSAGE_SELF && who != RUSAGE_THREAD)
        return -EINVAL;
    if (!kernel_of(thread)->repeatable)
        return host_result(getrusage(RUSAGE_SELF, usage));
    usage_report(kernel_of(thread), who == RUSAGE_SELF ? &thread->process->use : &thread->use, usage);
    usage->ru_maxrss = (long)(residency_track_peak(thread->process->space) >> 10);
    return 0;
}

static int64_t sys_clock_nanosleep(struct thread *thread, const struct argument *arg)
{
    struct kernel *kernel = kernel_of(thread);
    bool is_absolute = arg[1].value & TIMER_ABSTIME;
    struct clock clock;
    uint64_t time;
    if (clock_identify(thread, arg[0].value, &clock) < 0 || clock.kind == CLOCK_OF_THREAD ||
        timespec_to_nanoseconds(arg[2].data, &time) < 0)
        return -EINVAL;

    uint64_t deadline = wait_deadline(thread, is_absolute ? clock_time_until(kernel, clock, time) : time);
    if (wait_is_over(thread, deadline))
        return 0;

    int result = wait_park(thread, deadline, WAIT_INTERRUPTS);
    if (result == -EINTR && !is_absolute && arg[3].value != 0) {
        uint64_t left = clock_time_until(kernel, (struct clock){ .kind = CLOCK_OF_UPTIME }, deadline);
        struct timespec remaining = timespec_from_nanoseconds(left);
        guest_write_struct(thread, arg[3].value, arg[2].layout, &remaining);
    }
    return result;
}

/* clang-format off */
static const struct guest_field timezone_fields[] = {
    FIELD(struct timezone, tz_minuteswest, AT(0, 4)),
    FIELD(struct timezone, tz_dsttime,     AT(4, 4)),
};
static const struct guest_struct timezone_layout = {
    "linux/time.h", { EVERYWHERE("struct timezone") }, { EVERYWHERE(8) }, ROWS(timezone_fields),
};

static const struct guest_field tms_fields[] = {
    FIELD(struct tms, tms_utime,  WORD(0)),
    FIELD(struct tms, tms_stime,  WORD(1)),
    FIELD(struct tms, tms_cutime, WORD(2)),
    FIELD(struct tms, tms_cstime, WORD(3)),
};
static const struct guest_struct tms_layout = {
    "linux/times.h", { EVERYWHERE("struct tms") }, { BY_WORD_SIZE(16, 32) }, ROWS(tms_fields),
};

static const struct syscall rows[] = {
    SYSCALL(clock_gettime,          sys_clock_gettime,   INT(clockid), OUT(tp, timespec_layout)),
    SYSCALL(clock_gettime64,        sys_clock_gettime,   INT(clockid), OUT(tp, timespec64_layout)),
    SYSCALL(clock_getres,           sys_clock_getres,    INT(clockid), OUT_OR_NULL(res, timespec_layout)),
    SYSCALL(clock_getres_time64,    sys_clock_getres,    INT(clockid), OUT_OR_NULL(res, timespec64_layout)),
    SYSCALL(gettimeofday,           sys_gettimeofday,    OUT_OR_NULL(tv, timeval_layout),
                                                         OUT_OR_NULL(tz, timezone_layout)),
    SYSCALL(time,                   sys_time,            OUT_OR_NULL(tloc, long_layout)),
    SYSCALL(times,                  sys_times,           OUT_OR_NULL(buf, tms_layout)),
    SYSCALL(getrusage,              sys_getrusage,       INT(who), OUT(usage, rusage_layout)),
    SYSCALL(nanosleep,              sys_clock_nanosleep, IMPLIED(clockid, CLOCK_MONOTONIC), IMPLIED(flags, 0),
                                                         IN(request, timespec_layout), POINTER(remain)),
    SYSCALL(clock_nanosleep,        sys_clock_nanosleep, INT(clockid), HEX(flags), IN(request, timespec_layout),
                                                         POINTER(remain)),
    SYSCALL(clock_nanosleep_time64, sys_clock_nanosleep, INT(clockid), HEX(flags), IN(request, timespec64_layout),
                                                         POINTER(remain)),
    SYSCALL(clock_settime,          sys_privileged,      INT(clockid), IN(tp, timespec_layout)),
    SYSCALL(clock_settime64,        sys_privileged,      INT(clockid), IN(tp, timespec64_layout)),
    SYSCALL(settimeofday,           sys_privileged,      POINTER(tv), POINTER(tz)),
};
/* clang-format on */

const struct syscall_table time_calls = { ROWS(rows) };
