/* System calls that change a file's mode, owner, times or length. */
#include <sys/time.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/posix/fs/attributes.h"

static int64_t sys_fchmodat(struct thread *thread, const struct argument *arg)
{
    return attributes_set_mode(thread, path_argument(arg, 0), arg[2].value);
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

/* Extended attributes belong to the host's security set-up more than to the files, so the guest sees none. */
static int64_t sys_no_attributes(struct thread *thread, const struct argument *arg)
{
    (void)thread, (void)arg;
    return -EOPNOTSUPP;
}

/* clang-format off */
#define ARG_FILE_AS_PATH ARG_FILE, IMPLIED(0)

static const struct syscall rows[] = {
    SYSCALL(chmod,            sys_fchmodat,      ARG_PATH, ARG_MODE),
    SYSCALL(fchmod,           sys_fchmodat,      ARG_FILE_AS_PATH, ARG_MODE),
    SYSCALL(fchmodat,         sys_fchmodat,      ARG_AT_PATH, ARG_MODE),
    SYSCALL(chown32,          sys_fchownat,      ARG_PATH, ARG_INT, ARG_INT, IMPLIED(0)),
    SYSCALL(lchown32,         sys_fchownat,      ARG_PATH, ARG_INT, ARG_INT, IMPLIED(AT_SYMLINK_NOFOLLOW)),
    SYSCALL(fchown32,         sys_fchownat,      ARG_FILE_AS_PATH, ARG_INT, ARG_INT, IMPLIED(0)),
    SYSCALL(fchownat,         sys_fchownat,      ARG_AT_PATH, ARG_INT, ARG_INT, ARG_HEX),
    SYSCALL(truncate,         sys_truncate,      ARG_PATH, ARG_LONG),
    SYSCALL(truncate64,       sys_truncate,      ARG_PATH, ARG_INT64),
    SYSCALL(utime,            sys_utimensat,     ARG_PATH, ARG_POINTER_TO(long_layout), IMPLIED(0)),
    SYSCALL(utimes,           sys_utimensat,     ARG_PATH, ARG_POINTER_TO(timeval_layout), IMPLIED(0)),
    SYSCALL(futimesat,        sys_utimensat,     ARG_DIRECTORY, ARG_STRING_OR_NULL, ARG_POINTER_TO(timeval_layout),
                                                 IMPLIED(0)),
    SYSCALL(utimensat,        sys_utimensat,     ARG_DIRECTORY, ARG_STRING_OR_NULL, ARG_POINTER_TO(timespec_layout),
                                                 ARG_HEX),
    SYSCALL(utimensat_time64, sys_utimensat,     ARG_DIRECTORY, ARG_STRING_OR_NULL, ARG_POINTER_TO(timespec64_layout),
                                                 ARG_HEX),
    SYSCALL(getxattr,         sys_no_attributes, ARG_STRING, ARG_STRING, ARG_POINTER, ARG_SIZE),
    SYSCALL(lgetxattr,        sys_no_attributes, ARG_STRING, ARG_STRING, ARG_POINTER, ARG_SIZE),
    SYSCALL(fgetxattr,        sys_no_attributes, ARG_FILE, ARG_STRING, ARG_POINTER, ARG_SIZE),
    SYSCALL(setxattr,         sys_no_attributes, ARG_STRING, ARG_STRING, ARG_BYTES_IN, ARG_HEX),
    SYSCALL(lsetxattr,        sys_no_attributes, ARG_STRING, ARG_STRING, ARG_BYTES_IN, ARG_HEX),
    SYSCALL(fsetxattr,        sys_no_attributes, ARG_FILE, ARG_STRING, ARG_BYTES_IN, ARG_HEX),
    SYSCALL(listxattr,        sys_no_attributes, ARG_STRING, ARG_POINTER, ARG_SIZE),
    SYSCALL(llistxattr,       sys_no_attributes, ARG_STRING, ARG_POINTER, ARG_SIZE),
    SYSCALL(flistxattr,       sys_no_attributes, ARG_FILE, ARG_POINTER, ARG_SIZE),
    SYSCALL(removexattr,      sys_no_attributes, ARG_STRING, ARG_STRING),
    SYSCALL(lremovexattr,     sys_no_attributes, ARG_STRING, ARG_STRING),
    SYSCALL(fremovexattr,     sys_no_attributes, ARG_FILE, ARG_STRING),

    SYSCALL_ON(ON_WIDE_IDS, chown,  sys_fchownat, ARG_PATH, ARG_INT, ARG_INT, IMPLIED(0)),
    SYSCALL_ON(ON_WIDE_IDS, lchown, sys_fchownat, ARG_PATH, ARG_INT, ARG_INT, IMPLIED(AT_SYMLINK_NOFOLLOW)),
    SYSCALL_ON(ON_WIDE_IDS, fchown, sys_fchownat, ARG_FILE_AS_PATH, ARG_INT, ARG_INT, IMPLIED(0)),
};
/* clang-format on */

const struct syscall_table attribute_calls = { rows, COUNT(rows) };
