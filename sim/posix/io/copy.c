/* System calls that move data from one file to another. */
#include "sim/linux/abi/abi.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/posix/io/pipe.h"

enum {
    CHUNK_SIZE = 64 << 10,
    SPLICE_FLAGS = SPLICE_F_MOVE | SPLICE_F_NONBLOCK | SPLICE_F_MORE | SPLICE_F_GIFT,
};

/* One end of a copy, at an offset that the guest keeps in memory or, if that pointer is null, at the file's own. */
struct copy_end {
    struct file *file;
    const struct argument *pointer;
    int64_t offset;
};

struct copy {
    struct copy_end from, to;
    uint64_t size;
    bool never_waits;
    bool keeps_source;    /* As tee does. */
    bool stops_early;     /* Once it has moved anything, it does not wait. */
    bool is_source_stuck; /* Which end gave the last -EAGAIN. */
};

static int load_offset(const struct thread *thread, struct copy_end *end)
{
    end->offset = FILE_POSITION;
    if (!end->pointer || end->pointer->value == 0)
        return 0;
    if (!end->file->operations->seek)
        return -ESPIPE;
    int error = guest_read_struct(thread, end->pointer->value, end->pointer->layout, &end->offset);
    return error == 0 && end->offset < 0 ? -EINVAL : error;
}

static void advance(struct thread *thread, struct copy_end *end, int64_t count)
{
    if (end->offset == FILE_POSITION)
        return;
    end->offset += count;
    guest_write_struct(thread, end->pointer->value, end->pointer->layout, &end->offset);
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

/* What is read but not written goes back to a source that can seek. From any other we read only what will fit. */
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

static int check_ends(struct thread *thread, struct copy *copy)
{
    if ((copy->from.file->flags & O_ACCMODE) == O_WRONLY || (copy->to.file->flags & O_ACCMODE) == O_RDONLY)
        return -EBADF;
    if (pipe_is_ours(copy->from.file) && copy->from.file->inode == copy->to.file->inode)
        return -EINVAL;
    int error = load_offset(thread, &copy->from);
    return error < 0 ? error : load_offset(thread, &copy->to);
}

static int64_t perform(struct thread *thread, struct copy *copy)
{
    uint64_t *done = &thread->call.progress, total = MIN(copy->size, SYSCALL_MAX_TRANSFER);
    struct file *from = copy->from.file;
    int64_t result = check_ends(thread, copy);

    while (result >= 0 && *done < total) {
        size_t left = total - *done;
        result = pipe_is_ours(from) ? copy_from_pipe(thread, copy, left) : copy_through_buffer(thread, copy, left);
        if (result <= 0)
            break;
        advance(thread, &copy->from, result);
        advance(thread, &copy->to, result);
        *done += result;
        if (!from->operations->seek) /* Like a read, it takes only what has arrived. */
            break;
    }
    if (result == -EAGAIN && !copy->never_waits && !(copy->stops_early && *done > 0))
        result = copy->is_source_stuck ? file_wait(thread, from, POLLIN) : file_wait(thread, copy->to.file, POLLOUT);
    return result == -EPARKED || *done == 0 ? result : (int64_t)*done;
}

static int64_t sys_sendfile(struct thread *thread, const struct argument *arg)
{
    struct copy copy = {
        .from = { .file = arg[1].file, .pointer = &arg[2] },
        .to = { .file = arg[0].file },
        .size = arg[3].value,
        .stops_early = pipe_is_ours(arg[0].file),
    };
    return copy.from.file->operations->seek ? perform(thread, &copy) : -EINVAL;
}

static struct copy copy_with_offsets(const struct argument *arg)
{
    return (struct copy){
        .from = { .file = arg[0].file, .pointer = &arg[1] },
        .to = { .file = arg[2].file, .pointer = &arg[3] },
        .size = arg[4].value,
    };
}

static int64_t position_of(const struct copy_end *end)
{
    return end->offset == FILE_POSITION ? end->file->operations->seek(end->file, 0, SEEK_CUR) : end->offset;
}

static bool overlaps_itself(const struct copy *copy)
{
    struct file *from = copy->from.file;
    struct stat status;
    if (!file_is_same_on_host(copy->to.file, from->host_device, from->host_inode) ||
        from->operations->stat(from, &status) < 0)
        return false;
    int64_t source = position_of(&copy->from), target = position_of(&copy->to);
    return (uint64_t)llabs(target - source) < MIN(copy->size, (uint64_t)MAX(status.st_size - source, 0));
}

static int64_t sys_copy_file_range(struct thread *thread, const struct argument *arg)
{
    struct copy copy = copy_with_offsets(arg);
    mode_t from_type = file_type(copy.from.file), to_type = file_type(copy.to.file);
    if (from_type == S_IFDIR || to_type == S_IFDIR)
        return -EISDIR;
    if (arg[5].value != 0 || from_type != S_IFREG || to_type != S_IFREG)
        return -EINVAL;
    int error = copy.to.file->flags & O_APPEND ? -EBADF : check_ends(thread, &copy);
    if (error < 0)
        return error;
    return overlaps_itself(&copy) ? -EINVAL : perform(thread, &copy);
}

static int64_t sys_splice(struct thread *thread, const struct argument *arg)
{
    struct copy copy = copy_with_offsets(arg);
    copy.never_waits = arg[5].value & SPLICE_F_NONBLOCK;
    copy.stops_early = true;
    bool has_pipe = file_type(copy.from.file) == S_IFIFO || file_type(copy.to.file) == S_IFIFO;
    if (!has_pipe || (arg[5].value & ~SPLICE_FLAGS) || (copy.to.file->flags & O_APPEND))
        return -EINVAL;
    return perform(thread, &copy);
}

static int64_t sys_tee(struct thread *thread, const struct argument *arg)
{
    struct copy copy = {
        .from = { .file = arg[0].file },
        .to = { .file = arg[1].file },
        .size = arg[2].value,
        .never_waits = arg[3].value & SPLICE_F_NONBLOCK,
        .keeps_source = true,
    };
    if (!pipe_is_ours(copy.from.file) || file_type(copy.to.file) != S_IFIFO || (arg[3].value & ~SPLICE_FLAGS))
        return -EINVAL;
    return perform(thread, &copy);
}

/* clang-format off */
#define ARG_FILE_AND_OFFSET ARG_FILE, ARG_POINTER_TO(int64_layout)

static const struct syscall rows[] = {
    SYSCALL(sendfile,        sys_sendfile,        ARG_FILE, ARG_FILE, ARG_POINTER_TO(long_layout), ARG_SIZE),
    SYSCALL(sendfile64,      sys_sendfile,        ARG_FILE, ARG_FILE_AND_OFFSET, ARG_SIZE),
    SYSCALL(copy_file_range, sys_copy_file_range, ARG_FILE_AND_OFFSET, ARG_FILE_AND_OFFSET, ARG_SIZE, ARG_HEX),
    SYSCALL(splice,          sys_splice,          ARG_FILE_AND_OFFSET, ARG_FILE_AND_OFFSET, ARG_SIZE, ARG_HEX),
    SYSCALL(tee,             sys_tee,             ARG_FILE, ARG_FILE, ARG_SIZE, ARG_HEX),
};
/* clang-format on */

const struct syscall_area copy_calls = { rows, COUNT(rows) };
