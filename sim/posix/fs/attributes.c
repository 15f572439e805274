/* Has the host change a file, on the layer's side if need be, and keeps the records of inodes in step. */
#include "sim/posix/fs/attributes.h"

#include <linux/fs.h>
#include <sys/ioctl.h>

#include "sim/posix/base/state.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/file/changes.h"
#include "sim/posix/notify/leases.h"
#include "sim/posix/path/layered.h"
#include "sim/posix/path/lookup.h"

/* A file as the host's *at calls take it, with AT_EMPTY_PATH. */
struct target {
    int host_fd;
    struct path path;
};

enum {
    TARGET_FLAGS = AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW,
    COMMON_FILE_FLAGS = FS_IMMUTABLE_FL | FS_APPEND_FL | FS_SYNC_FL | FS_NOATIME_FL | FS_NODUMP_FL,
};

static int find_target(struct thread *thread, struct path_at at, struct target *target)
{
    if (at.flags & ~TARGET_FLAGS)
        return -EINVAL;
    /* As for utimensat, a null name needs a real descriptor, and allows no flags. */
    if (!at.name && at.directory == AT_FDCWD)
        return -EFAULT;
    if (!at.name && at.flags != 0)
        return -EINVAL;

    struct path *path = &target->path;
    int error = at.name ? path_resolve(thread, at.directory, at.name, at.flags, path)
                        : path_resolve(thread, at.directory, "", AT_EMPTY_PATH, path);
    if (error < 0 || !path->exists)
        return error < 0 ? error : -ENOENT;
    target->host_fd = path->file ? file_host_fd(path->file) : AT_FDCWD;
    /* A virtual file, or an open file that is not the host's, has no attributes that could be changed. */
    if (path->virtual_file || target->host_fd == -1)
        return -EPERM;
    inodes_prepare_change(kernel_of(thread), path->host);
    return layered_prepare(kernel_of(thread), path, LAYER_ATTRIBUTES);
}

/* Call it once the host has made the change. Gives the file's record, or null under `sim exec`. */
static struct inode *record_change(struct thread *thread, const struct target *target, uint32_t event)
{
    changes_report(kernel_of(thread), &target->path, event);

    struct inode *inode = inodes_find_at(kernel_of(thread), target->host_fd, target->path.host);
    inode_touch_status(kernel_of(thread), inode);
    return inode;
}

int attributes_set_mode(struct thread *thread, struct path_at at, mode_t mode)
{
    struct target target;
    int error = find_target(thread, at, &target);
    if (error < 0)
        return error;
    if (S_ISLNK(target.path.type))
        return -EOPNOTSUPP;

    char open_name[PATH_OF_OPEN_FILE_SIZE]; /* fchmod would refuse a file that has O_PATH. */
    if (chmod(target.path.file ? path_of_open_file(target.path.file, open_name) : target.path.host, mode) != 0)
        return -errno;
    record_change(thread, &target, IN_ATTRIB);
    return 0;
}

int attributes_set_owner(struct thread *thread, struct path_at at, int user, int group)
{
    struct target target;
    int error = find_target(thread, at, &target);
    if (error < 0)
        return error;

    uint32_t event = user != -1 || group != -1 ? IN_ATTRIB : 0;
    if (!kernel_of(thread)->repeatable) {
        if (fchownat(target.host_fd, target.path.host, user, group, TARGET_FLAGS) != 0)
            return -errno;
        record_change(thread, &target, event);
        return 0;
    }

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

    struct inode *inode = record_change(thread, &target, event);
    if (inode && changes_group)
        inode->original.group = getegid(); /* A file that the layer has copied shows this group. */
    return 0;
}

