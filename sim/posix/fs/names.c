/* Adds, removes, renames and follows names, through the layer, and keeps the records of inodes in step. */
#include "sim/posix/fs/names.h"

#include "sim/host/path_text.h"
#include "sim/posix/base/state.h"
#include "sim/posix/disk/claims.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/disk/mounts.h"
#include "sim/posix/file/changes.h"
#include "sim/posix/fs/open.h"
#include "sim/posix/path/layered.h"
#include "sim/posix/path/lookup.h"
#include "support/base/alloc.h"

/* Resolves a name that must be free: not even a dangling link may have it. */
static int resolve_new_name(struct thread *thread, struct path_at at, struct path *path)
{
    int error = path_resolve(thread, at.directory, at.name, AT_SYMLINK_NOFOLLOW, path);
    if (error < 0)
        return error;
    return path->exists ? -EEXIST : layered_prepare(kernel_of(thread), path, LAYER_CREATE);
}

static int record_new_file(struct thread *thread, const struct path *path, int64_t result)
{
    if (result == 0) {
        inodes_on_entry_change(kernel_of(thread), path->host);
        inodes_on_creation(kernel_of(thread), AT_FDCWD, path->host);
        changes_on_creation(kernel_of(thread), path->host);
    }
    return (int)result;
}

int names_make_node(struct thread *thread, struct path_at at, mode_t mode, dev_t device)
{
    struct path path;
    int error = path_resolve(thread, at.directory, at.name, AT_SYMLINK_NOFOLLOW, &path);
    if (error == 0)
        error = claims_prepare(thread, &path, O_CREAT | O_EXCL, mode);
    if (error == 0)
        /* Again, since claims_prepare may have waited for another run to free the name. */
        error = resolve_new_name(thread, at, &path);
    if (error < 0)
        return error;

    mode_t host_mask = umask(context_of(thread->process)->umask);
    int64_t result = host_result(S_ISDIR(mode) ? mkdir(path.host, mode) : mknod(path.host, mode, device));
    umask(host_mask);
    return record_new_file(thread, &path, result);
}

int names_make_symlink(struct thread *thread, const char *target, struct path_at at)
{
    struct path path;
    int error = resolve_new_name(thread, at, &path);
    return error < 0 ? error : record_new_file(thread, &path, host_result(symlink(target, path.host)));
}

static int link_open_file(const struct file *file, const char *to)
{
    char from[PATH_OF_OPEN_FILE_SIZE];
    int result = linkat(AT_FDCWD, path_of_open_file(file, from), AT_FDCWD, to, AT_SYMLINK_FOLLOW);

    /* With no /proc, a file from O_TMPFILE has only its descriptor. Before Linux 6.10, only root may link by that. */
    return result != 0 && errno == ENOENT ? linkat(file_host_fd(file), "", AT_FDCWD, to, AT_EMPTY_PATH) : result;
}

int names_link(struct thread *thread, struct path_at at, struct path_at new_name)
{
    int flags = at.flags;
    if (flags & ~(AT_SYMLINK_FOLLOW | AT_EMPTY_PATH))
        return -EINVAL;

    struct path from, to;
    int error = path_resolve(thread, at.directory, at.name,
                             flags & AT_SYMLINK_FOLLOW ? flags : flags | AT_SYMLINK_NOFOLLOW, &from);
    if (error == 0)
        error = from.exists ? resolve_new_name(thread, new_name, &to) : -ENOENT;
    if (error == 0)
        error = layered_prepare(kernel_of(thread), &from, LAYER_ATTRIBUTES);
    if (error == 0)
        error = (int)host_result(from.file ? link_open_file(from.file, to.host) : link(from.host, to.host));
    if (error != 0)
        return error;
    inodes_on_entry_change(kernel_of(thread), to.host);
    changes_on_link(kernel_of(thread), to.host);
    return 0;
}

/*
 * Resolves a name that is to be removed or renamed. Final slashes are taken off first, since "link/" would follow the
 * link. They still demand a directory.
 */
static int resolve_entry(struct thread *thread, struct path_at at, struct path *path)
{
    char name[PATH_MAX];
    size_t length = strlen(at.name);
    while (length > 1 && at.name[length - 1] == '/')
        length--;
    snprintf(name, sizeof name, "%.*s", (int)length, at.name);
    int error = path_resolve(thread, at.directory, name, AT_SYMLINK_NOFOLLOW, path);
    bool must_be_directory = at.name[length] == '/';
    return error == 0 && must_be_directory && path->exists && !S_ISDIR(path->type) ? -ENOTDIR : error;
}

