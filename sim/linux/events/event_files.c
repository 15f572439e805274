/* Files that turn an event into something to read: eventfd, timerfd and signalfd. */
#include "sim/linux/events/event_files.h"

#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/frames/info.h"
#include "sim/linux/syscall/row.h"
#include "sim/linux/time/clock_ids.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/sched/wait.h"
#include "sim/os/time/timer.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/signal/queue.h"

#define MAX_EVENT_COUNT (UINT64_MAX - 1)

enum {
    COUNT_SIZE = sizeof(uint64_t),
    CREATION_FLAGS = O_CLOEXEC | O_NONBLOCK,
};

static void *create(struct thread *thread, const struct file_operations *operations, size_t size, int64_t flags)
{
    return file_create_anonymous(kernel_of(thread), operations, size, O_RDWR | (flags & O_NONBLOCK));
}

static int64_t give_count(const struct thread *thread, void *bytes, uint64_t count)
{
    write_uint(bytes, COUNT_SIZE, thread->process->guest->big_endian, count);
    return COUNT_SIZE;
}

/* ---- eventfd ---- */

struct event_file {
    struct file file;
    uint64_t count;
    bool is_semaphore;
};

static int64_t event_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    (void)offset;
    struct event_file *event = (struct event_file *)file;
    if (size < COUNT_SIZE)
        return -EINVAL;
    if (event->count == 0)
        return -EAGAIN;

    uint64_t taken = event->is_semaphore ? 1 : event->count;
    event->count -= taken;
    file_notify(file, POLLOUT);
    return give_count(thread, bytes, taken);
}

static int64_t event_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset)
{
    (void)offset;
    struct event_file *event = (struct event_file *)file;
    if (size != COUNT_SIZE)
        return -EINVAL;

    uint64_t added = read_uint(bytes, COUNT_SIZE, thread->process->guest->big_endian);
    if (added > MAX_EVENT_COUNT - event->count)
        return added > MAX_EVENT_COUNT ? -EINVAL : -EAGAIN;
    event->count += added;
    file_notify(file, POLLIN);
    return COUNT_SIZE;
}

static unsigned event_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    (void)thread, (void)wanted;
    uint64_t count = ((struct event_file *)file)->count;
    return (count > 0 ? POLLIN : 0) | (count < MAX_EVENT_COUNT ? POLLOUT : 0);
}

static const struct file_operations event_operations = {
    .read = event_read,
    .write = event_write,
    .stat = file_stat_anonymous,
    .poll = event_poll,
};

bool file_is_eventfd(const struct file *file)
{
    return file->operations == &event_operations;
}

void eventfd_signal(struct file *file)
{
    struct event_file *event = (struct event_file *)file;

    event->count += event->count < MAX_EVENT_COUNT;
    file_notify(file, POLLIN);
}

static int64_t sys_eventfd(struct thread *thread, const struct argument *arg)
{
    int64_t flags = arg[1].value;
    if (flags & ~(CREATION_FLAGS | EFD_SEMAPHORE))
        return -EINVAL;

    struct event_file *event = create(thread, &event_operations, sizeof *event, flags);
    event->count = arg[0].value;
    event->is_semaphore = flags & EFD_SEMAPHORE;
    return descriptor_add(thread->process, &event->file, 0, flags & O_CLOEXEC);
}

/* ---- timerfd ---- */

/* Expirations are worked out when they are asked for, so a timer that nobody reads costs nothing. */
struct timer_file {
    struct file file;
    clockid_t clock;
    uint64_t first_unread; /* The time of the first expiry not yet read: on clock_uptime, or TIME_NEVER. */
    uint64_t interval;
    struct timer timer;
};

static uint64_t expirations(const struct timer_file *timer, uint64_t now)
{
    if (now < timer->first_unread)
        return 0;
    return timer->interval ? 1 + (now - timer->first_unread) / timer->interval : 1;
}

static uint64_t next_expiry(const struct timer_file *timer, uint64_t now)
{
    uint64_t count = expirations(timer, now);
    return count > 0 && !timer->interval ? TIME_NEVER : time_add(timer->first_unread, count * timer->interval);
}

static void expire(struct kernel *kernel, struct timer *timer)
{
    (void)kernel;
    file_notify(&CONTAINER_OF(timer, struct timer_file, timer)->file, POLLIN);
}

static void arm(struct timer_file *timer, uint64_t deadline)
{
    timer->first_unread = deadline;
    timer_start(timer->file.kernel, &timer->timer, deadline, expire);
}

