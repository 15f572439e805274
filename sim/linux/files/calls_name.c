/* System calls that add, remove and follow names, and that set the directory from which they start. */
#include "sim/linux/syscall/row.h"
#include "sim/posix/disk/claims.h"
#include "sim/posix/path/layered.h"

/* Resolves a directory and a name that must be free: not even a dangling link may have it. */
static int resolve_new_name(struct thread *thread, const struct argument *arg, struct path *path)
{
    int error = path_resolve(thread, arg[0].value, arg[1].text, AT_SYMLINK_NOFOLLOW, path);
    if (error < 0)
        return error;
    return path->exists ? -EEXIST : layered_prepare(kernel_of(thread), path, LAYER_CREATE);
}

static int64_t note_new_file(struct thread *thread, const struct path *path, int64_t result)
{
    if (result == 0) {
        inodes_note_entry_change(kernel_of(thread), path->host);
        inodes_note_creation(kernel_of(thread), AT_FDCWD, path->host);
    }
    return result;
}

static int64_t make_node(struct thread *thread, const struct argument *arg, mode_t mode, dev_t device)
{
    struct path path;
    int error = path_resolve(thread, arg[0].value, arg[1].text, AT_SYMLINK_NOFOLLOW, &path);
    if (error == 0)
        error = claims_prepare(thread, &path, O_CREAT | O_EXCL, mode);
    if (error == 0)
        error = resolve_new_name(thread, arg, &path); /* It may have come free in the meantime. */
    if (error < 0)
        return error;
    mode_t host_mask = umask(context_of(thread->process)->umask);
    int64_t result = host_result(S_ISDIR(mode) ? mkdir(path.host, mode) : mknod(path.host, mode, device));
    umask(host_mask);
    return note_new_file(thread, &path, result);
}

static int64_t sys_mkdirat(struct thread *thread, const struct argument *arg)
{
    return make_node(thread, arg, S_IFDIR | (arg[2].value & ALLPERMS), 0);
}

static int64_t sys_mknodat(struct thread *thread, const struct argument *arg)
{
    return S_ISDIR(arg[2].value) ? -EPERM : make_node(thread, arg, arg[2].value, arg[3].value);
}

static int64_t sys_symlinkat(struct thread *thread, const struct argument *arg)
{
    struct path path;
    int error = resolve_new_name(thread, &arg[1], &path);
    return error < 0 ? error : note_new_file(thread, &path, host_result(symlink(arg[0].text, path.host)));
}

static int link_open_file(const struct file *file, const char *to)
{
    char from[PATH_OF_OPEN_FILE_SIZE];
    return linkat(AT_FDCWD, path_of_open_file(file, from), AT_FDCWD, to, AT_SYMLINK_FOLLOW);
}

static int64_t sys_linkat(struct thread *thread, const struct argument *arg)
{
    int64_t flags = arg[4].value;
    if (flags & ~(AT_SYMLINK_FOLLOW | AT_EMPTY_PATH))
        return -EINVAL;
    struct path from, to;
    int error = path_resolve(thread, arg[0].value, arg[1].text,
                             flags & AT_SYMLINK_FOLLOW ? flags : flags | AT_SYMLINK_NOFOLLOW, &from);
    if (error == 0)
        error = from.exists ? resolve_new_name(thread, &arg[2], &to) : -ENOENT;
    if (error == 0)
        error = layered_prepare(kernel_of(thread), &from, LAYER_ATTRIBUTES);
    if (error == 0)
        error = (int)host_result(from.file ? link_open_file(from.file, to.host) : link(from.host, to.host));
    if (error == 0)
        inodes_note_entry_change(kernel_of(thread), to.host);
    return error;
}

/* To look up "link/" is to follow the link, but nothing may be removed or renamed through it. */
static int resolve_victim(struct thread *thread, const struct argument *arg, struct path *path)
{
    char name[PATH_MAX];
    size_t length = strlen(arg[1].text);
    while (length > 1 && arg[1].text[length - 1] == '/')
        length--;
    snprintf(name, sizeof name, "%.*s", (int)length, arg[1].text);
    int error = path_resolve(thread, arg[0].value, name, AT_SYMLINK_NOFOLLOW, path);
    bool must_be_directory = arg[1].text[length] == '/';
    return error == 0 && must_be_directory && path->exists && !S_ISDIR(path->type) ? -ENOTDIR : error;
}

static int64_t sys_unlinkat(struct thread *thread, const struct argument *arg)
{
    int64_t flags = arg[2].value;
    struct path path;
    int error = flags & ~AT_REMOVEDIR ? -EINVAL : resolve_victim(thread, arg, &path);
    if (error < 0)
        return error;
    if (path.final_dots && !(flags & AT_REMOVEDIR))
        return -EISDIR;
    if (path.final_dots)
        return path.final_dots == 1 ? -EINVAL : -ENOTEMPTY;
    struct kernel *kernel = kernel_of(thread);
    error = layer_remove(kernel->layer, layered_name(kernel, &path), (int)flags);
    if (error == 0)
        inodes_note_entry_change(kernel, path.host);
    return error;
}

