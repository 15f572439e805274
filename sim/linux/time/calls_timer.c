/* System calls for timers that send signals. */
#include <sys/time.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/syscall/row.h"
#include "sim/linux/time/clock_ids.h"
#include "sim/linux/time/event.h"
#include "sim/os/base/ids.h"
#include "sim/posix/signal/interval_timer.h"

/* Rounded up, so that a timer that is still running never looks stopped. */
static struct timeval to_timeval(uint64_t nanoseconds)
{
    uint64_t microseconds = (nanoseconds + NANOSECONDS_PER_MICROSECOND - 1) / NANOSECONDS_PER_MICROSECOND;
    return (struct timeval){ microseconds / MICROSECONDS_PER_SECOND, microseconds % MICROSECONDS_PER_SECOND };
}

static bool from_timeval(struct timeval time, uint64_t *nanoseconds)
{
    if (time.tv_usec < 0 || time.tv_usec >= MICROSECONDS_PER_SECOND)
        return false;

    struct timespec finer = { time.tv_sec, time.tv_usec * NANOSECONDS_PER_MICROSECOND };
    return timespec_to_nanoseconds(&finer, nanoseconds) == 0;
}

static struct itimerval read_itimer(const struct interval_timer *timer)
{
    struct timer_setting setting = interval_timer_get(timer);
    return (struct itimerval){ .it_value = to_timeval(setting.value), .it_interval = to_timeval(setting.interval) };
}

static int64_t sys_getitimer(struct thread *thread, const struct argument *arg)
{
    const struct interval_timer *timer = interval_timer_of_itimer(thread->process, arg[0].value);
    if (!timer)
        return -EINVAL;
    *(struct itimerval *)arg[1].data = read_itimer(timer);
    return 0;
}

static int64_t sys_setitimer(struct thread *thread, const struct argument *arg)
{
    struct interval_timer *timer = interval_timer_of_itimer(thread->process, arg[0].value);
    const struct itimerval *wanted = arg[1].data;
    struct timer_setting setting = { 0 };

    if (!timer || (wanted && !(from_timeval(wanted->it_value, &setting.value) &&
                               from_timeval(wanted->it_interval, &setting.interval))))
        return -EINVAL;
    if (arg[2].data)
        *(struct itimerval *)arg[2].data = read_itimer(timer);
    interval_timer_set(timer, setting, false);
    return 0;
}

static int64_t sys_alarm(struct thread *thread, const struct argument *arg)
{
    struct interval_timer *timer = interval_timer_of_itimer(thread->process, ITIMER_REAL);
    uint64_t left = interval_timer_get(timer).value;

    interval_timer_set(timer, (struct timer_setting){ .value = arg[0].value * NANOSECONDS_PER_SECOND }, false);
    /* The time left is rounded to the nearest second, but never to 0, which would mean that no alarm was set. */
    return left == 0 ? 0 : MAX((left + NANOSECONDS_PER_SECOND / 2) / NANOSECONDS_PER_SECOND, 1);
}

static bool is_valid_event(struct thread *thread, const struct signal_event *event)
{
    const struct thread *receiver = event->thread_id ? kernel_find_thread(thread, event->thread_id) : NULL;

    if (event->notify == SIGEV_NONE)
        return true;
    if (event->number < 1 || event->number > LINUX_LAST_SIGNAL)
        return false;
    if (event->notify == SIGEV_THREAD_ID)
        return receiver && receiver->process == thread->process;
    return event->notify == SIGEV_SIGNAL || event->notify == SIGEV_THREAD;
}

static int64_t sys_timer_create(struct thread *thread, const struct argument *arg)
{
    struct process *process = thread->process;
    int id = process_signals(process)->timers_created;
    /*
     * With no sigevent, the timer sends SIGALRM with its own ID as sival_int. That is the first four bytes of the
     * value, and so its upper half on a big-endian 64-bit ABI.
     */
    uint64_t id_as_value = process->guest->big_endian && word_size_of(thread) == 8 ? (uint64_t)id << 32 : (uint64_t)id;
    struct signal_event usual = { .value = id_as_value, .number = signal_to_guest(SIGALRM), .notify = SIGEV_SIGNAL };
    const struct signal_event *event = arg[1].data ? arg[1].data : &usual;
    struct clock clock;

    if (clock_identify(thread, arg[0].value, &clock) < 0 || !is_valid_event(thread, event))
        return -EINVAL;

    struct signal_info signal = { .number = event->notify == SIGEV_NONE ? 0 : signal_to_host(event->number),
                                  .value = event->value };
    int result = interval_timer_create(process, clock, signal, event->notify == SIGEV_THREAD_ID ? event->thread_id : 0);
    *(int *)arg[2].data = result;
    return MIN(result, 0);
}

/* A timer from timer_create, or null. Negative IDs are refused, since they would reach the timers of setitimer. */
static struct interval_timer *find_timer(const struct thread *thread, int64_t id)
{
    return id >= 0 ? interval_timer_find(thread->process, id) : NULL;
}