static int64_t timer_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    (void)offset;
    struct timer_file *timer = (struct timer_file *)file;
    uint64_t now = clock_uptime(file->kernel), count = expirations(timer, now);
    if (size < COUNT_SIZE)
        return -EINVAL;
    if (count == 0)
        return -EAGAIN;
    arm(timer, next_expiry(timer, now));
    return give_count(thread, bytes, count);
}

static unsigned timer_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    (void)thread, (void)wanted;
    return expirations((struct timer_file *)file, clock_uptime(file->kernel)) > 0 ? POLLIN : 0;
}

static void timer_close(struct file *file)
{
    timer_stop(file->kernel, &((struct timer_file *)file)->timer);
}

static const struct file_operations timer_operations = {
    .read = timer_read,
    .stat = file_stat_anonymous,
    .poll = timer_poll,
    .close = timer_close,
};

static int64_t sys_timerfd_create(struct thread *thread, const struct argument *arg)
{
    int64_t clock = arg[0].value, flags = arg[1].value;
    if ((flags & ~CREATION_FLAGS) || (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC && clock != CLOCK_BOOTTIME))
        return -EINVAL;

    struct timer_file *timer = create(thread, &timer_operations, sizeof *timer, flags);
    timer->clock = (clockid_t)clock;
    timer->first_unread = TIME_NEVER;
    return descriptor_add(thread->process, &timer->file, 0, flags & O_CLOEXEC);
}

/* Stores the time left and the interval, unless `setting` is null. Fails if the file is no timerfd. */
static int describe_timer(struct file *file, struct itimerspec *setting)
{
    if (file->operations != &timer_operations)
        return -EINVAL;

    const struct timer_file *timer = (struct timer_file *)file;
    uint64_t now = clock_uptime(file->kernel), next = next_expiry(timer, now);
    if (setting) {
        setting->it_value = timespec_from_nanoseconds(next == TIME_NEVER ? 0 : next - now);
        setting->it_interval = timespec_from_nanoseconds(timer->interval);
    }
    return 0;
}

static int64_t sys_timerfd_gettime(struct thread *thread, const struct argument *arg)
{
    (void)thread;
    return describe_timer(arg[0].file, arg[1].data);
}

static int64_t sys_timerfd_settime(struct thread *thread, const struct argument *arg)
{
    const struct itimerspec *setting = arg[2].data;
    uint64_t value, interval, origin = 0;
    if ((arg[1].value & ~(TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET)) ||
        timespec_to_nanoseconds(&setting->it_value, &value) < 0 ||
        timespec_to_nanoseconds(&setting->it_interval, &interval) < 0 || describe_timer(arg[0].file, arg[3].data) < 0)
        return -EINVAL;

    struct timer_file *timer = (struct timer_file *)arg[0].file;
    if (arg[1].value & TFD_TIMER_ABSTIME)
        clock_read(thread, timer->clock, &origin);
    uint64_t now = clock_uptime(kernel_of(thread));
    timer->interval = interval;
    /*
     * `origin` is the timer's clock now, or 0 for a relative time. A time in the past keeps its distance from now, so
     * that the intervals since then count as expirations.
     */
    if (value == 0 || value == TIME_NEVER)
        arm(timer, TIME_NEVER);
    else
        arm(timer, value >= origin ? time_add(now, value - origin) : now - MIN(now, origin - value));
    return 0;
}

/* ---- signalfd ---- */

struct signal_file {
    struct file file;
    uint64_t set;
};

