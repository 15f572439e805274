/* Copies out of a pipe, or through a buffer. */
#include "sim/posix/fs/copy.h"

#include <unistd.h>

#include "sim/os/sched/wait.h"
#include "sim/posix/file/transfer.h"
#include "sim/posix/io/pipe.h"

enum {
    CHUNK_SIZE = 64 << 10,
};

static void advance(struct copy_end *end, int64_t count)
{
    if (end->offset != FILE_POSITION)
        end->offset += count;
}

static int64_t copy_from_pipe(struct thread *thread, struct copy *copy, size_t size)
{
    const uint8_t *bytes;
    int64_t count = pipe_peek(copy->from.file, &bytes, size);
    copy->is_source_stuck = count == -EAGAIN;
    if (count > 0)
        count = file_write(thread, copy->to.file, bytes, count, copy->to.offset);
    if (count > 0 && !copy->keeps_source)
        pipe_skip(copy->from.file, count);
    return count;
}

/*
 * Copies one chunk, and must lose nothing if the write is short. A source that can seek is moved back over what was not
 * written. From any other source we read only what the destination is sure to take, or else refuse.
 */
static int64_t copy_through_buffer(struct thread *thread, struct copy *copy, size_t size)
{
    struct file *from = copy->from.file, *to = copy->to.file;
    uint8_t buffer[CHUNK_SIZE];
    copy->is_source_stuck = false;

    if (!from->operations->seek && pipe_is_ours(to)) {
        unsigned events = file_poll(thread, to, POLLOUT);
        if (events & POLLERR) /* It has no reader, so this write only raises SIGPIPE and fails. */
            return file_write(thread, to, "", 1, FILE_POSITION);
        if (!(events & POLLOUT))
            return -EAGAIN;
        size = MIN(size, pipe_room(to));
    } else if (!from->operations->seek && !to->operations->seek) {
        return -EINVAL;
    }

    int64_t count = file_read(thread, from, buffer, MIN(size, sizeof buffer), copy->from.offset);
    copy->is_source_stuck = count == -EAGAIN;
    if (count <= 0)
        return count;

    int64_t result = file_write(thread, to, buffer, count, copy->to.offset);
    if (result < count && copy->from.offset == FILE_POSITION && from->operations->seek)
        from->operations->seek(from, MAX(result, 0) - count, SEEK_CUR);
    return result;
}

int copy_check(const struct copy *copy)
{
    if ((copy->from.file->flags & O_ACCMODE) == O_WRONLY || (copy->to.file->flags & O_ACCMODE) == O_RDONLY)
        return -EBADF;
    if (pipe_is_ours(copy->from.file) && copy->from.file->inode == copy->to.file->inode)
        return -EINVAL;
    return 0;
}

int64_t copy_perform(struct thread *thread, struct copy *copy)
{
    uint64_t *done = &thread->call.progress, total = MIN(copy->size, IO_MAX_TRANSFER);
    struct file *from = copy->from.file;
    int64_t result = 0;

    while (result >= 0 && *done < total) {
        size_t left = total - *done;
        result = pipe_is_ours(from) ? copy_from_pipe(thread, copy, left) : copy_through_buffer(thread, copy, left);
        if (result <= 0)
            break;
        advance(&copy->from, result);
        advance(&copy->to, result);
        *done += result;
        if (!from->operations->seek) /* Like a read, it takes only what has arrived. */
            break;
    }
    if (result == -EAGAIN && !copy->never_waits && !(copy->stops_early && *done > 0))
        result = copy->is_source_stuck ? file_wait(thread, from, POLLIN) : file_wait(thread, copy->to.file, POLLOUT);
    return result == -EPARKED || *done == 0 ? result : (int64_t)*done;
}

static int64_t position_of(const struct copy_end *end)
{
    return end->offset == FILE_POSITION ? end->file->operations->seek(end->file, 0, SEEK_CUR) : end->offset;
}

bool copy_overlaps_itself(const struct copy *copy)
{
    struct file *from = copy->from.file;
    struct stat status;
    if (!file_is_same_on_host(copy->to.file, from->host_device, from->host_inode) ||
        from->operations->stat(from, &status) < 0)
        return false;

    int64_t source = position_of(&copy->from), target = position_of(&copy->to);
    return (uint64_t)llabs(target - source) < MIN(copy->size, (uint64_t)MAX(status.st_size - source, 0));
}
