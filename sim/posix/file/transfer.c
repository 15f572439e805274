/* Gathers and scatters buffers, and repeats a file's operation until the call has what it needs. */
#include "sim/posix/file/transfer.h"

#include "sim/os/sched/wait.h"
#include "support/base/alloc.h"

enum {
    MAX_GATHERED_SIZE = 1 << 20, /* For one attempt. It is more than any datagram. */
};

static int64_t attempt(struct thread *thread, struct io_transfer *transfer, uint8_t *bytes, size_t size)
{
    if (transfer->attempt)
        return transfer->attempt(thread, transfer, bytes, size);

    int64_t offset = transfer->offset;
    if (offset != FILE_POSITION)
        offset += (int64_t)thread->call.progress;
    return transfer->direction == POLLIN ? file_read(thread, transfer->file, bytes, size, offset)
                                         : file_write(thread, transfer->file, bytes, size, offset);
}

/* Scatters the buffer over the parts (POLLIN) or gathers it from them, starting `skip` bytes into the first part. */
static void copy_parts(const struct io_part *part, size_t skip, uint8_t *buffer, size_t size, unsigned direction)
{
    for (size_t done = 0; done < size; part++, skip = 0) {
        size_t count = MIN(part->size - skip, size - done);
        if (direction == POLLIN)
            memcpy(part->bytes + skip, buffer + done, count);
        else
            memcpy(buffer + done, part->bytes + skip, count);
        done += count;
    }
}

/*
 * Makes one attempt at what is left of the transfer, and sets `size` to the bytes that it tried to move. Small parts go
 * through one buffer, so that a file sees a single transfer and needs no operation for vectors.
 */
static int64_t attempt_rest(struct thread *thread, struct io_transfer *transfer, size_t *size)
{
    size_t skip = thread->call.progress, left = transfer->total - MIN(skip, transfer->total);
    *size = 0;
    if (left == 0) /* An empty transfer still reaches the file, as for an empty datagram. Any address will do. */
        return attempt(thread, transfer, memory_of(thread)->base, 0);

    const struct io_part *part = transfer->parts;
    for (; skip >= part->size; part++)
        skip -= part->size;
    *size = part->size - skip;
    if (*size >= MIN(left, MAX_GATHERED_SIZE))
        return attempt(thread, transfer, part->bytes + skip, *size);

    *size = MIN(left, MAX_GATHERED_SIZE);
    uint8_t *buffer = alloc_zeroed(*size, 1);
    if (transfer->direction == POLLOUT)
        copy_parts(part, skip, buffer, *size, POLLOUT);
    int64_t result = attempt(thread, transfer, buffer, *size);
    if (transfer->direction == POLLIN && result > 0)
        copy_parts(part, skip, buffer, MIN((size_t)result, *size), POLLIN);
    free(buffer);
    return result;
}

/*
 * Whether to try for more. A file that can seek stops at a short count, which means its end or a full disk. A stream
 * goes on until all is written, or enough is read.
 */
static bool goes_on(const struct io_transfer *transfer, size_t done, bool was_short)
{
    if (transfer->file->operations->seek)
        return !was_short;
    return transfer->direction == POLLOUT || done < transfer->enough;
}

int64_t io_transfer_perform(struct thread *thread, struct io_transfer *transfer)
{
    uint64_t *done = &thread->call.progress;
    size_t size;
    int64_t result;

    do {
        result = attempt_rest(thread, transfer, &size);
        *done += MAX(result, 0);
    } while (result > 0 && *done < transfer->total && goes_on(transfer, *done, (size_t)result < size));

    transfer->file->was_full |= result == -EAGAIN && transfer->direction == POLLOUT;
    if (result == -EAGAIN && !transfer->never_waits)
        result = file_wait(thread, transfer->file, transfer->direction);
    return result == -EPARKED || *done == 0 ? result : (int64_t)*done;
}

struct io_transfer io_transfer_plain(struct file *file, unsigned direction, int64_t offset, struct io_part *parts)
{
    return (struct io_transfer){
        .file = file,
        .direction = direction,
        .offset = offset,
        .parts = parts,
        .enough = file->receive_low_water,
    };
}
