/* Opens whatever a path has led to: a host file, a FIFO, a virtual file, or a file that is open already. */
#include "sim/posix/fs/open.h"

#include <assert.h>
#include <linux/magic.h>
#include <sys/statfs.h>

#include "sim/host/path_text.h"
#include "sim/os/base/messages.h"
#include "sim/os/memory/code_names.h"
#include "sim/posix/base/state.h"
#include "sim/posix/disk/claims.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/disk/mounts.h"
#include "sim/posix/file/changes.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/fs/adopt.h"
#include "sim/posix/io/device.h"
#include "sim/posix/io/fifo.h"
#include "sim/posix/notify/leases.h"
#include "sim/posix/path/layered.h"
#include "sim/posix/path/lookup.h"
#include "sim/posix/path/missing_library.h"
#include "sim/posix/path/virtual_files.h"
#include "sim/posix/tty/job_control.h"
#include "support/base/alloc.h"

/*
 * Whether the file is in a second mount of procfs, as in a chroot. path/virtual_files.c hides the simulator's own
 * process only under /proc, so such a file must be refused.
 */
static bool is_in_another_proc(int host_fd, const struct path *path)
{
    struct statfs system;
    return fstatfs(host_fd, &system) == 0 && system.f_type == PROC_SUPER_MAGIC && !path_after(path->host, "/proc");
}

static int open_on_host(struct thread *thread, const struct path *path, int flags, mode_t mode, struct file **file)
{
    struct kernel *kernel = kernel_of(thread);
    /*
     * O_NOFOLLOW is safe, since the path's links have been followed already. A device gets O_NONBLOCK so that it cannot
     * block all guest threads. O_DIRECT is dropped, since it would demand the host's alignment.
     */
    int host_flags = (flags | O_CLOEXEC | O_NOFOLLOW | O_NOCTTY | (S_ISCHR(path->type) ? O_NONBLOCK : 0)) & ~O_DIRECT;
    int error = claims_prepare(thread, path, flags, mode);
    if (error < 0)
        return error;

    bool is_new = (flags & O_CREAT) && faccessat(AT_FDCWD, path->host, F_OK, AT_SYMLINK_NOFOLLOW) != 0;
    if ((flags & O_ACCMODE) != O_RDONLY || (flags & O_CREAT))
        inodes_prepare_change(kernel, path->host);
    mode_t host_mask = umask(context_of(thread->process)->umask);
    int host_fd = (int)host_result(open(path->host, host_flags, mode));
    umask(host_mask);
    if (host_fd < 0)
        return host_fd;
    if (is_in_another_proc(host_fd, path)) {
        close(host_fd);
        return -EACCES;
    }

    if (is_new) {
        inodes_on_entry_change(kernel, path->host);
        changes_on_creation(kernel, path->host);
    }
    if (is_new || (flags & O_TMPFILE) == O_TMPFILE)
        inodes_on_creation(kernel, host_fd, "");
    *file = host_file_adopt(kernel, host_fd, flags);
    (*file)->never_blocks = S_ISCHR(path->type) && !(flags & O_PATH);
    (*file)->was_created = is_new;
    if (flags & O_TRUNC)
        inode_touch(kernel, (*file)->inode);
    return 0;
}

static int open_controlling_terminal(struct thread *thread, int flags, struct file **file)
{
    int host_fd = job_control_open_terminal(thread->process, flags);

    if (host_fd < 0)
        return host_fd;
    *file = host_file_adopt(kernel_of(thread), host_fd, flags);
    (*file)->never_blocks = true;
    return 0;
}