/* Makes FS_IOC_GETFLAGS or FS_IOC_SETFLAGS on the host's file. */
static int control_flags(const struct path *path, unsigned long request, int *flags)
{
    char open_name[PATH_OF_OPEN_FILE_SIZE];
    if (!(S_ISREG(path->type) || S_ISDIR(path->type)) || (path->file ? file_host_fd(path->file) < 0 : !path->host[0]))
        return -ENOTTY;
    if (path->file && !(path->file->flags & O_PATH))
        return (int)host_result(ioctl(path->file->host_fd, request, flags));

    int host_fd = open(path->file ? path_of_open_file(path->file, open_name) : path->host, O_RDONLY | O_CLOEXEC);
    if (host_fd < 0)
        return -errno;
    int error = (int)host_result(ioctl(host_fd, request, flags));
    close(host_fd);
    return error;
}

int attributes_get_flags(struct thread *thread, struct path_at at)
{
    struct path path;
    int flags = 0;
    int error = at.flags & ~TARGET_FLAGS ? -EINVAL : path_resolve(thread, at.directory, at.name, at.flags, &path);
    if (error != 0 || !path.exists)
        return error != 0 ? error : -ENOENT;

    error = control_flags(&path, FS_IOC_GETFLAGS, &flags);
    /* Whether the host's file system has flags must not show. */
    if (kernel_of(thread)->repeatable && (S_ISREG(path.type) || S_ISDIR(path.type)) && error != -EACCES)
        error = 0;
    return error < 0 ? error : flags & COMMON_FILE_FLAGS;
}

int attributes_set_flags(struct thread *thread, struct path_at at, int flags)
{
    struct target target;
    int all = 0;
    int error = flags & ~COMMON_FILE_FLAGS ? -EOPNOTSUPP : find_target(thread, at, &target);
    if (error == 0)
        error = control_flags(&target.path, FS_IOC_GETFLAGS, &all);
    all = (all & ~COMMON_FILE_FLAGS) | flags;
    if (error == 0)
        error = control_flags(&target.path, FS_IOC_SETFLAGS, &all);
    if (error == 0)
        record_change(thread, &target, IN_ATTRIB);
    return error;
}

int attributes_truncate(struct thread *thread, struct path_at at, int64_t length)
{
    struct target target;
    int error = find_target(thread, at, &target);
    if (error == 0)
        error = leases_break(thread, &target.path, O_WRONLY);
    if (error < 0)
        return error;
    if ((target.path.file ? ftruncate(target.host_fd, length) : truncate(target.path.host, length)) != 0)
        return -errno;
    inode_touch(kernel_of(thread), record_change(thread, &target, IN_MODIFY));
    return 0;
}

/* To a watch, a new time of access or of modification alone looks like a read or a write. */
static uint32_t event_for_times(const struct timespec times[2])
{
    bool sets_access = times[0].tv_nsec != UTIME_OMIT, sets_modification = times[1].tv_nsec != UTIME_OMIT;

    if (sets_access && sets_modification)
        return IN_ATTRIB;
    return (sets_access ? IN_ACCESS : 0) | (sets_modification ? IN_MODIFY : 0);
}

int attributes_set_times(struct thread *thread, struct path_at at, const struct timespec times[2])
{
    struct target target;
    int error = find_target(thread, at, &target);
    if (error == 0)
        error = inodes_set_times(kernel_of(thread), target.host_fd, target.path.host, times);
    if (error == 0)
        changes_report(kernel_of(thread), &target.path, event_for_times(times));
    return error;
}

static int64_t touch_if_done(struct thread *thread, struct file *file, int64_t result)
{
    if (result == 0) {
        inode_touch(kernel_of(thread), inodes_find_at(kernel_of(thread), file->host_fd, ""));
        file_report_use(file, IN_MODIFY);
    }
    return result;
}

int64_t attributes_truncate_file(struct thread *thread, struct file *file, int64_t length)
{
    int host_fd = file_host_fd(file);
    return host_fd < 0 ? -EINVAL : touch_if_done(thread, file, host_result(ftruncate(host_fd, length)));
}

int64_t attributes_allocate(struct thread *thread, struct file *file, int mode, int64_t offset, int64_t length)
{
    int host_fd = file_host_fd(file);
    if (host_fd < 0)
        return -ESPIPE;
    return touch_if_done(thread, file, host_result(fallocate(host_fd, mode, offset, length)));
}
