/* System calls that move data through an open file. */
#include <sys/uio.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/files/rw_flags.h"
#include "sim/linux/syscall/results.h"
#include "sim/linux/syscall/row.h"
#include "sim/posix/call/arrays.h"
#include "sim/posix/fs/attributes.h"

/* `direction` is POLLIN to read, or POLLOUT to write. */
static int64_t move_bytes(struct thread *thread, const struct argument *arg, unsigned direction, int64_t offset)
{
    struct io_part part = { arg[1].data, arg[2].value };
    struct io_transfer transfer = io_transfer_plain(arg[0].file, direction, offset, &part);

    transfer.total = part.size;
    return io_transfer_perform(thread, &transfer);
}

static int64_t sys_read(struct thread *thread, const struct argument *arg)
{
    return move_bytes(thread, arg, POLLIN, FILE_POSITION);
}

static int64_t sys_write(struct thread *thread, const struct argument *arg)
{
    return move_bytes(thread, arg, POLLOUT, FILE_POSITION);
}

static int64_t sys_pread(struct thread *thread, const struct argument *arg)
{
    return arg[3].value < 0 ? -EINVAL : move_bytes(thread, arg, POLLIN, arg[3].value);
}

static int64_t sys_pwrite(struct thread *thread, const struct argument *arg)
{
    return arg[3].value < 0 ? -EINVAL : move_bytes(thread, arg, POLLOUT, arg[3].value);
}

static int64_t move_vector(struct thread *thread, const struct argument *arg, unsigned direction, int64_t offset,
                           uint32_t flags)
{
    struct io_part parts[IOV_MAX];
    struct io_transfer transfer = io_transfer_plain(arg[0].file, direction, offset, parts);

    int error = io_transfer_read_vector(thread, arg[1].value, arg[2].value, &transfer);
    return error < 0 ? error : rw_flags_perform(thread, &transfer, flags);
}

static int64_t sys_readv(struct thread *thread, const struct argument *arg)
{
    return move_vector(thread, arg, POLLIN, FILE_POSITION, 0);
}

static int64_t sys_writev(struct thread *thread, const struct argument *arg)
{
    return move_vector(thread, arg, POLLOUT, FILE_POSITION, 0);
}

/* Linux may give the pipe the caller's own pages. Here the bytes are copied, as by readv or writev. */
static int64_t sys_vmsplice(struct thread *thread, const struct argument *arg)
{
    unsigned direction = (arg[0].file->flags & O_ACCMODE) == O_RDONLY ? POLLIN : POLLOUT;
    if (file_type(arg[0].file) != S_IFIFO)
        return -EBADF;
    return move_vector(thread, arg, direction, FILE_POSITION, arg[3].value & SPLICE_F_NONBLOCK ? RWF_NOWAIT : 0);
}

/* preadv and pwritev pass the low word first in either byte order, and in any pair of registers. */
static int64_t vector_offset(const struct thread *thread, const struct argument *arg)
{
    return word_size_of(thread) == 8 ? arg[3].value : (int64_t)(arg[4].raw << 32 | arg[3].raw);
}

static int64_t sys_preadv(struct thread *thread, const struct argument *arg)
{
    int64_t offset = vector_offset(thread, arg);
    return offset < 0 ? -EINVAL : move_vector(thread, arg, POLLIN, offset, 0);
}

static int64_t sys_pwritev(struct thread *thread, const struct argument *arg)
{
    int64_t offset = vector_offset(thread, arg);
    return offset < 0 ? -EINVAL : move_vector(thread, arg, POLLOUT, offset, 0);
}

static int64_t move_vector_with_flags(struct thread *thread, const struct argument *arg, unsigned direction)
{
    int64_t offset = vector_offset(thread, arg);
    /* An offset of -1, which is FILE_POSITION, asks for the file's own position. Any lower one is invalid. */
    int error = offset < FILE_POSITION ? -EINVAL : rw_flags_check(arg[5].value);

    return error < 0 ? error : move_vector(thread, arg, direction, offset, arg[5].value);
}

static int64_t sys_preadv2(struct thread *thread, const struct argument *arg)
{
    return move_vector_with_flags(thread, arg, POLLIN);
}

static int64_t sys_pwritev2(struct thread *thread, const struct argument *arg)
{
    return move_vector_with_flags(thread, arg, POLLOUT);
}

static int64_t sys_lseek(struct thread *thread, const struct argument *arg)
{
    int64_t position = file_seek(arg[0].file, arg[1].value, arg[2].value);
    /* The position must fit the guest's word. */
    return position == sign_extend(position, 8 * word_size_of(thread)) ? position : -EOVERFLOW;
}