int names_remove(struct thread *thread, struct path_at at)
{
    int flags = at.flags;
    struct path path;
    int error = flags & ~AT_REMOVEDIR ? -EINVAL : resolve_entry(thread, at, &path);
    if (error < 0)
        return error;
    /* "." and ".." cannot be removed. The errors are those of Linux's unlink and rmdir. */
    if (path.final_dots && !(flags & AT_REMOVEDIR))
        return -EISDIR;
    if (path.final_dots)
        return path.final_dots == 1 ? -EINVAL : -ENOTEMPTY;

    struct kernel *kernel = kernel_of(thread);
    struct old_entry removed = changes_examine(kernel, path.host);
    error = layer_remove(kernel->layer, mounts_name_for_layer(kernel, &path), flags);
    if (error != 0)
        return error;
    inodes_on_entry_change(kernel, path.host);
    changes_on_removal(kernel, path.host, &removed);
    return 0;
}

/* If the open file's path is `from` or lies below it, rewrites it to start with `to`. Returns whether it did. */
static bool move_name(struct file *file, const char *from, const char *to)
{
    const char *rest = path_after(file->path, from);
    if (!rest)
        return false;

    char *moved = alloc_printf("%s%s", to, rest);
    free(file->path);
    file->path = moved;
    return true;
}

/* Keeps the names of open files, and so of current directories, up to date. */
static void follow_rename(struct kernel *kernel, const char *from, const char *to, bool is_exchange)
{
    for (struct file *file = posix_kernel(kernel)->open_files; file; file = file->next)
        if (file->path && !move_name(file, from, to) && is_exchange)
            move_name(file, to, from);
}

int names_rename(struct thread *thread, struct path_at old_name, struct path_at new_name, unsigned flags)
{
    struct path from, to;
    int error = resolve_entry(thread, old_name, &from);
    if (error == 0)
        error = resolve_entry(thread, new_name, &to);
    if (error != 0)
        return error;
    if (from.final_dots || to.final_dots)
        return -EBUSY;

    bool wants_directory = new_name.name[strlen(new_name.name) - 1] == '/' && !(flags & RENAME_EXCHANGE);
    if (wants_directory && from.exists && !S_ISDIR(from.type))
        return -ENOTDIR;

    struct kernel *kernel = kernel_of(thread);
    struct old_entry moved = changes_examine(kernel, from.host), target = changes_examine(kernel, to.host);
    error =
        layer_rename(kernel->layer, mounts_name_for_layer(kernel, &from), mounts_name_for_layer(kernel, &to), flags);
    if (error < 0)
        return error;
    follow_rename(kernel, from.guest, to.guest, flags & RENAME_EXCHANGE);
    inodes_on_entry_change(kernel, from.host);
    inodes_on_entry_change(kernel, to.host);
    changes_on_rename(kernel, from.host, to.host, &moved, &target, flags & RENAME_EXCHANGE);
    return 0;
}

int names_read_link(struct thread *thread, struct path_at at, char *buffer, size_t size)
{
    if (size == 0)
        return -EINVAL;

    struct path path;
    char target[PATH_MAX];
    int flags = AT_SYMLINK_NOFOLLOW | (at.directory == AT_FDCWD ? 0 : AT_EMPTY_PATH);
    int error = path_resolve(thread, at.directory, at.name, flags, &path);
    int length = error < 0 ? error : path_read_link(thread, &path, target);
    if (length < 0)
        return length;
    memcpy(buffer, target, MIN(length, (int)size));
    return MIN(length, (int)size);
}

int names_current_directory(struct thread *thread, char *buffer, size_t room)
{
    struct path path;
    int error = path_resolve(thread, AT_FDCWD, ".", 0, &path); /* It may have been removed. */
    if (error < 0)
        return error;

    size_t size = strlen(path.guest) + 1;
    if (size > room)
        return -ERANGE;
    memcpy(buffer, path.guest, size);
    return (int)size;
}

int names_change_directory(struct thread *thread, int directory, const char *name)
{
    struct path path;
    struct file *file;
    int error = path_resolve(thread, directory, name, 0, &path);
    if (error == 0 && path.file && !path.file->path) /* It came from the host, so no path can start from it. */
        return -ENOTDIR;
    if (error == 0 && S_ISDIR(path.type) && path.host[0] != '\0')
        error = (int)host_result(access(path.host, X_OK));
    if (error == 0)
        error = path_open(thread, &path, O_PATH | O_DIRECTORY, 0, &file);
    if (error != 0)
        return error;
    file_release(context_of(thread->process)->directory);
    context_of(thread->process)->directory = file;
    return 0;
}
