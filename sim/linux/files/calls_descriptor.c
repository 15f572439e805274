/* System calls that make, copy, control and close descriptors. */
#include <linux/close_range.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/files/dnotify.h"
#include "sim/linux/files/ioctl.h"
#include "sim/linux/netlink/interface_ioctl.h"
#include "sim/linux/files/record_locks.h"
#include "sim/linux/files/signal_control.h"
#include "sim/linux/syscall/results.h"
#include "sim/linux/syscall/row.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/fs/adopt.h"
#include "sim/posix/fs/locks.h"
#include "sim/posix/fs/open.h"
#include "sim/posix/io/pipe.h"
#include "sim/posix/notify/leases.h"
#include "sim/posix/notify/owner.h"

/* Gives open's flags with O_LARGEFILE as Linux leaves it: dropped with O_PATH, and otherwise added on a 64-bit ABI. */
static int settle_large_file(const struct thread *thread, int flags)
{
    if (flags & O_PATH)
        return flags & ~OPEN_LARGE_FILE;
    return word_size_of(thread) == 8 ? flags | OPEN_LARGE_FILE : flags;
}

static int64_t sys_openat(struct thread *thread, const struct argument *arg)
{
    return open_at(thread, (int)arg[0].value, arg[1].text, settle_large_file(thread, (int)arg[2].value), arg[3].value);
}

static int64_t sys_memfd_create(struct thread *thread, const struct argument *arg)
{
    /* The host's descriptor always closes on exec. The guest's own choice is kept in its table of descriptors. */
    int host_fd = memfd_create(arg[0].text, arg[1].value | MFD_CLOEXEC);
    if (host_fd < 0)
        return -errno;

    struct file *file = host_file_adopt_new(kernel_of(thread), host_fd, O_RDWR | OPEN_LARGE_FILE);
    return descriptor_add(thread->process, file, 0, arg[1].value & MFD_CLOEXEC);
}

static int64_t sys_close(struct thread *thread, const struct argument *arg)
{
    return descriptor_close(thread->process, arg[0].value);
}

static int64_t sys_close_range(struct thread *thread, const struct argument *arg)
{
    uint32_t first = arg[0].value, last = arg[1].value, flags = arg[2].value;
    if (first > last || (flags & ~(CLOSE_RANGE_CLOEXEC | CLOSE_RANGE_UNSHARE)))
        return -EINVAL;
    if (flags & CLOSE_RANGE_UNSHARE)
        descriptors_unshare(thread->process);
    descriptors_close_range(thread->process, first, last, flags & CLOSE_RANGE_CLOEXEC);
    return 0;
}

static int64_t sys_dup(struct thread *thread, const struct argument *arg)
{
    return descriptor_add(thread->process, file_retain(arg[0].file), 0, false);
}

static int64_t sys_dup2(struct thread *thread, const struct argument *arg)
{
    if (arg[0].value == arg[1].value)
        return arg[1].value;
    return descriptor_set(thread->process, file_retain(arg[0].file), arg[1].value, false);
}

static int64_t sys_dup3(struct thread *thread, const struct argument *arg)
{
    struct file *file = descriptor_file(thread->process, arg[0].value);

    if (arg[0].value == arg[1].value || (arg[2].value & ~O_CLOEXEC))
        return -EINVAL;
    return file ? descriptor_set(thread->process, file_retain(file), arg[1].value, arg[2].value != 0) : -EBADF;
}

/* As F_SETFL, which ignores O_ASYNC for a file that sends no signals. */
static int set_status_flags(struct thread *thread, int number, struct file *file, int flags)
{
    int error = file_set_flags(file, flags);

    if (error == 0)
        owner_set_async(thread, number, file, flags & O_ASYNC);
    return error;
}

/* The commands that a descriptor with O_PATH allows. */
static bool needs_only_name(int command)
{
    return command == F_DUPFD || command == F_DUPFD_CLOEXEC || command == F_GETFD || command == F_SETFD ||
           command == F_GETFL;
}

