/* System calls that change a file's mode, owner, times or length. */
#include <sys/time.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/posix/path/layered.h"

/* A file as the host's *at calls take it, with AT_EMPTY_PATH. */
struct target {
    int host_fd;
    struct path path;
};

enum {
    TARGET_FLAGS = AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW,
};

/* Takes a directory and a name from the arguments. With no name, the first is the file itself. */
static int find_target(struct thread *thread, const struct argument *arg, int64_t flags, struct target *target)
{
    if (flags & ~TARGET_FLAGS)
        return -EINVAL;
    if (!arg[1].text && arg[0].value == AT_FDCWD)
        return -EFAULT;
    if (!arg[1].text && flags != 0)
        return -EINVAL;
    struct path *path = &target->path;
    int error = arg[1].text ? path_resolve(thread, arg[0].value, arg[1].text, flags, path)
                            : path_resolve(thread, arg[0].value, "", AT_EMPTY_PATH, path);
    if (error < 0 || !path->exists)
        return error < 0 ? error : -ENOENT;
    target->host_fd = path->file ? file_host_fd(path->file) : AT_FDCWD;
    if (path->virtual_file || target->host_fd == -1)
        return -EPERM;
    inodes_prepare_change(kernel_of(thread), path->host);
    return layered_prepare(kernel_of(thread), path, LAYER_ATTRIBUTES);
}

/* Call it when the host has agreed. Gives null under `exec`. */
static struct inode *note_change(struct thread *thread, const struct target *target)
{
    struct inode *inode = inodes_find_at(kernel_of(thread), target->host_fd, target->path.host);
    inode_note_status_change(kernel_of(thread), inode);
    return inode;
}

static int64_t sys_fchmodat(struct thread *thread, const struct argument *arg)
{
    struct target target;
    int error = find_target(thread, arg, 0, &target);
    if (error < 0)
        return error;
    if ((target.path.file ? fchmod(target.host_fd, arg[2].value) : chmod(target.path.host, arg[2].value)) != 0)
        return -errno;
    note_change(thread, &target);
    return 0;
}

static int64_t sys_fchownat(struct thread *thread, const struct argument *arg)
{
    int64_t user = arg[2].value, group = arg[3].value;
    struct target target;
    int error = find_target(thread, arg, arg[4].value, &target);
    if (error < 0)
        return error;
    if (!kernel_of(thread)->repeatable)
        return host_result(fchownat(target.host_fd, target.path.host, user, group, TARGET_FLAGS));

    /* The virtual user may neither take a file nor give one away, and has one group. */
    struct stat status;
    error = path_stat(thread, &target.path, &status);
    if (error < 0)
        return error;
    uid_t owner = status.st_uid;
    bool changes_group = group != -1 && (gid_t)group != status.st_gid;
    if (((user != -1 || group != -1) && owner != VIRTUAL_USER_ID) || (user != -1 && user != VIRTUAL_USER_ID) ||
        (changes_group && group != VIRTUAL_USER_ID))
        return -EPERM;
    if (changes_group && fchownat(target.host_fd, target.path.host, -1, getegid(), TARGET_FLAGS) != 0)
        return -errno;
    struct inode *inode = note_change(thread, &target);
    if (inode && changes_group)
        inode->original.group = getegid();
    return 0;
}

static int64_t sys_truncate(struct thread *thread, const struct argument *arg)
{
    struct target target;
    int error = find_target(thread, arg, 0, &target);
    if (error < 0)
        return error;
    if ((target.path.file ? ftruncate(target.host_fd, arg[2].value) : truncate(target.path.host, arg[2].value)) != 0)
        return -errno;
    inode_touch(kernel_of(thread), note_change(thread, &target));
    return 0;
}

static int64_t set_times(struct thread *thread, const struct argument *arg, const struct timespec times[2],
                         int64_t flags)
{
    struct target target;
    int error = find_target(thread, arg, flags, &target);
    return error < 0 ? error : inodes_set_times(kernel_of(thread), target.host_fd, target.path.host, times);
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
    return set_times(thread, arg, times, arg[3].value);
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

const struct syscall_area attribute_calls = { rows, COUNT(rows) };