static struct itimerspec read_timer(const struct interval_timer *timer)
{
    struct timer_setting setting = interval_timer_get(timer);
    return (struct itimerspec){
        .it_value = timespec_from_nanoseconds(setting.value),
        .it_interval = timespec_from_nanoseconds(setting.interval),
    };
}

static int64_t sys_timer_gettime(struct thread *thread, const struct argument *arg)
{
    const struct interval_timer *timer = find_timer(thread, arg[0].value);
    if (!timer)
        return -EINVAL;
    *(struct itimerspec *)arg[1].data = read_timer(timer);
    return 0;
}

static int64_t sys_timer_settime(struct thread *thread, const struct argument *arg)
{
    struct interval_timer *timer = find_timer(thread, arg[0].value);
    const struct itimerspec *wanted = arg[2].data;
    struct timer_setting setting;

    if (!timer || timespec_to_nanoseconds(&wanted->it_value, &setting.value) < 0 ||
        timespec_to_nanoseconds(&wanted->it_interval, &setting.interval) < 0)
        return -EINVAL;
    if (arg[3].data)
        *(struct itimerspec *)arg[3].data = read_timer(timer);
    interval_timer_set(timer, setting, arg[1].value & TIMER_ABSTIME);
    return 0;
}

static int64_t sys_timer_getoverrun(struct thread *thread, const struct argument *arg)
{
    const struct interval_timer *timer = find_timer(thread, arg[0].value);
    return timer ? timer->last_overrun : -EINVAL;
}

static int64_t sys_timer_delete(struct thread *thread, const struct argument *arg)
{
    struct interval_timer *timer = find_timer(thread, arg[0].value);
    if (!timer)
        return -EINVAL;
    interval_timer_delete(timer);
    return 0;
}

/* clang-format off */
static const struct guest_field itimerval_fields[] = {
    FIELD(struct itimerval, it_interval.tv_sec,  WORD(0)),
    FIELD(struct itimerval, it_interval.tv_usec, WORD(1)),
    FIELD(struct itimerval, it_value.tv_sec,     WORD(2)),
    FIELD(struct itimerval, it_value.tv_usec,    WORD(3)),
};
static const struct guest_struct itimerval_layout = {
    "linux/time_types.h", { EVERYWHERE("struct __kernel_old_itimerval") }, { BY_WORD_SIZE(16, 32) },
    ROWS(itimerval_fields),
};

static const struct guest_field event_fields[] = {
    /* {offset, bytes} on                                                 arm      aarch64  ppc      ppc64 */
    FIELD_NAMED("sigev_value",            struct signal_event, value,     WORD(0)),
    FIELD_NAMED("sigev_signo",            struct signal_event, number,    {4, 4},  {8, 4},  {4, 4},  {8, 4}),
    FIELD_NAMED("sigev_notify",           struct signal_event, notify,    {8, 4},  {12, 4}, {8, 4},  {12, 4}),
    FIELD_NAMED("sigev_notify_thread_id", struct signal_event, thread_id, {12, 4}, {16, 4}, {12, 4}, {16, 4}),
};
const struct guest_struct signal_event_layout = {
    "asm/siginfo.h", { EVERYWHERE("struct sigevent") }, { EVERYWHERE(64) }, ROWS(event_fields),
};

static const struct syscall rows[] = {
    SYSCALL(alarm,            sys_alarm,            HEX(seconds)),
    SYSCALL(getitimer,        sys_getitimer,        INT(which), OUT(curr_value, itimerval_layout)),
    SYSCALL(setitimer,        sys_setitimer,        INT(which), IN_OR_NULL(new_value, itimerval_layout),
                                                    OUT_OR_NULL(old_value, itimerval_layout)),
    SYSCALL(timer_create,     sys_timer_create,     INT(clockid), IN_OR_NULL(sevp, signal_event_layout),
                                                    OUT(timerid, int_layout)),
    SYSCALL(timer_gettime,    sys_timer_gettime,    INT(timerid), OUT(curr_value, itimerspec_layout)),
    SYSCALL(timer_gettime64,  sys_timer_gettime,    INT(timerid), OUT(curr_value, itimerspec64_layout)),
    SYSCALL(timer_settime,    sys_timer_settime,    INT(timerid), HEX(flags), IN(new_value, itimerspec_layout),
                                                    OUT_OR_NULL(old_value, itimerspec_layout)),
    SYSCALL(timer_settime64,  sys_timer_settime,    INT(timerid), HEX(flags), IN(new_value, itimerspec64_layout),
                                                    OUT_OR_NULL(old_value, itimerspec64_layout)),
    SYSCALL(timer_getoverrun, sys_timer_getoverrun, INT(timerid)),
    SYSCALL(timer_delete,     sys_timer_delete,     INT(timerid)),
};
/* clang-format on */

const struct syscall_table timer_calls = { ROWS(rows) };
