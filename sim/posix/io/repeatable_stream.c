/* Makes the run stand still until a whole transfer can be made. */
#include "sim/posix/io/repeatable_stream.h"

#include <limits.h>
#include <unistd.h>

#include "sim/os/base/messages.h"
#include "sim/os/sched/host_sync.h"
#include "sim/os/time/clock.h"
#include "sim/posix/io/stream.h"

/*
 * Whether the event comes, at once or while the run stands still. The host does not tell us of new data or room, so
 * edge-triggered watchers are told to look afresh.
 */
static bool await(struct file *file, short event)
{
    file_notify_watchers(file, event);
    return host_sync_await(file->kernel, file->host_fd, event, !(file->flags & O_NONBLOCK));
}

/*
 * Reads until the buffer is full, which hides how the writer split its data. But a writer that stops, or only trickles,
 * may be waiting for an answer to what it has sent, so the read then returns what it has.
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
        if (done >= next_renewal) { /* Each PIPE_BUF bytes restart the limit on waiting. */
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
    /* A file that can seek never blocks, so it takes all at once. Any other gets only as much as poll promises. */
    bool is_disk_file = size > PIPE_BUF && lseek(file->host_fd, 0, SEEK_CUR) >= 0;
    size_t done = 0, piece = is_disk_file ? size : stream_promised_room(file);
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
unsigned repeatable_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    unsigned event = wanted & direction_of(file);
    if (event == POLLIN && file->is_terminal)
        kernel_add_outside_input(kernel_of(thread), "a terminal's input");
    return event && host_sync_await(file->kernel, file->host_fd, (short)event, false) ? event : 0;
}

void repeatable_watch(struct thread *thread, struct file *file, unsigned wanted)
{
    if (wanted & direction_of(file))
        stream_watch(thread, file, direction_of(file));
}

const struct file_operations repeatable_stream_operations = {
    .read = repeatable_read,
    .write = repeatable_write,
    .stat = file_stat_pipe,
    .poll = repeatable_poll,
    .watch = repeatable_watch,
};
