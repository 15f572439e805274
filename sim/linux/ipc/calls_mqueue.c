/* System calls for POSIX message queues. */
#include "sim/linux/abi/abi.h"
#include "sim/linux/netlink/netlink.h"
#include "sim/linux/syscall/row.h"
#include "sim/linux/time/event.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/ipc/named_queues.h"

static int64_t sys_mq_open(struct thread *thread, const struct argument *arg)
{
    return named_queue_open(thread, arg[0].text, (int)arg[1].value, arg[2].value, arg[3].data);
}

static int64_t sys_mq_unlink(struct thread *thread, const struct argument *arg)
{
    return named_queue_unlink(thread, arg[0].text);
}

/* Leaves the deadline in thread->call. The timeout is a date, or is null. */
static int set_deadline(struct thread *thread, const struct timespec *timeout)
{
    uint64_t date = TIME_NEVER;

    if (timeout && timespec_to_nanoseconds(timeout, &date) < 0 && !thread->call.is_retry)
        return -EINVAL;
    wait_deadline(thread, clock_time_until(kernel_of(thread), (struct clock){ .kind = CLOCK_OF_DATE }, date));
    return 0;
}

static int64_t sys_mq_timedsend(struct thread *thread, const struct argument *arg)
{
    if (set_deadline(thread, arg[4].data) < 0)
        return -EINVAL;
    return named_queue_send(thread, arg[0].file, arg[1].value, arg[2].value, arg[3].value, thread->call.deadline);
}

static int64_t sys_mq_timedreceive(struct thread *thread, const struct argument *arg)
{
    int unwanted;

    if (set_deadline(thread, arg[4].data) < 0)
        return -EINVAL;
    return named_queue_receive(thread, arg[0].file, arg[1].value, arg[2].value, arg[3].data ? arg[3].data : &unwanted,
                               thread->call.deadline);
}

static int64_t sys_mq_getsetattr(struct thread *thread, const struct argument *arg)
{
    const struct mq_attr *wanted = arg[1].data;
    struct file *file = arg[0].file;
    struct mq_attr unwanted;

    (void)thread;
    if (wanted && (wanted->mq_flags & ~O_NONBLOCK))
        return -EINVAL;

    int error = named_queue_attributes(file, arg[2].data ? arg[2].data : &unwanted);
    return error < 0 || !wanted ? error : file_set_flags(file, (file->flags & ~O_NONBLOCK) | (int)wanted->mq_flags);
}

/* The cookie's last byte says why it comes. */
static void post_cookie(struct queue_notice *notice, bool has_message)
{
    enum {
        NOTIFY_WOKENUP = 1,
        NOTIFY_REMOVED = 2,
    };
    notice->cookie[sizeof notice->cookie - 1] = has_message ? NOTIFY_WOKENUP : NOTIFY_REMOVED;
    netlink_post(notice->socket, notice->cookie, sizeof notice->cookie);
}

/* For SIGEV_THREAD, the event's number is a netlink socket, and its value is the address of the cookie. */
static int read_thread_notice(struct thread *thread, const struct signal_event *event, struct queue_notice *notice)
{
    if (guest_read(thread, event->value, notice->cookie, sizeof notice->cookie) < 0)
        return -EFAULT;
    notice->socket = descriptor_file(thread->process, event->number);
    if (!notice->socket)
        return -EBADF;
    if (!netlink_is_socket(notice->socket))
        return notice->socket->operations->socket ? -EINVAL : -ENOTSOCK;
    notice->post = post_cookie;
    return 0;
}

static int read_notice(struct thread *thread, const struct signal_event *event, struct queue_notice *notice)
{
    notice->method = event->notify;
    switch (event->notify) {
    case SIGEV_NONE:
        return 0;
    case SIGEV_SIGNAL:
        if (event->number < 0 || event->number > LINUX_LAST_SIGNAL)
            return -EINVAL;
        notice->signal = (struct signal_info){ .number = signal_to_host(event->number), .value = event->value };
        return 0;
    case SIGEV_THREAD:
        return read_thread_notice(thread, event, notice);
    default:
        return -EINVAL;
    }
}

/* The event is checked before the descriptor. */
static int64_t sys_mq_notify(struct thread *thread, const struct argument *arg)
{
    struct file *file = descriptor_file(thread->process, arg[0].value);
    struct queue_notice notice = { 0 };
    int error = arg[1].data ? read_notice(thread, arg[1].data, &notice) : 0;

    if (error < 0)
        return error;
    return file ? named_queue_notify(thread, file, arg[1].data ? &notice : NULL) : -EBADF;
}

/* clang-format off */
static const struct guest_field attr_fields[] = {
    FIELD(struct mq_attr, mq_flags,   WORD(0)),
    FIELD(struct mq_attr, mq_maxmsg,  WORD(1)),
    FIELD(struct mq_attr, mq_msgsize, WORD(2)),
    FIELD(struct mq_attr, mq_curmsgs, WORD(3)),
};
static const struct guest_struct attr_layout = {
    "linux/mqueue.h", { EVERYWHERE("struct mq_attr") }, { BY_WORD_SIZE(32, 64) }, ROWS(attr_fields),
};

static const struct syscall rows[] = {
    SYSCALL(mq_open,                sys_mq_open,         STRING(name), FLAGS(oflag, open_flags), MODE(mode),
                                                         IN_OR_NULL(attr, attr_layout)),
    SYSCALL(mq_unlink,              sys_mq_unlink,       STRING(name)),
    SYSCALL(mq_timedsend,           sys_mq_timedsend,    FD(mqdes), POINTER(msg_ptr), SIZE(msg_len), INT(msg_prio),
                                                         IN_OR_NULL(abs_timeout, timespec_layout)),
    SYSCALL(mq_timedsend_time64,    sys_mq_timedsend,    FD(mqdes), POINTER(msg_ptr), SIZE(msg_len), INT(msg_prio),
                                                         IN_OR_NULL(abs_timeout, timespec64_layout)),
    SYSCALL(mq_timedreceive,        sys_mq_timedreceive, FD(mqdes), POINTER(msg_ptr), SIZE(msg_len),
                                                         OUT_OR_NULL(msg_prio, int_layout),
                                                         IN_OR_NULL(abs_timeout, timespec_layout)),
    SYSCALL(mq_timedreceive_time64, sys_mq_timedreceive, FD(mqdes), POINTER(msg_ptr), SIZE(msg_len),
                                                         OUT_OR_NULL(msg_prio, int_layout),
                                                         IN_OR_NULL(abs_timeout, timespec64_layout)),
    SYSCALL(mq_getsetattr,          sys_mq_getsetattr,   FD(mqdes), IN_OR_NULL(newattr, attr_layout),
                                                         OUT_OR_NULL(oldattr, attr_layout)),
    SYSCALL(mq_notify,              sys_mq_notify,       INT(mqdes), IN_OR_NULL(sevp, signal_event_layout)),
};
/* clang-format on */

const struct syscall_table mqueue_calls = { ROWS(rows) };