/* struct signalfd_siginfo is the same everywhere, apart from its byte order. */
static void encode_signal(const struct thread *thread, struct signal_info info, uint8_t *record)
{
    bool big_endian = thread->process->guest->big_endian;
    bool int_is_upper_half = big_endian && word_size_of(thread) == 8; /* sival_int shares sival_ptr's first bytes. */
    bool names_timer = info.code == SI_TIMER; /* The signals of setitimer have no si_tid, though we give them an ID. */
    /* clang-format off */
#define PLACE(member) offsetof(struct signalfd_siginfo, member), sizeof MEMBER(struct signalfd_siginfo, member)
    const struct { size_t offset, size; uint64_t value; } fields[] = {
        { PLACE(ssi_signo),   info.number },
        { PLACE(ssi_errno),   info.error },
        { PLACE(ssi_code),    info.code },
        { PLACE(ssi_pid),     info.process_id },
        { PLACE(ssi_uid),     info.user_id },
        { PLACE(ssi_fd),      info.descriptor },
        { PLACE(ssi_tid),     names_timer ? info.timer_id : 0 },
        { PLACE(ssi_band),    info.band },
        { PLACE(ssi_overrun), names_timer ? info.overrun : 0 },
        { PLACE(ssi_status),  info.status },
        { PLACE(ssi_int),     int_is_upper_half ? info.value >> 32 : info.value },
        { PLACE(ssi_ptr),     info.value },
        { PLACE(ssi_utime),   info.user_time },
        { PLACE(ssi_stime),   info.system_time },
        { PLACE(ssi_addr),    info.address },
    };
    /* clang-format on */
    memset(record, 0, sizeof(struct signalfd_siginfo));
    for (size_t i = 0; i < COUNT(fields); i++)
        write_uint(record + fields[i].offset, fields[i].size, big_endian, fields[i].value);
}

static int64_t signal_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    (void)offset;
    const size_t record_size = sizeof(struct signalfd_siginfo);
    struct signal_info info;
    size_t done = 0;
    if (size < record_size)
        return -EINVAL;
    for (; done + record_size <= size && signal_take(thread, ((struct signal_file *)file)->set, &info);
         done += record_size)
        encode_signal(thread, signal_info_to_guest(&info), (uint8_t *)bytes + done);
    if (done == 0)
        return -EAGAIN;
    file_notify(file, POLLIN); /* So that the next signal is a new edge. */
    return (int64_t)done;
}

static unsigned signal_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    (void)wanted;
    return signal_pending(thread) & ((struct signal_file *)file)->set ? POLLIN : 0;
}

static void signal_watch(struct thread *thread, struct file *file, unsigned wanted)
{
    (void)file, (void)wanted;
    wait_on(thread, &process_signals(thread->process)->arrivals);
}

static const struct file_operations signal_operations = {
    .read = signal_read,
    .stat = file_stat_anonymous,
    .poll = signal_poll,
    .watch = signal_watch,
};

static int64_t sys_signalfd(struct thread *thread, const struct argument *arg)
{
    /* A descriptor of -1 asks for a new signalfd. Any other names a signalfd whose set is to be replaced. */
    int64_t number = arg[0].value, flags = arg[3].value;
    if (arg[2].value != guest_struct_size(thread, &sigset_layout) || (flags & ~CREATION_FLAGS))
        return -EINVAL;

    struct file *file = number == -1 ? create(thread, &signal_operations, sizeof(struct signal_file), flags)
                                     : descriptor_file(thread->process, number);
    if (!file || file->operations != &signal_operations)
        return file ? -EINVAL : -EBADF;
    ((struct signal_file *)file)->set = signal_words_to_host(arg[1].data) & ~SIGNALS_UNBLOCKABLE;
    file_notify(file, POLLIN);
    return number == -1 ? descriptor_add(thread->process, file, 0, flags & O_CLOEXEC) : number;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(eventfd,           sys_eventfd,         HEX(initval), IMPLIED(flags, 0)),
    SYSCALL(eventfd2,          sys_eventfd,         HEX(initval), HEX(flags)),
    SYSCALL(timerfd_create,    sys_timerfd_create,  INT(clockid), HEX(flags)),
    SYSCALL(timerfd_gettime,   sys_timerfd_gettime, FD(fd), OUT(curr_value, itimerspec_layout)),
    SYSCALL(timerfd_gettime64, sys_timerfd_gettime, FD(fd), OUT(curr_value, itimerspec64_layout)),
    SYSCALL(timerfd_settime,   sys_timerfd_settime, FD(fd), HEX(flags), IN(new_value, itimerspec_layout),
                                                    OUT_OR_NULL(old_value, itimerspec_layout)),
    SYSCALL(timerfd_settime64, sys_timerfd_settime, FD(fd), HEX(flags), IN(new_value, itimerspec64_layout),
                                                    OUT_OR_NULL(old_value, itimerspec64_layout)),
    SYSCALL(signalfd,          sys_signalfd,        INT(fd), IN(mask, sigset_layout), SIZE(sizemask),
                                                    IMPLIED(flags, 0)),
    SYSCALL(signalfd4,         sys_signalfd,        INT(fd), IN(mask, sigset_layout), SIZE(sizemask), HEX(flags)),
};
/* clang-format on */

const struct syscall_table event_file_calls = { ROWS(rows) };
