/*
 * A descriptor that we opened has O_NONBLOCK. One that a host program also holds must not, since the flag is common to
 * both. So we ask poll first, and then write no more than its answer promises room for.
 */
#include "sim/posix/io/stream.h"

#include <unistd.h>

#include "sim/linux/files/epoll.h"
#include "sim/linux/files/ioctl.h"
#include "sim/os/base/messages.h"
#include "sim/os/sched/host_sync.h"
#include "sim/os/sched/wait.h"
#include "sim/os/time/clock.h"
#include "sim/posix/fs/open.h"
#include "sim/posix/io/job_control.h"
#include "sim/posix/io/pipe.h"
#include "sim/posix/io/unflushed.h"

enum {
    TERMINAL_ROOM = 128, /* Half of a terminal's smallest buffer, since a newline may become two bytes. */
};

unsigned stream_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    (void)thread;
    struct pollfd entry = { .fd = file->host_fd, .events = (short)wanted };
    return poll(&entry, 1, 0) > 0 ? (unsigned)entry.revents : 0;
}

void stream_watch(struct thread *thread, struct file *file, unsigned wanted)
{
    wait_on_host(thread, file->host_fd, (short)wanted);
}

static size_t promised_room(const struct file *file)
{
    return file->is_terminal ? TERMINAL_ROOM : PIPE_BUF;
}

/* The host does not tell us of new data, so an edge-triggered epoll looks afresh after each transfer. */
int64_t stream_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    (void)offset;
    epoll_notify(file, POLLIN);
    if (size > 0 && !file->never_blocks && !stream_poll(thread, file, POLLIN))
        return -EAGAIN;
    return host_result(read(file->host_fd, bytes, size));
}

int64_t stream_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset)
{
    (void)offset;
    epoll_notify(file, POLLOUT);
    if (file->is_terminal)
        progress_make_way(file->kernel->options->progress, bytes, size);
    if (file->never_blocks || size == 0)
        return host_result(write(file->host_fd, bytes, size));
    if (!stream_poll(thread, file, POLLOUT))
        return -EAGAIN;
    return host_result(write(file->host_fd, bytes, MIN(size, promised_room(file))));
}

static int64_t device_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    if (!file->is_terminal)
        return stream_read(thread, file, bytes, size, offset);

    kernel_add_outside_input(kernel_of(thread), "a terminal's input");
    unflushed_show_prompt(thread->process);
    int64_t result = job_control_check_read(thread, file);
    if (result == 0)
        result = stream_read(thread, file, bytes, size, offset);
    return result == -EAGAIN ? terminal_await_input(thread, file) : result;
}

static int64_t device_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset)
{
    int64_t result = stream_write(thread, file, bytes, size, offset);
    if (result > 0 && file->is_terminal)
        job_control_note_typing(file, bytes, result);
    return result;
}

const struct file_operations stream_operations = {
    .read = device_read,
    .write = device_write,
    .stat = host_file_stat,
    .ioctl = terminal_ioctl,
    .poll = stream_poll,
    .watch = stream_watch,
    .close = job_control_note_close,
    .is_host_file = true,
};

static bool await(struct file *file, short event)
{
    epoll_notify(file, event);
    return host_sync_await(file->kernel, file->host_fd, event, !(file->flags & O_NONBLOCK));
}

/*
 * It fills the buffer, which hides how the writer split its data. But a writer that stops, or only trickles, may be
 * waiting for an answer to what it has sent, so the read then ends with that.
 */
static int64_t repeatable_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    (void)thread, (void)offset;
    size_t done = 0, next_renewal = 0;
    uint64_t since = 0;

    if (size > 0 && !await(file, POLLIN))
        return -EAGAIN;
    while (done < size) {
        int64_t count = host_result(read(file->host_fd, (char *)bytes + done, size - done));
        if (count <= 0)
            return done > 0 ? (int64_t)done : count;
        done += count;
        if (done >= next_renewal) {
            next_renewal = done + PIPE_BUF;
            since = clock_host_uptime();
        }
        if (done < size && !host_sync_await_more(file->kernel, file->host_fd, since))
            break;
    }
    return (int64_t)done;
}

static int64_t repeatable_write(struct thread *thread, struct file *file, const void *bytes, size_t size,
                                int64_t offset)
{
    (void)thread, (void)offset;
    bool is_disk_file = size > PIPE_BUF && lseek(file->host_fd, 0, SEEK_CUR) >= 0;
    size_t done = 0, piece = is_disk_file ? size : promised_room(file);
    while (done < size) {
        int64_t count = await(file, POLLOUT)
                            ? host_result(write(file->host_fd, (const char *)bytes + done, MIN(size - done, piece)))
                            : -EAGAIN;
        if (count < 0)
            return done > 0 ? (int64_t)done : count;
        done += count;
    }
    return (int64_t)done;
}

static unsigned direction_of(const struct file *file)
{
    return (file->flags & O_ACCMODE) == O_RDONLY ? POLLIN : POLLOUT;
}

/* It never says POLLHUP or POLLERR, since that would tell when the other program ended. The next transfer will. */
static unsigned repeatable_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    unsigned event = wanted & direction_of(file);
    if (event == POLLIN && file->is_terminal)
        kernel_add_outside_input(kernel_of(thread), "a terminal's input");
    return event && host_sync_await(file->kernel, file->host_fd, (short)event, false) ? event : 0;
}

static void repeatable_watch(struct thread *thread, struct file *file, unsigned wanted)
{
    if (wanted & direction_of(file))
        stream_watch(thread, file, direction_of(file));
}

const struct file_operations repeatable_stream_operations = {
    .read = repeatable_read,
    .write = repeatable_write,
    .stat = pipe_stat,
    .poll = repeatable_poll,
    .watch = repeatable_watch,
};

const struct file_operations typed_stream_operations = {
    .read = device_read,
    .stat = pipe_stat,
    .poll = repeatable_poll,
    .watch = repeatable_watch,
};

void stream_convert(struct file *file, int host_fd, const struct file_operations *operations)
{
    struct stat status;
    host_file_attach(file, host_fd, &status);
    file->operations = operations;
    file->never_blocks = true;
    file_notify(file, FILE_ALL_EVENTS); /* Its waiters must now wait on the host. */
}
