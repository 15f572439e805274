/* Walks a path name by name, through mounts, the sysroot, the layer and virtual files. */
#include "sim/posix/path/lookup.h"

#include "sim/host/path_text.h"
#include "sim/layer/names.h"
#include "sim/posix/base/state.h"
#include "sim/posix/disk/claims.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/disk/mounts.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/path/fence.h"
#include "sim/posix/path/virtual_files.h"

static int copy_path(char *to, const char *from)
{
    if (memccpy(to, from, '\0', PATH_MAX))
        return 0;
    to[PATH_MAX - 1] = '\0';
    return -ENAMETOOLONG;
}

/* Finds whether the path's host name exists, and its type. A missing file is no error. */
static int ask_host(struct thread *thread, struct path *path)
{
    struct stat status;

    if (virtual_files_claim(thread, path))
        return 0;
    layer_look_up(kernel_of(thread)->layer, path->host);
    if (lstat(path->host, &status) != 0)
        return errno == ENOENT ? 0 : -errno;
    path->exists = true;
    path->type = status.st_mode & S_IFMT;
    return 0;
}

/*
 * Whether the host has this directory and it is the user's, such as /tmp, rather than a system folder. The host's then
 * wins over the sysroot's, so that new files go there.
 */
static bool is_users_directory(const struct kernel *kernel, const struct path *path)
{
    char host[PATH_MAX];
    struct stat status;

    if (sysroot_owns_directory(path->guest) && strcmp(path->guest, mounts_of(kernel)->start_directory) != 0)
        return false;
    if (sysroot_hides(mounts_of(kernel)->root, path->guest, kernel->repeatable))
        return false;
    copy_path(host, path->host);
    layer_look_up(kernel->layer, host);
    return lstat(host, &status) == 0 && S_ISDIR(status.st_mode);
}

/*
 * Whether a new file in /run belongs in the sysroot although the host has its directory too, as /run/nginx.pid does. In
 * the host's it would need root's rights, and reach other runs. A file that the user has named stays the host's.
 */
static bool is_state_of_root(const struct kernel *kernel, const struct path *path, char *inside)
{
    const struct sysroot *root = mounts_of(kernel)->root;
    char parent[PATH_MAX], resolved[PATH_MAX];

    return kernel->repeatable && root->is_whole_system && path_after(path->guest, "/run") &&
           sysroot_resolve(root, name_of_parent(parent, path->guest), resolved) &&
           (kernel->options->writes_root || layer_takes(kernel->layer, (struct layer_name){ inside, true }));
}

/*
 * Chooses between the sysroot's file, whose host name is `inside`, and the host's own. The sysroot's wins, except for a
 * directory of the user's. A name that neither has belongs on the side where its parent directory is.
 */
static int ask_root_and_host(struct thread *thread, struct path *path, char *inside, bool parent_is_inside)
{
    const struct kernel *kernel = kernel_of(thread);
    struct stat status;
    int error = 0;
    /* If the layer has the name but no file, the guest has removed it, and the host's file must not show through. */
    bool is_in_layer = layer_look_up(kernel->layer, inside);
    bool is_inside = lstat(inside, &status) == 0;

    if (is_inside && !(S_ISDIR(status.st_mode) && is_users_directory(kernel, path))) {
        path->exists = true;
        path->type = status.st_mode & S_IFMT;
    } else if (is_inside || !is_in_layer) {
        if (sysroot_hides(mounts_of(kernel)->root, path->guest, kernel->repeatable))
            path->host[0] = '\0';
        else
            error = ask_host(thread, path);
        if (path->exists || sysroot_is_revealed(mounts_of(kernel)->root, path->guest) ||
            !(parent_is_inside || is_state_of_root(kernel, path, inside)))
            return error;
    }
    path->is_in_sysroot = true;
    return copy_path(path->host, inside);
}

/* Fills in the rest of the path from its guest name. On entry, is_in_sysroot must be that of its parent directory. */
static int look_up(struct thread *thread, struct path *path)
{
    const struct mounts *mounts = mounts_of(kernel_of(thread));
    bool parent_is_inside = path->is_in_sysroot;
    char inside[PATH_MAX];

    path->exists = path->is_in_sysroot = false;
    path->type = 0;
    path->file = NULL;
    path->virtual_file = NULL;
    int error = mounts_to_host(mounts, path->guest, path->host);
    if (error < 0)
        return error;
    if (mounts->root && !mounts_cover(mounts, path->guest) && sysroot_to_host(mounts->root, path->guest, inside))
        return ask_root_and_host(thread, path, inside, parent_is_inside);
    return ask_host(thread, path);
}

