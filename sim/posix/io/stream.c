/*
 * A descriptor that we opened has O_NONBLOCK. One that a host program also holds must not, since the flag is common to
 * both. So we ask poll first, and then write no more than its answer promises room for.
 */
#include "sim/posix/io/stream.h"

#include <limits.h>
#include <unistd.h>

#include "sim/os/sched/wait.h"
#include "sim/posix/io/host_file.h"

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

size_t stream_promised_room(const struct file *file)
{
    return file->is_terminal ? TERMINAL_ROOM : PIPE_BUF;
}

/* The host does not tell us of new data, so a watcher that wants edges looks afresh after each transfer. */
int64_t stream_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    (void)offset;
    file_notify_watchers(file, POLLIN);
    if (size > 0 && !file->never_blocks && !stream_poll(thread, file, POLLIN))
        return -EAGAIN;
    return host_result(read(file->host_fd, bytes, size));
}

int64_t stream_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset)
{
    (void)offset;
    file_notify_watchers(file, POLLOUT);
    if (file->is_terminal)
        progress_make_way(file->kernel->options->progress, bytes, size);
    if (file->never_blocks || size == 0)
        return host_result(write(file->host_fd, bytes, size));
    if (!stream_poll(thread, file, POLLOUT))
        return -EAGAIN;
    return host_result(write(file->host_fd, bytes, MIN(size, stream_promised_room(file))));
}

void stream_convert(struct file *file, int host_fd, const struct file_operations *operations)
{
    struct stat status;
    host_file_attach(file, host_fd, &status);
    file->operations = operations;
    file->never_blocks = true;
    file_notify(file, FILE_ALL_EVENTS); /* Its waiters must now wait on the host. */
}