static int64_t sys_fcntl(struct thread *thread, const struct argument *arg)
{
    struct process *process = thread->process;
    struct descriptor *descriptor = descriptor_find(process, arg[0].value);
    struct file *file = arg[0].file;
    int command = (int)arg[1].value;
    uint32_t operand = arg[2].value;
    if ((file->flags & O_PATH) && !needs_only_name(command))
        return -EBADF;

    switch (command) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC:
        return descriptor_duplicate(process, file, operand, command == F_DUPFD_CLOEXEC);
    case F_GETFD:
        return descriptor->closes_on_exec ? FD_CLOEXEC : 0;
    case F_SETFD:
        descriptor->closes_on_exec = operand & FD_CLOEXEC;
        return 0;
    case F_GETFL:
        return flags_to_guest(process->abi, &open_flags, file->flags);
    case F_SETFL:
        return set_status_flags(thread, (int)arg[0].value, file, flags_to_host(process->abi, &open_flags, operand));
    case F_SETOWN:
    case F_GETOWN:
    case F_SETOWN_EX:
    case F_GETOWN_EX:
    case F_SETSIG:
    case F_GETSIG:
        return signal_control_fcntl(thread, file, command, arg[2].value);
    case F_SETLEASE:
        return leases_set(thread, (int)arg[0].value, file, (int)operand);
    case F_GETLEASE:
        return leases_get(file);
    case F_NOTIFY:
        return dnotify_control(thread, (int)arg[0].value, file, operand);
    case F_GETPIPE_SZ:
    case F_SETPIPE_SZ:
        return pipe_control(file, command, operand);
    case F_ADD_SEALS:
    case F_GET_SEALS:
        return file_host_fd(file) < 0 ? -EINVAL : host_result(fcntl(file->host_fd, command, operand));
    default:
        return record_locks_control(thread, file, command, arg[2].value);
    }
}

static int64_t sys_flock(struct thread *thread, const struct argument *arg)
{
    return locks_whole_file(thread, arg[0].file, arg[1].value);
}

static int64_t sys_ioctl(struct thread *thread, const struct argument *arg)
{
    if (interface_ioctl_handles(arg[0].file, arg[1].value))
        return interface_ioctl(thread, arg[1].value, arg[2].value);
    return ioctl_perform(thread, (int)arg[0].value, arg[0].file, arg[1].value, arg[2].value);
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(open,         sys_openat,       IMPLIED(dirfd, AT_FDCWD), STRING(pathname), FLAGS(flags, open_flags),
                                            MODE(mode)),
    SYSCALL(openat,       sys_openat,       DIRFD(dirfd), STRING(pathname), FLAGS(flags, open_flags), MODE(mode)),
    SYSCALL(creat,        sys_openat,       IMPLIED(dirfd, AT_FDCWD), STRING(pathname),
                                            IMPLIED(flags, O_WRONLY | O_CREAT | O_TRUNC), MODE(mode)),
    SYSCALL(openat2,      sys_absent,       DIRFD(dirfd), STRING(pathname), POINTER(how), SIZE(size)),
    SYSCALL(memfd_create, sys_memfd_create, STRING(name), HEX(flags)),
    SYSCALL(close,        sys_close,        INT(fd)),
    SYSCALL(close_range,  sys_close_range,  INT(first), INT(last), HEX(flags)),
    SYSCALL(dup,          sys_dup,          ANY_FD(oldfd)),
    SYSCALL(dup2,         sys_dup2,         ANY_FD(oldfd), INT(newfd)),
    SYSCALL(dup3,         sys_dup3,         INT(oldfd), INT(newfd), FLAGS(flags, open_flags)),
    SYSCALL(fcntl,        sys_fcntl,        ANY_FD(fd), INT(cmd), POINTER(arg)),
    SYSCALL(fcntl64,      sys_fcntl,        ANY_FD(fd), INT(cmd), POINTER(arg)),
    SYSCALL(flock,        sys_flock,        FD(fd), INT(operation)),
    SYSCALL(ioctl,        sys_ioctl,        FD(fd), HEX(request), POINTER(argp)),
};
/* clang-format on */

const struct syscall_table descriptor_calls = { ROWS(rows) };
