/* System calls that change a file's mode, owner, times or length. */
#include <sys/time.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/posix/fs/attributes.h"

static int64_t sys_fchmodat(struct thread *thread, const struct argument *arg)
{
    return attributes_set_mode(thread, path_argument(arg, arg[3].value), arg[2].value);
}

static int64_t sys_fchownat(struct thread *thread, const struct argument *arg)
{
    return attributes_set_owner(thread, path_argument(arg, arg[4].value), (int)arg[2].value, (int)arg[3].value);
}

static int64_t sys_truncate(struct thread *thread, const struct argument *arg)
{
    return attributes_truncate(thread, path_argument(arg, 0), arg[2].value);
}

/*
 * The third argument is null, or points to the access and modification times in the form that the row gives. utime's
 * are bare seconds, which land in tv_sec.
 */
static int64_t sys_utimensat(struct thread *thread, const struct argument *arg)
{
    const struct guest_struct *layout = arg[2].layout;
    struct timespec times[2] = { { .tv_nsec = UTIME_NOW }, { .tv_nsec = UTIME_NOW } };
    for (size_t i = 0; i < COUNT(times) && arg[2].value != 0; i++) {
        union {
            struct timespec nanoseconds;
            struct timeval microseconds;
        } time = { 0 };
        if (guest_read_struct(thread, arg[2].value + i * guest_struct_size(thread, layout), layout, &time) < 0)
            return -EFAULT;
        times[i] = time.nanoseconds;
        if (layout == &timeval_layout &&
            __builtin_mul_overflow(time.microseconds.tv_usec, NANOSECONDS_PER_MICROSECOND, &times[i].tv_nsec))
            return -EINVAL;
    }
    return attributes_set_times(thread, path_argument(arg, arg[3].value), times);
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(chmod,            sys_fchmodat,      IMPLIED(dirfd, AT_FDCWD), STRING(pathname), MODE(mode)),
    SYSCALL(fchmod,           sys_fchmodat,      FD(fd), IMPLIED(pathname, 0), MODE(mode)),
    SYSCALL(fchmodat,         sys_fchmodat,      DIRFD(dirfd), STRING(pathname), MODE(mode)),
    SYSCALL(fchmodat2,        sys_fchmodat,      DIRFD(dirfd), STRING(pathname), MODE(mode), HEX(flags)),
    SYSCALL(chown32,          sys_fchownat,      IMPLIED(dirfd, AT_FDCWD), STRING(pathname), INT(owner), INT(group),
                                                 IMPLIED(flags, 0)),
    SYSCALL(lchown32,         sys_fchownat,      IMPLIED(dirfd, AT_FDCWD), STRING(pathname), INT(owner), INT(group),
                                                 IMPLIED(flags, AT_SYMLINK_NOFOLLOW)),
    SYSCALL(fchown32,         sys_fchownat,      FD(fd), IMPLIED(pathname, 0), INT(owner), INT(group),
                                                 IMPLIED(flags, 0)),
    SYSCALL(fchownat,         sys_fchownat,      DIRFD(dirfd), STRING(pathname), INT(owner), INT(group), HEX(flags)),
    SYSCALL(truncate,         sys_truncate,      IMPLIED(dirfd, AT_FDCWD), STRING(path), LONG(length)),
    SYSCALL(truncate64,       sys_truncate,      IMPLIED(dirfd, AT_FDCWD), STRING(path), INT64(length)),
    SYSCALL(utime,            sys_utimensat,     IMPLIED(dirfd, AT_FDCWD), STRING(pathname),
                                                 POINTER_TO(times, long_layout), IMPLIED(flags, 0)),
    SYSCALL(utimes,           sys_utimensat,     IMPLIED(dirfd, AT_FDCWD), STRING(pathname),
                                                 POINTER_TO(times, timeval_layout), IMPLIED(flags, 0)),
    SYSCALL(futimesat,        sys_utimensat,     DIRFD(dirfd), STRING_OR_NULL(pathname),
                                                 POINTER_TO(times, timeval_layout), IMPLIED(flags, 0)),
    SYSCALL(utimensat,        sys_utimensat,     DIRFD(dirfd), STRING_OR_NULL(pathname),
                                                 POINTER_TO(times, timespec_layout), HEX(flags)),
    SYSCALL(utimensat_time64, sys_utimensat,     DIRFD(dirfd), STRING_OR_NULL(pathname),
                                                 POINTER_TO(times, timespec64_layout), HEX(flags)),

    SYSCALL_ON(ON_WIDE_IDS, chown,  sys_fchownat, IMPLIED(dirfd, AT_FDCWD), STRING(pathname), INT(owner), INT(group),
                                                  IMPLIED(flags, 0)),
    SYSCALL_ON(ON_WIDE_IDS, lchown, sys_fchownat, IMPLIED(dirfd, AT_FDCWD), STRING(pathname), INT(owner), INT(group),
                                                  IMPLIED(flags, AT_SYMLINK_NOFOLLOW)),
    SYSCALL_ON(ON_WIDE_IDS, fchown, sys_fchownat, FD(fd), IMPLIED(pathname, 0), INT(owner), INT(group),
                                                  IMPLIED(flags, 0)),
};
/* clang-format on */

const struct syscall_table attribute_calls = { ROWS(rows) };
