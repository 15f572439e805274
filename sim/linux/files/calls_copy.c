/* System calls that move data from one file to another. */
#include "sim/linux/abi/abi.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/fs/copy.h"
#include "sim/posix/io/pipe.h"

enum {
    SPLICE_FLAGS = SPLICE_F_MOVE | SPLICE_F_NONBLOCK | SPLICE_F_MORE | SPLICE_F_GIFT,
};

/* A copy, and the arguments that point to the offsets of its ends. An end with none uses its file's own position. */
struct copy_call {
    struct copy copy;
    const struct argument *from_offset, *to_offset;
    bool always_stores_offsets; /* Even if nothing was copied. */
};

static int load_offset(const struct thread *thread, const struct argument *pointer, struct copy_end *end)
{
    end->offset = FILE_POSITION;
    if (!pointer || pointer->value == 0)
        return 0;
    if (!end->file->operations->seek)
        return -ESPIPE;

    int error = guest_read_struct(thread, pointer->value, pointer->layout, &end->offset);
    return error == 0 && end->offset < 0 ? -EINVAL : error;
}

static int store_offset(struct thread *thread, const struct argument *pointer, const struct copy_end *end)
{
    return end->offset == FILE_POSITION ? 0 : guest_write_struct(thread, pointer->value, pointer->layout, &end->offset);
}

static int prepare(struct thread *thread, struct copy_call *call)
{
    int error = copy_check(&call->copy);

    if (error == 0)
        error = load_offset(thread, call->from_offset, &call->copy.from);
    return error < 0 ? error : load_offset(thread, call->to_offset, &call->copy.to);
}

/*
 * call.progress counts the bytes copied, and outlasts a wait. If earlier attempts have copied some, an error gives that
 * count instead.
 */
static int64_t perform(struct thread *thread, struct copy_call *call)
{
    uint64_t done_before = thread->call.progress;
    int64_t result = prepare(thread, call);

    if (result < 0)
        return done_before > 0 ? (int64_t)done_before : result;
    result = copy_perform(thread, &call->copy);
    if (thread->call.progress == done_before && !call->always_stores_offsets)
        return result;
    if (store_offset(thread, call->from_offset, &call->copy.from) < 0 ||
        store_offset(thread, call->to_offset, &call->copy.to) < 0)
        return result == -EPARKED ? result : -EFAULT;
    return result;
}

static int64_t sys_sendfile(struct thread *thread, const struct argument *arg)
{
    struct file *from = arg[1].file, *to = arg[0].file;
    struct copy_call call = {
        .copy = { .from.file = from, .to.file = to, .size = arg[3].value, .stops_early = pipe_is_ours(to) },
        .from_offset = &arg[2],
        .always_stores_offsets = true,
    };

    return from->operations->seek ? perform(thread, &call) : -EINVAL;
}

/* copy_file_range and splice begin with the same five arguments. */
static struct copy_call call_with_offsets(const struct argument *arg)
{
    return (struct copy_call){
        .copy = { .from.file = arg[0].file, .to.file = arg[2].file, .size = arg[4].value },
        .from_offset = &arg[1],
        .to_offset = &arg[3],
    };
}

static int64_t sys_copy_file_range(struct thread *thread, const struct argument *arg)
{
    struct copy_call call = call_with_offsets(arg);
    mode_t from_type = file_type(arg[0].file), to_type = file_type(arg[2].file);
    if (from_type == S_IFDIR || to_type == S_IFDIR)
        return -EISDIR;
    if (arg[5].value != 0 || from_type != S_IFREG || to_type != S_IFREG)
        return -EINVAL;

    int error = arg[2].file->flags & O_APPEND ? -EBADF : prepare(thread, &call);
    if (error < 0)
        return error;
    return copy_overlaps_itself(&call.copy) ? -EINVAL : perform(thread, &call);
}

static int64_t sys_splice(struct thread *thread, const struct argument *arg)
{
    struct copy_call call = call_with_offsets(arg);
    call.copy.never_waits = arg[5].value & SPLICE_F_NONBLOCK;
    call.copy.stops_early = true;
    bool has_pipe = file_type(arg[0].file) == S_IFIFO || file_type(arg[2].file) == S_IFIFO;
    if (!has_pipe || (arg[5].value & ~SPLICE_FLAGS) || (arg[2].file->flags & O_APPEND))
        return -EINVAL;
    return perform(thread, &call);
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
    return perform(thread, &(struct copy_call){ .copy = copy });
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(sendfile,        sys_sendfile,        FD(out_fd), FD(in_fd), POINTER_TO(offset, long_layout), SIZE(count)),
    SYSCALL(sendfile64,      sys_sendfile,        FD(out_fd), FD(in_fd), POINTER_TO(offset, int64_layout), SIZE(count)),
    SYSCALL(copy_file_range, sys_copy_file_range, FD(fd_in), POINTER_TO(off_in, int64_layout), FD(fd_out),
                                                  POINTER_TO(off_out, int64_layout), SIZE(len), HEX(flags)),
    SYSCALL(splice,          sys_splice,          FD(fd_in), POINTER_TO(off_in, int64_layout), FD(fd_out),
                                                  POINTER_TO(off_out, int64_layout), SIZE(len), HEX(flags)),
    SYSCALL(tee,             sys_tee,             FD(fd_in), FD(fd_out), SIZE(len), HEX(flags)),
};
/* clang-format on */

const struct syscall_table copy_calls = { ROWS(rows) };
