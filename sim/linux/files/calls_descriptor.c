/* System calls that make, copy, control and close descriptors. */
#include <linux/close_range.h>
#include <linux/openat2.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/files/dnotify.h"
#include "sim/linux/files/extensible.h"
#include "sim/linux/files/ioctl.h"
#include "sim/linux/files/record_locks.h"
#include "sim/linux/files/signal_control.h"
#include "sim/linux/netlink/interface_ioctl.h"
#include "sim/linux/perf/event_file.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/fs/adopt.h"
#include "sim/posix/fs/locks.h"
#include "sim/posix/fs/open.h"
#include "sim/posix/io/pipe.h"
#include "sim/posix/notify/leases.h"
#include "sim/posix/notify/owner.h"

enum {
    RESOLVE_LIMITS = RESOLVE_NO_XDEV | RESOLVE_NO_MAGICLINKS | RESOLVE_NO_SYMLINKS | RESOLVE_BENEATH | RESOLVE_IN_ROOT,
};

_Static_assert(PATH_NO_XDEV == RESOLVE_NO_XDEV && PATH_NO_MAGIC_LINKS == RESOLVE_NO_MAGICLINKS &&
                   PATH_NO_LINKS == RESOLVE_NO_SYMLINKS && PATH_BENEATH == RESOLVE_BENEATH &&
                   PATH_IN_ROOT == RESOLVE_IN_ROOT,
               "openat2's flags are passed on as they are");

/* Gives open's flags with O_LARGEFILE as Linux leaves it: dropped with O_PATH, and otherwise added on a 64-bit ABI. */
static int settle_large_file(const struct thread *thread, int flags)
{
    if (flags & O_PATH)
        return flags & ~OPEN_LARGE_FILE;
    return word_size_of(thread) == 8 ? flags | OPEN_LARGE_FILE : flags;
}

static int64_t sys_openat(struct thread *thread, const struct argument *arg)
{
    return open_at(thread, (int)arg[0].value, arg[1].text, settle_large_file(thread, (int)arg[2].value), arg[3].value,
                   0);
}

/* openat2 refuses what openat would ignore. `flags` are the host's for those in `how`. */
static int check_how(enum abi_id abi, const struct open_how *how, int flags)
{
    const uint64_t scopes = RESOLVE_BENEATH | RESOLVE_IN_ROOT;
    bool creates = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;

    if (flags_to_guest(abi, &open_flags, flags) != how->flags || (how->mode & ~(uint64_t)(creates ? ALLPERMS : 0)) ||
        ((flags & O_PATH) && (flags & ~(O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC))))
        return -EINVAL;
    if ((how->resolve & ~(uint64_t)(RESOLVE_LIMITS | RESOLVE_CACHED)) || (how->resolve & scopes) == scopes)
        return -EINVAL;
    /* Every name counts as cached, but a change to the disk could block. */
    return (how->resolve & RESOLVE_CACHED) && (creates || (flags & O_TRUNC)) ? -EAGAIN : 0;
}

static int64_t sys_openat2(struct thread *thread, const struct argument *arg)
{
    struct open_how how = { 0 };
    int error = extensible_read(thread, &arg[2], &how);
    int flags = (int)flags_to_host(thread->process->abi, &open_flags, how.flags);
    if (error == 0)
        error = check_how(thread->process->abi, &how, flags);
    if (error < 0)
        return error;
    return open_at(thread, (int)arg[0].value, arg[1].text, settle_large_file(thread, flags), how.mode,
                   how.resolve & RESOLVE_LIMITS);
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

/* The hint says how long written data is likely to last. The host keeps it for the file. */
static int64_t control_write_hint(struct thread *thread, const struct file *file, int command, uint64_t address)
{
    uint64_t hint = 0;

    if (command == F_SET_RW_HINT && guest_read_uint(thread, address, sizeof hint, &hint) < 0)
        return -EFAULT;
    if (file_host_fd(file) >= 0 && fcntl(file->host_fd, command, &hint) != 0)
        return -errno;
    return command == F_GET_RW_HINT ? guest_write_uint(thread, address, sizeof hint, hint) : 0;
}

/* The commands that a descriptor with O_PATH allows. */
static bool needs_only_name(int command)
{
    return command == F_DUPFD || command == F_DUPFD_CLOEXEC || command == F_GETFD || command == F_SETFD ||
           command == F_GETFL || command == LINUX_F_DUPFD_QUERY || command == LINUX_F_CREATED_QUERY;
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
    case LINUX_F_DUPFD_QUERY:
        return descriptor_find(process, (int)operand) ? descriptor_file(process, (int)operand) == file : -EBADF;
    case LINUX_F_CREATED_QUERY:
        return file->was_created;
    case F_GET_RW_HINT:
    case F_SET_RW_HINT:
        return control_write_hint(thread, file, command, arg[2].value);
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
    if (perf_takes_ioctl(arg[0].file, arg[1].value))
        return perf_ioctl(thread, arg[0].file, arg[1].value, arg[2].value);
    return ioctl_perform(thread, (int)arg[0].value, arg[0].file, arg[1].value, arg[2].value);
}

/* clang-format off */
static const struct guest_field how_fields[] = {
    FIELD(struct open_how, flags,   AT(0, 8)),
    FIELD(struct open_how, mode,    AT(8, 8)),
    FIELD(struct open_how, resolve, AT(16, 8)),
};
static const struct guest_struct how_layout = {
    "linux/openat2.h", { EVERYWHERE("struct open_how") }, { EVERYWHERE(24) }, ROWS(how_fields),
};

static const struct syscall rows[] = {
    SYSCALL(open,         sys_openat,       IMPLIED(dirfd, AT_FDCWD), STRING(pathname), FLAGS(flags, open_flags),
                                            MODE(mode)),
    SYSCALL(openat,       sys_openat,       DIRFD(dirfd), STRING(pathname), FLAGS(flags, open_flags), MODE(mode)),
    SYSCALL(creat,        sys_openat,       IMPLIED(dirfd, AT_FDCWD), STRING(pathname),
                                            IMPLIED(flags, O_WRONLY | O_CREAT | O_TRUNC), MODE(mode)),
    SYSCALL(openat2,      sys_openat2,      DIRFD(dirfd), STRING(pathname), POINTER_TO(how, how_layout), SIZE(size)),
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
