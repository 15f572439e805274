/* System calls that make pipes. */
#include "sim/linux/syscall/row.h"
#include "sim/posix/call/arrays.h"
#include "sim/posix/io/pipe.h"

static int64_t sys_pipe2(struct thread *thread, const struct argument *arg)
{
    int flags = (int)arg[1].value;
    struct file *reader, *writer;

    if (flags & ~(O_CLOEXEC | O_NONBLOCK))
        return -EINVAL;
    pipe_create(kernel_of(thread), flags, &reader, &writer);
    return descriptor_add_pair(thread, reader, writer, flags & O_CLOEXEC, arg[0].value);
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(pipe,  sys_pipe2, POINTER(pipefd), IMPLIED(flags, 0)),
    SYSCALL(pipe2, sys_pipe2, POINTER(pipefd), HEX(flags)),
};
/* clang-format on */

const struct syscall_table pipe_calls = { ROWS(rows) };
