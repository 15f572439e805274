/* Gives the status of a path or an open file, and records that the guest has seen it. */
#include "sim/posix/fs/status.h"

#include <unistd.h>

#include "sim/layer/layer.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/path/lookup.h"

static int record_shown(struct thread *thread, int result, const struct stat *status)
{
    if (result == 0)
        inodes_on_shown(kernel_of(thread), status);
    return result;
}

int status_by_name(struct thread *thread, struct path_at at, struct stat *status)
{
    struct path path;
    int error = path_resolve(thread, at.directory, at.name, at.flags, &path);
    if (error == 0)
        error = path_stat(thread, &path, status);
    if (error == 0)
        inodes_on_stat_by_name(kernel_of(thread), &path, status);
    return record_shown(thread, error, status);
}

int status_of_file(struct thread *thread, struct file *file, struct stat *status)
{
    return record_shown(thread, file->operations->stat(file, status), status);
}

int status_check_access(struct thread *thread, struct path_at at, int wanted)
{
    if ((wanted & ~(R_OK | W_OK | X_OK)) || (at.flags & ~(AT_EACCESS | AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH)))
        return -EINVAL;

    struct path path;
    int error = path_resolve(thread, at.directory, at.name, at.flags, &path);
    if (error < 0)
        return error;
    /* A link that is not followed allows every access. */
    if (!path.file && !path.virtual_file)
        return S_ISLNK(path.type) ? 0
                                  : layer_access(kernel_of(thread)->layer, path.host, wanted, at.flags & AT_EACCESS);

    struct stat status;
    error = path_stat(thread, &path, &status);
    if (error < 0)
        return error;

    /* The owner's rwx bits, which have the values of R_OK, W_OK and X_OK. */
    int owner_may = (int)bits(status.st_mode, 8, 6);
    return wanted & ~owner_may ? -EACCES : 0;
}

int64_t file_system_by_name(struct thread *thread, const char *name, struct statfs *status)
{
    struct path path;
    int error = path_resolve(thread, AT_FDCWD, name, 0, &path);
    if (error < 0 || !path.exists)
        return error < 0 ? error : -ENOENT;

    return kernel_of(thread)->repeatable || path.host[0] == '\0' ? 0 : host_result(statfs(path.host, status));
}

int64_t file_system_by_file(struct thread *thread, const struct file *file, struct statfs *status)
{
    return kernel_of(thread)->repeatable || file_host_fd(file) < 0 ? 0 : host_result(fstatfs(file->host_fd, status));
}
