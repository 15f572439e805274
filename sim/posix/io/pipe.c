/* A pipe is one buffer with two ends. */
#include "sim/posix/io/pipe.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "sim/posix/disk/inodes.h"
#include "sim/posix/io/device.h"
#include "sim/posix/io/stream.h"
#include "support/base/alloc.h"

enum {
    DEFAULT_PAGES = 16,
};

/* Linux rounds a size up to a power of two in 32 bits. It calls a size past this one invalid, not just forbidden. */
#define MAX_VALID_CAPACITY (1U << 31)

struct pipe {
    struct file *reader, *writer; /* Null once closed. */
    uint8_t *buffer;
    size_t start, size, capacity; /* The unread bytes are the `size` from `start` on. They never wrap round. */
};

struct pipe_end {
    struct file file;
    struct pipe *pipe;
};

static struct pipe *pipe_of(const struct file *file)
{
    return ((const struct pipe_end *)file)->pipe;
}

int64_t pipe_peek(struct file *reader, const uint8_t **bytes, size_t size)
{
    const struct pipe *pipe = pipe_of(reader);
    *bytes = pipe->buffer + pipe->start;
    return pipe->size == 0 && pipe->writer && size > 0 ? -EAGAIN : (int64_t)MIN(size, pipe->size);
}

void pipe_skip(struct file *reader, size_t size)
{
    struct pipe *pipe = pipe_of(reader);
    pipe->size -= size;
    pipe->start = pipe->size > 0 ? pipe->start + size : 0;
    /* As in pipe_poll, the pipe counts as writable only once it has room for an atomic write. */
    if (pipe->capacity - pipe->size >= PIPE_BUF)
        file_notify(pipe->writer, POLLOUT);
}

size_t pipe_room(struct file *writer)
{
    const struct pipe *pipe = pipe_of(writer);
    return pipe->reader ? pipe->capacity - pipe->size : 0;
}

static int64_t pipe_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    (void)thread, (void)offset;
    const uint8_t *source;
    int64_t count = pipe_peek(file, &source, size);
    if (count > 0) {
        memcpy(bytes, source, count);
        pipe_skip(file, count);
    }
    return count;
}

static void move_to_front(struct pipe *pipe)
{
    memmove(pipe->buffer, pipe->buffer + pipe->start, pipe->size);
    pipe->start = 0;
}

static int64_t pipe_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset)
{
    (void)thread, (void)offset;
    struct pipe *pipe = pipe_of(file);
    if (size == 0)
        return 0;
    if (!pipe->reader)
        return -EPIPE;
    if (pipe_room(file) < MIN(size, PIPE_BUF)) /* So a write of up to PIPE_BUF bytes is never split. */
        return -EAGAIN;

    size = MIN(size, pipe_room(file));
    if (pipe->start + pipe->size + size > pipe->capacity)
        move_to_front(pipe);
    memcpy(pipe->buffer + pipe->start + pipe->size, bytes, size);
    pipe->size += size;
    file_notify(pipe->reader, POLLIN);
    return (int64_t)size;
}

static int64_t pipe_ioctl(struct thread *thread, struct file *file, const struct ioctl_call *call)
{
    (void)thread;
    if (call->request != FIONREAD)
        return -ENOTTY;
    *(int *)call->operand = (int)pipe_of(file)->size;
    return 0;
}

static unsigned pipe_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    (void)thread, (void)wanted;
    const struct pipe *pipe = pipe_of(file);
    if (file == pipe->reader)
        return (pipe->size > 0 ? POLLIN : 0) | (pipe->writer ? 0 : POLLHUP);
    return (pipe->capacity - pipe->size >= PIPE_BUF ? POLLOUT : 0) | (pipe->reader ? 0 : POLLERR);
}

static void pipe_free(struct pipe *pipe)
{
    free(pipe->buffer);
    free(pipe);
}