static int descend(struct path *path, const char *name, size_t length)
{
    size_t end = strcmp(path->guest, "/") == 0 ? 0 : strlen(path->guest);
    if (length > NAME_MAX || end + 1 + length >= PATH_MAX)
        return -ENAMETOOLONG;
    snprintf(path->guest + end, PATH_MAX - end, "/%.*s", (int)length, name);
    return 0;
}

static void remove_last_name(char *path)
{
    char *slash = strrchr(path, '/');
    slash[slash == path ? 1 : 0] = '\0';
}

/*
 * Steps to the parent directory, for "..". The parent of an outermost mount point, such as /.start, is not "/" but the
 * parent of the host directory that is mounted there; see disk/mounts.h.
 */
static void ascend(const struct kernel *kernel, struct path *path)
{
    bool is_outermost = strrchr(path->guest, '/') == path->guest;
    if (is_outermost && mounts_is_mount_point(mounts_of(kernel), path->guest) && path->host[0] == '/')
        copy_path(path->guest, layer_real_name(kernel->layer, path->host));
    remove_last_name(path->guest);
}

/* Moves the path on by one name, which is `length` characters long. It does not follow a link. */
static int step(struct thread *thread, struct path *path, const char *name, size_t length)
{
    if (!path->exists)
        return -ENOENT;
    if (!S_ISDIR(path->type))
        return -ENOTDIR;
    path->final_dots = length <= 2 && strspn(name, ".") == length ? length : 0;
    if (path->final_dots == 2)
        ascend(kernel_of(thread), path);
    int error = path->final_dots ? 0 : descend(path, name, length);
    bool parent_is_inside = path->is_in_sysroot;
    if (error == 0)
        error = look_up(thread, path);
    if (error == 0)
        error = claims_meet(thread, path);
    if (error <= 0)
        return error;

    /*
     * claims_meet may have waited for another run, which may have made or removed the file meanwhile. So look again,
     * after putting back the parent's is_in_sysroot, which look_up reads and then overwrites.
     */
    path->is_in_sysroot = parent_is_inside;
    return look_up(thread, path);
}

/* Makes the path stand for an open file, as /dev/stdin does, or an empty name with AT_EMPTY_PATH. */
static int name_open_file(struct file *file, struct path *path)
{
    struct stat status;
    int error = file->operations->stat(file, &status);
    if (error < 0)
        return error;
    copy_path(path->guest, file->path ? file->path : "");
    path->host[0] = '\0';
    path->exists = true;
    path->is_in_sysroot = false;
    path->type = status.st_mode & S_IFMT;
    path->virtual_file = NULL;
    path->file = file;
    return 0;
}

/* Sets the path to "/". That is always the host's directory, and exists. */
static int start_at_top(struct thread *thread, struct path *path)
{
    memcpy(path->guest, "/", sizeof "/");
    memcpy(path->host, "/", sizeof "/");
    layer_look_up(kernel_of(thread)->layer, path->host);
    path->exists = true;
    path->is_in_sysroot = false;
    path->type = S_IFDIR;
    path->file = NULL;
    path->virtual_file = NULL;
    return 0;
}

int path_look_up(struct thread *thread, const char *guest, struct path *path)
{
    int error = copy_path(path->guest, guest);
    path->is_in_sysroot = false;
    return error < 0 ? error : look_up(thread, path);
}

/* Moves to where the link's target starts from, and puts the target in front of what is left to walk. */
static int follow_link(struct thread *thread, const struct fence *fence, struct path *path, char *pending,
                       const char *rest)
{
    char target[PATH_MAX];
    int length = path_read_link(thread, path, target);
    if (length < 0)
        return length;
    if (snprintf(target + length, PATH_MAX - length, "%s", rest) >= PATH_MAX - length)
        return -ENAMETOOLONG;
    copy_path(pending, target);
    if (target[0] == '/' && (fence->limits & PATH_BENEATH))
        return -EXDEV;
    if (target[0] == '/')
        return fence->limits & PATH_IN_ROOT ? path_look_up(thread, fence->start, path) : start_at_top(thread, path);
    remove_last_name(path->guest);
    return look_up(thread, path);
}