/* The offset comes as two words, the high one first. The new position goes to `result`, and the call returns 0. */
static int64_t sys_llseek(struct thread *thread, const struct argument *arg)
{
    (void)thread;
    int64_t position = file_seek(arg[0].file, (int64_t)(arg[1].raw << 32 | arg[2].raw), arg[4].value);
    *(int64_t *)arg[3].data = position;
    return MIN(position, 0);
}

static int64_t sys_ftruncate(struct thread *thread, const struct argument *arg)
{
    return attributes_truncate_file(thread, arg[0].file, arg[1].value);
}

static int64_t sys_fallocate(struct thread *thread, const struct argument *arg)
{
    return attributes_allocate(thread, arg[0].file, (int)arg[1].value, arg[2].value, arg[3].value);
}

static int64_t sys_fsync(struct thread *thread, const struct argument *arg)
{
    (void)thread;
    int host_fd = file_host_fd(arg[0].file);
    return host_fd < 0 ? -EINVAL : host_result(fsync(host_fd));
}

/* Advice about caching changes nothing that the guest can see, so it is only checked that the file can seek. */
static int64_t sys_advise(struct thread *thread, const struct argument *arg)
{
    (void)thread;
    return arg[0].file->operations->seek ? 0 : -ESPIPE;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(read,                sys_read,      FD(fd), BYTES_OUT(buf), SIZE(count)),
    SYSCALL(write,               sys_write,     FD(fd), BYTES_IN(buf), SIZE(count)),
    SYSCALL(pread64,             sys_pread,     FD(fd), BYTES_OUT(buf), SIZE(count), INT64(offset)),
    SYSCALL(pwrite64,            sys_pwrite,    FD(fd), BYTES_IN(buf), SIZE(count), INT64(offset)),
    SYSCALL(readv,               sys_readv,     FD(fd), POINTER(iov), INT(iovcnt)),
    SYSCALL(writev,              sys_writev,    FD(fd), POINTER(iov), INT(iovcnt)),
    SYSCALL(preadv,              sys_preadv,    FD(fd), POINTER(iov), INT(iovcnt), SIZE(pos_l), SIZE(pos_h)),
    SYSCALL(pwritev,             sys_pwritev,   FD(fd), POINTER(iov), INT(iovcnt), SIZE(pos_l), SIZE(pos_h)),
    SYSCALL(preadv2,             sys_preadv2,   FD(fd), POINTER(iov), INT(iovcnt), SIZE(pos_l), SIZE(pos_h),
                                                HEX(flags)),
    SYSCALL(pwritev2,            sys_pwritev2,  FD(fd), POINTER(iov), INT(iovcnt), SIZE(pos_l), SIZE(pos_h),
                                                HEX(flags)),
    SYSCALL(lseek,               sys_lseek,     FD(fd), LONG(offset), INT(whence)),
    SYSCALL(_llseek,             sys_llseek,    FD(fd), SIZE(offset_high), SIZE(offset_low), OUT(result, int64_layout),
                                                INT(whence)),
    SYSCALL(vmsplice,            sys_vmsplice,  FD(fd), POINTER(iov), SIZE(nr_segs), HEX(flags)),
    SYSCALL(ftruncate,           sys_ftruncate, FD(fd), LONG(length)),
    SYSCALL(ftruncate64,         sys_ftruncate, FD(fd), INT64(length)),
    SYSCALL(fallocate,           sys_fallocate, FD(fd), HEX(mode), INT64(offset), INT64(len)),
    SYSCALL(fsync,               sys_fsync,     FD(fd)),
    SYSCALL(fdatasync,           sys_fsync,     FD(fd)),
    SYSCALL(syncfs,              sys_fsync,     FD(fd)),
    SYSCALL(sync,                sys_succeed,   VOID),
    SYSCALL(sync_file_range,     sys_advise,    FD(fd), INT64(offset), INT64(nbytes), HEX(flags)),
    SYSCALL(sync_file_range2,    sys_advise,    FD(fd), HEX(flags), INT64(offset), INT64(nbytes)),
    SYSCALL(arm_sync_file_range, sys_advise,    FD(fd), HEX(flags), INT64(offset), INT64(nbytes)),
    SYSCALL(readahead,           sys_advise,    FD(fd), INT64(offset), SIZE(count)),
    SYSCALL(fadvise64,           sys_advise,    FD(fd), INT64(offset), SIZE(len), INT(advice)),
    SYSCALL(fadvise64_64,        sys_advise,    FD(fd), INT(advice), INT64(offset), INT64(len)),
    SYSCALL(arm_fadvise64_64,    sys_advise,    FD(fd), INT(advice), INT64(offset), INT64(len)),
};
/* clang-format on */

const struct syscall_table io_calls = { ROWS(rows) };