static void move_end_to_host(struct file *end, int host_fd)
{
    if (end)
        stream_convert(end, host_fd, &device_operations);
    else
        close(host_fd);
}

/*
 * Replaces the pipe with one of the host's, which takes over both ends and the unread bytes. If we kept our pipe and
 * relayed its data to the host program, we would take input that the program might never read.
 */
static int pipe_share(struct file *file)
{
    struct pipe *pipe = pipe_of(file);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return -errno;
    fcntl(ends[1], F_SETPIPE_SZ, (int)pipe->capacity);
    if (write(ends[1], pipe->buffer + pipe->start, pipe->size) != (ssize_t)pipe->size) {
        close(ends[0]);
        close(ends[1]);
        return -ENOMEM;
    }
    move_end_to_host(pipe->reader, ends[0]);
    move_end_to_host(pipe->writer, ends[1]);
    pipe_free(pipe);
    return 0;
}

static void pipe_close(struct file *file)
{
    struct pipe *pipe = pipe_of(file);
    if (file == pipe->reader)
        pipe->reader = NULL;
    else
        pipe->writer = NULL;
    file_notify(pipe->reader, POLLHUP);
    file_notify(pipe->writer, POLLERR);
    if (!pipe->reader && !pipe->writer)
        pipe_free(pipe);
}

static const struct file_operations pipe_operations = {
    .read = pipe_read,
    .write = pipe_write,
    .stat = file_stat_pipe,
    .ioctl = pipe_ioctl,
    .poll = pipe_poll,
    .share = pipe_share,
    .close = pipe_close,
};

bool pipe_is_ours(const struct file *file)
{
    return file->operations == &pipe_operations;
}

static size_t default_capacity(const struct kernel *kernel)
{
    return DEFAULT_PAGES * kernel_page_size(kernel);
}

static int resize(const struct kernel *kernel, struct pipe *pipe, uint32_t wanted)
{
    if (wanted > PIPE_MAX_CAPACITY)
        return wanted > MAX_VALID_CAPACITY ? -EINVAL : -EPERM;

    size_t capacity = kernel_page_size(kernel);
    while (capacity < wanted)
        capacity *= 2;
    if (capacity < pipe->size)
        return -EBUSY;
    move_to_front(pipe);
    pipe->buffer = alloc_resize(pipe->buffer, capacity, 1);
    pipe->capacity = capacity;
    file_notify(pipe->writer, POLLOUT);
    return (int)capacity;
}

int pipe_control(struct file *file, int command, uint32_t size)
{
    if (pipe_is_ours(file))
        return command == F_GETPIPE_SZ ? (int)pipe_of(file)->capacity : resize(file->kernel, pipe_of(file), size);
    if (file_host_fd(file) >= 0)
        return (int)host_result(fcntl(file->host_fd, command, size));
    if (file_type(file) != S_IFIFO)
        return -EBADF;
    /* What is left is a host stream that only looks like a pipe (repeatable_stream.h). It reports a fixed size. */
    size_t capacity = default_capacity(file->kernel);
    return command == F_GETPIPE_SZ || size <= capacity ? (int)capacity : -EPERM;
}

static struct file *create_end(struct kernel *kernel, struct pipe *pipe, int flags)
{
    struct file *file = file_create(kernel, &pipe_operations, sizeof(struct pipe_end), flags);
    ((struct pipe_end *)file)->pipe = pipe;
    return file;
}

void pipe_create(struct kernel *kernel, int flags, struct file **reader, struct file **writer)
{
    struct pipe *pipe = NEW(struct pipe);

    pipe->capacity = default_capacity(kernel);
    pipe->buffer = alloc_resize(NULL, pipe->capacity, 1);
    *reader = pipe->reader = create_end(kernel, pipe, flags | O_RDONLY);
    *writer = pipe->writer = create_end(kernel, pipe, flags | O_WRONLY);
    pipe->reader->inode = pipe->writer->inode = inodes_add(kernel);
}