/* Moves the path along `name`, one name at a time. A link's target replaces the part that has been walked. */
static int walk(struct thread *thread, const struct fence *fence, const char *name, bool follows_last_link,
                struct path *path)
{
    char pending[PATH_MAX];
    int error = copy_path(pending, name);
    unsigned links = 0;

    for (const char *rest = pending; error == 0 && rest[strspn(rest, "/")] != '\0';) {
        const char *next = rest + strspn(rest, "/");
        rest = strchrnul(next, '/');
        size_t length = rest - next;
        error = fence_check_name(fence, path, next, &length);
        if (error == 0)
            error = step(thread, path, next, length);
        if (error == 0)
            error = fence_check_mount(thread, fence, path);
        if (error < 0 || !S_ISLNK(path->type) || (*rest == '\0' && !follows_last_link))
            continue;
        error = ++links > PATH_MAX_LINKS ? -ELOOP : fence_check_link(fence, path);
        if (error < 0)
            return error;

        struct file *file = virtual_files_linked_file(thread, path);
        if (file && *rest == '\0')
            return name_open_file(file, path);
        error = follow_link(thread, fence, path, pending, rest);
        if (error == 0)
            error = fence_check_mount(thread, fence, path);
        rest = pending;
    }
    if (error < 0 || pending[strlen(pending) - 1] != '/')
        return error;

    /*
     * A final slash asks for a directory. It is added to a missing name, so that the host creates no plain file there.
     */
    if (!path->exists && path->host[0] != '\0' && strlen(path->host) + 1 < PATH_MAX)
        memcpy(strchr(path->host, '\0'), "/", 2);
    return !path->exists || S_ISDIR(path->type) ? 0 : -ENOTDIR;
}

/*
 * Sets the path to an open directory, and checks that its name still leads to it. If it has been removed, the name may
 * now be another file's, or lead through a link that the host would follow.
 */
static int start_at_directory(struct thread *thread, const struct file *directory, struct path *path)
{
    struct stat status;
    int error = directory->path ? path_look_up(thread, directory->path, path) : -ENOTDIR;
    if (error < 0 || !S_ISDIR(path->type) || path->virtual_file)
        return error;
    if (lstat(path->host, &status) != 0 || !file_is_same_on_host(directory, status.st_dev, status.st_ino))
        return -ENOENT;
    return 0;
}

int path_resolve_within(struct thread *thread, struct path_at at, unsigned limits, struct path *path)
{
    const char *name = at.name;
    path->final_dots = 0;
    if (name[0] == '\0' && !(at.flags & AT_EMPTY_PATH))
        return -ENOENT;
    if (name[0] == '/' && (limits & PATH_BENEATH))
        return -EXDEV;

    int error;
    if (name[0] == '/' && !(limits & PATH_IN_ROOT)) {
        error = start_at_top(thread, path);
    } else {
        struct process *process = thread->process;
        struct file *file =
            at.directory == AT_FDCWD ? context_of(process)->directory : descriptor_file(process, at.directory);
        if (!file)
            return -EBADF;
        if (name[0] == '\0')
            return name_open_file(file, path);
        error = start_at_directory(thread, file, path);
    }
    if (error < 0)
        return error;

    struct fence fence;
    fence_start(thread, &fence, limits, path);
    return walk(thread, &fence, name, !(at.flags & AT_SYMLINK_NOFOLLOW), path);
}

int path_resolve(struct thread *thread, int directory, const char *name, int flags, struct path *path)
{
    return path_resolve_within(thread, (struct path_at){ directory, name, flags }, 0, path);
}

int path_stat(struct thread *thread, const struct path *path, struct stat *status)
{
    if (path->file)
        return path->file->operations->stat(path->file, status);
    if (path->virtual_file) {
        virtual_files_stat(thread, path, status);
        return 0;
    }
    if (lstat(path->host, status) != 0)
        return -errno;
    layer_record_read(kernel_of(thread)->layer, path->host, READ_STATUS);
    inodes_virtualize(kernel_of(thread), status);
    return 0;
}

int path_read_link(struct thread *thread, const struct path *path, char *target)
{
    if (!S_ISLNK(path->type))
        return path->exists ? -EINVAL : -ENOENT;
    if (path->virtual_file)
        return virtual_files_read_link(thread, path, target);

    ssize_t length = readlinkat(path->file ? path->file->host_fd : AT_FDCWD, path->host, target, PATH_MAX - 1);
    if (length < 0)
        return -errno;
    target[length] = '\0';
    return (int)length;
}