static int64_t sys_renameat(struct thread *thread, const struct argument *arg)
{
    struct path from, to;
    int error = resolve_victim(thread, &arg[0], &from);
    if (error == 0)
        error = resolve_victim(thread, &arg[2], &to);
    if (error != 0)
        return error;
    if (from.final_dots || to.final_dots)
        return -EBUSY;
    bool wants_directory = arg[3].text[strlen(arg[3].text) - 1] == '/' && !(arg[4].value & RENAME_EXCHANGE);
    if (wants_directory && from.exists && !S_ISDIR(from.type))
        return -ENOTDIR;
    struct kernel *kernel = kernel_of(thread);
    error = layer_rename(kernel->layer, layered_name(kernel, &from), layered_name(kernel, &to), arg[4].value);
    if (error < 0)
        return error;
    path_note_rename(kernel, from.guest, to.guest, arg[4].value & RENAME_EXCHANGE);
    inodes_note_entry_change(kernel, from.host);
    inodes_note_entry_change(kernel, to.host);
    return 0;
}

static int64_t sys_readlinkat(struct thread *thread, const struct argument *arg)
{
    if (arg[3].value == 0)
        return -EINVAL;
    struct path path;
    char target[PATH_MAX];
    int flags = AT_SYMLINK_NOFOLLOW | (arg[0].value == AT_FDCWD ? 0 : AT_EMPTY_PATH);
    int error = path_resolve(thread, arg[0].value, arg[1].text, flags, &path);
    int length = error < 0 ? error : path_read_link(thread, &path, target);
    if (length < 0)
        return length;
    memcpy(arg[2].data, target, MIN(length, arg[3].value));
    return MIN(length, arg[3].value);
}

static int64_t sys_getcwd(struct thread *thread, const struct argument *arg)
{
    struct path path;
    int error = path_resolve(thread, AT_FDCWD, ".", 0, &path); /* It may have been removed. */
    if (error < 0)
        return error;
    int64_t size = (int64_t)strlen(path.guest) + 1;
    if (size > arg[1].value)
        return -ERANGE;
    memcpy(arg[0].data, path.guest, size);
    return size;
}

static int64_t change_directory(struct thread *thread, int directory, const char *name)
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

static int64_t sys_chdir(struct thread *thread, const struct argument *arg)
{
    return change_directory(thread, AT_FDCWD, arg[0].text);
}

static int64_t sys_fchdir(struct thread *thread, const struct argument *arg)
{
    return change_directory(thread, arg[0].value, ".");
}

static int64_t sys_umask(struct thread *thread, const struct argument *arg)
{
    mode_t old = context_of(thread->process)->umask;
    context_of(thread->process)->umask = arg[0].value & ACCESSPERMS;
    return old;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(mkdir,      sys_mkdirat,    ARG_PATH, ARG_MODE),
    SYSCALL(mkdirat,    sys_mkdirat,    ARG_AT_PATH, ARG_MODE),
    SYSCALL(mknod,      sys_mknodat,    ARG_PATH, ARG_MODE, ARG_HEX),
    SYSCALL(mknodat,    sys_mknodat,    ARG_AT_PATH, ARG_MODE, ARG_HEX),
    SYSCALL(symlink,    sys_symlinkat,  ARG_STRING, ARG_PATH),
    SYSCALL(symlinkat,  sys_symlinkat,  ARG_STRING, ARG_AT_PATH),
    SYSCALL(link,       sys_linkat,     ARG_PATH, ARG_PATH, IMPLIED(0)),
    SYSCALL(linkat,     sys_linkat,     ARG_AT_PATH, ARG_AT_PATH, ARG_HEX),
    SYSCALL(unlink,     sys_unlinkat,   ARG_PATH, IMPLIED(0)),
    SYSCALL(rmdir,      sys_unlinkat,   ARG_PATH, IMPLIED(AT_REMOVEDIR)),
    SYSCALL(unlinkat,   sys_unlinkat,   ARG_AT_PATH, ARG_HEX),
    SYSCALL(rename,     sys_renameat,   ARG_PATH, ARG_PATH, IMPLIED(0)),
    SYSCALL(renameat,   sys_renameat,   ARG_AT_PATH, ARG_AT_PATH, IMPLIED(0)),
    SYSCALL(renameat2,  sys_renameat,   ARG_AT_PATH, ARG_AT_PATH, ARG_HEX),
    SYSCALL(readlink,   sys_readlinkat, ARG_PATH, ARG_BYTES_OUT),
    SYSCALL(readlinkat, sys_readlinkat, ARG_AT_PATH, ARG_BYTES_OUT),
    SYSCALL(getcwd,     sys_getcwd,     ARG_BYTES_OUT),
    SYSCALL(chdir,      sys_chdir,      ARG_STRING),
    SYSCALL(fchdir,     sys_fchdir,     ARG_ANY_FILE),
    SYSCALL(umask,      sys_umask,      ARG_MODE),
};
/* clang-format on */

const struct syscall_area name_calls = { rows, COUNT(rows) };