static int host_file_open(struct thread *thread, const struct path *path, int flags, mode_t mode, struct file **file)
{
    /* O_PATH opens only the name, and an exclusive creation fails on any file that exists. */
    bool reaches_contents = !(flags & O_PATH) && (flags & (O_CREAT | O_EXCL)) != (O_CREAT | O_EXCL);
    if (reaches_contents && S_ISFIFO(path->type))
        return fifo_open(thread, path, flags, file);

    int error;
    if (reaches_contents && strcmp(path->host, "/dev/tty") == 0)
        error = open_controlling_terminal(thread, flags, file);
    else
        error = open_on_host(thread, path, flags, mode, file);
    if (error != 0)
        return error;

    if ((flags & O_TMPFILE) != O_TMPFILE)
        (*file)->path = alloc_string(path->guest);
    if ((flags & O_ACCMODE) != O_RDONLY)
        (*file)->names = code_names_open(kernel_of(thread), file_name(*file));
    if ((*file)->is_terminal)
        job_control_on_open(thread, *file, flags);
    if ((*file)->operations == &device_operations && reaches_contents)
        kernel_add_outside_input(kernel_of(thread), (*file)->is_terminal ? "a terminal's input" : "a device");
    return 0;
}

/*
 * Opens a file that is open already, as through /dev/fd/N. A plain file or a directory is opened afresh, even if its
 * name has gone. Anything else is opened by its name if that still exists, and otherwise, as for a pipe, is shared.
 */
static int reopen(struct thread *thread, struct file *open_file, int flags, struct file **file)
{
    struct stat status;
    if (fstat(file_host_fd(open_file), &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) {
        struct path path;
        if (open_file->path && path_look_up(thread, open_file->path, &path) == 0 && path.exists)
            return path_open(thread, &path, flags, 0, file);
        *file = file_retain(open_file);
        return 0;
    }

    int error = (flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC) ? layered_prepare_file(open_file, LAYER_WRITE) : 0;
    if (error < 0)
        return error;

    char host[PATH_OF_OPEN_FILE_SIZE];
    int host_fd = open(path_of_open_file(open_file, host), (flags | O_CLOEXEC) & ~(O_CREAT | O_DIRECT), 0);
    if (host_fd < 0)
        return -errno;
    *file = host_file_adopt(kernel_of(thread), host_fd, flags);
    (*file)->path = open_file->path ? alloc_string(open_file->path) : NULL;
    return 0;
}

int path_open(struct thread *thread, struct path *path, int flags, mode_t mode, struct file **file)
{
    if (thread->process->space)
        missing_library_on_open(thread->process, path);
    if ((flags & O_DIRECTORY) && path->exists && !S_ISDIR(path->type))
        return -ENOTDIR;
    if (path->file)
        return reopen(thread, path->file, flags, file);
    if (path->virtual_file)
        return virtual_files_open(thread, path, flags, file);

    struct kernel *kernel = kernel_of(thread);
    int error = layer_prepare_open(kernel->layer, mounts_name_for_layer(kernel, path), flags);
    return error < 0 ? error : host_file_open(thread, path, flags, mode, file);
}

static int open_by_name(struct thread *thread, int directory, const char *name, int flags, mode_t mode, unsigned limits,
                        struct file **file)
{
    bool is_exclusive = (flags & O_CREAT) && (flags & O_EXCL);
    int lookup_flags = is_exclusive || (flags & O_NOFOLLOW) ? AT_SYMLINK_NOFOLLOW : 0;
    struct path path;
    int error = path_resolve_within(thread, (struct path_at){ directory, name, lookup_flags }, limits, &path);
    if (error == 0)
        error = leases_break(thread, &path, flags);
    return error != 0 ? error : path_open(thread, &path, flags, mode, file);
}

int open_at(struct thread *thread, int directory, const char *name, int flags, mode_t mode, unsigned limits)
{
    struct file *file = NULL;

    /* Asked first, so that a call which is to fail neither makes a file nor empties one. */
    if (!descriptor_is_available(thread->process))
        return -EMFILE;

    int error = posix_thread(thread)->opening_fifo ? fifo_resume_open(thread, &file)
                                                   : open_by_name(thread, directory, name, flags, mode, limits, &file);
    if (error != 0)
        return error;
    assert(file);
    file_report_use(file, IN_OPEN);
    if ((flags & O_TRUNC) && !file->was_created && file_type(file) == S_IFREG)
        file_report_use(file, IN_MODIFY);
    return descriptor_add(thread->process, file, 0, flags & O_CLOEXEC);
}
