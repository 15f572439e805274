#include "sim/posix/fs/open.h"

#include <linux/magic.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>

#include "profile/model/names.h"
#include "sim/host/path_text.h"
#include "sim/linux/files/ioctl.h"
#include "sim/os/base/messages.h"
#include "sim/os/base/random.h"
#include "sim/os/memory/code_names.h"
#include "sim/posix/base/state.h"
#include "sim/posix/disk/claims.h"
#include "sim/posix/disk/mounts.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/io/fifo.h"
#include "sim/posix/io/job_control.h"
#include "sim/posix/io/stream.h"
#include "sim/posix/net/socket.h"
#include "sim/posix/path/directory.h"
#include "support/base/alloc.h"

enum {
    STREAM_COUNT = 3,
    MEMORY_DEVICE_MAJOR = 1,
    RANDOM_MINOR = 8,
    URANDOM_MINOR = 9,
};

static int64_t plain_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    (void)thread;
    return host_result(offset == FILE_POSITION ? read(file->host_fd, bytes, size)
                                               : pread(file->host_fd, bytes, size, offset));
}

static int64_t plain_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset)
{
    int64_t result = host_result(offset == FILE_POSITION ? write(file->host_fd, bytes, size)
                                                         : pwrite(file->host_fd, bytes, size, offset));
    if (result > 0)
        inode_touch(kernel_of(thread), file->inode);
    return result;
}

static int64_t plain_seek(struct file *file, int64_t offset, int whence)
{
    /* Where the holes are depends on the host's file system, so a repeatable file has none. */
    struct stat status;
    if (file->kernel->repeatable && (whence == SEEK_DATA || whence == SEEK_HOLE) &&
        fstat(file->host_fd, &status) == 0) {
        if (offset < 0 || offset >= status.st_size)
            return -ENXIO;
        return host_result(lseek(file->host_fd, whence == SEEK_DATA ? offset : status.st_size, SEEK_SET));
    }
    return host_result(lseek(file->host_fd, offset, whence));
}

int host_file_stat(struct file *file, struct stat *status)
{
    if (fstat(file->host_fd, status) != 0)
        return -errno;
    inodes_disguise(file->kernel, status);
    return 0;
}

static const struct file_operations plain_operations = {
    .read = plain_read,
    .write = plain_write,
    .seek = plain_seek,
    .stat = host_file_stat,
    .ioctl = terminal_ioctl,
    .is_host_file = true,
};

/* grep and cat pass over their own output. They cannot when it looks like a pipe, and would fill the disk with it. */
static int64_t read_own_output(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    int64_t result = plain_read(thread, file, bytes, size, offset);
    if (result <= 0 || lseek(file->host_fd, 0, SEEK_CUR) <= file->first_size)
        return result;

    char *shown = display_text(file_name(file));
    kernel_warn(file->kernel,
                "the program is reading back its own output from %.100s, and might never end; send the output to "
                "another directory, or run without a profile",
                shown);
    free(shown);
    file->kernel->has_failed = true;
    return -EIO;
}

static const struct file_operations own_output_operations = {
    .read = read_own_output,
    .write = plain_write,
    .seek = plain_seek,
    .stat = host_file_stat,
    .ioctl = terminal_ioctl,
    .is_host_file = true,
};

static bool is_behind_disguise(const struct kernel *kernel, const struct stat *status)
{
    for (const struct file *file = posix_kernel(kernel)->open_files; file && kernel->repeatable; file = file->next)
        if (file->operations == &repeatable_stream_operations &&
            file_is_same_on_host(file, status->st_dev, status->st_ino))
            return true;
    return false;
}

static const struct file_operations directory_operations = {
    .read = plain_read,
    .seek = directory_seek,
    .stat = host_file_stat,
    .list = directory_list_host,
    .is_host_file = true,
};

static int64_t random_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    (void)file, (void)offset;
    kernel_random(kernel_of(thread), bytes, size);
    return size;
}

static const struct file_operations random_operations = {
    .read = random_read,
    .write = plain_write,
    .seek = plain_seek,
    .stat = host_file_stat,
};

static const struct file_operations *operations_for(const struct kernel *kernel, const struct stat *status)
{
    switch (status->st_mode & S_IFMT) {
    case S_IFDIR:
        return &directory_operations;
    case S_IFIFO:
        return kernel->repeatable ? &repeatable_stream_operations : &stream_operations;
    case S_IFSOCK:
        return &host_socket_operations;
    case S_IFCHR:
        if (major(status->st_rdev) != MEMORY_DEVICE_MAJOR)
            return &stream_operations;
        if (kernel->repeatable && (minor(status->st_rdev) == RANDOM_MINOR || minor(status->st_rdev) == URANDOM_MINOR))
            return &random_operations;
        return &plain_operations;
    case S_IFREG:
        return is_behind_disguise(kernel, status) ? &own_output_operations : &plain_operations;
    default:
        return &plain_operations;
    }
}

void host_file_attach(struct file *file, int host_fd, struct stat *status)
{
    *status = (struct stat){ 0 };
    fstat(host_fd, status);
    file->host_fd = host_fd;
    file->host_device = status->st_dev;
    file->host_inode = status->st_ino;
    file->first_size = status->st_size;
    file->is_terminal = S_ISCHR(status->st_mode) && isatty(host_fd);
}

struct file *host_file_adopt(struct kernel *kernel, int host_fd, int flags)
{
    struct stat status;
    struct file *file = file_create(kernel, NULL, sizeof *file, flags);
    host_file_attach(file, host_fd, &status);
    file->operations = operations_for(kernel, &status);
    file->inode = inodes_find(kernel, &status);
    return file;
}

struct file *host_file_adopt_new(struct kernel *kernel, int host_fd, int flags)
{
    inodes_note_creation(kernel, host_fd, "");
    return host_file_adopt(kernel, host_fd, flags);
}

/* Paths hide our own process only in /proc, but that file system may be mounted again, as in a chroot. */
static bool is_in_another_proc(int host_fd, const struct path *path)
{
    struct statfs system;
    return fstatfs(host_fd, &system) == 0 && system.f_type == PROC_SUPER_MAGIC && !path_after(path->host, "/proc");
}

static int open_on_host(struct thread *thread, const struct path *path, int flags, mode_t mode, struct file **file)
{
    struct kernel *kernel = kernel_of(thread);
    /* The path's links have been followed already. O_DIRECT would demand the host's alignment. */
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

    if (is_new)
        inodes_note_entry_change(kernel, path->host);
    if (is_new || (flags & O_TMPFILE) == O_TMPFILE)
        inodes_note_creation(kernel, host_fd, "");
    *file = host_file_adopt(kernel, host_fd, flags);
    (*file)->never_blocks = S_ISCHR(path->type) && !(flags & O_PATH);
    if (flags & O_TRUNC)
        inode_touch(kernel, (*file)->inode);
    return 0;
}

int host_file_open(struct thread *thread, const struct path *path, int flags, mode_t mode, struct file **file)
{
    bool reaches_contents = !(flags & O_PATH) && (flags & (O_CREAT | O_EXCL)) != (O_CREAT | O_EXCL);
    if (reaches_contents && S_ISFIFO(path->type))
        return fifo_open(thread, path, flags, file);

    int error;
    if (reaches_contents && strcmp(path->host, "/dev/tty") == 0)
        error = job_control_open_terminal(thread, flags, file);
    else
        error = open_on_host(thread, path, flags, mode, file);
    if (error != 0)
        return error;

    if ((flags & O_TMPFILE) != O_TMPFILE)
        (*file)->path = alloc_string(path->guest);
    if ((flags & O_ACCMODE) != O_RDONLY)
        (*file)->names = code_names_open(kernel_of(thread), file_name(*file));
    if ((*file)->is_terminal)
        job_control_note_open(thread, *file, flags);
    if ((*file)->operations == &stream_operations && reaches_contents)
        kernel_add_outside_input(kernel_of(thread), (*file)->is_terminal ? "a terminal's input" : "a device");
    return 0;
}

struct file *host_file_start_directory(struct kernel *kernel)
{
    struct file *file = host_file_adopt(kernel, open(".", O_PATH | O_CLOEXEC), O_PATH);
    file->path = alloc_string(mounts_of(kernel)->start_directory);
    return file;
}

/* Whatever the stream really is, even a closed one, the guest sees a pipe. */
static struct file *disguise_stream(struct kernel *kernel, int number, int host_fd)
{
    struct stat status;
    int flags = number == STDIN_FILENO ? O_RDONLY : O_WRONLY;
    struct file *file = file_create_anonymous(kernel, &repeatable_stream_operations, sizeof *file, flags);
    host_file_attach(file, host_fd >= 0 ? host_fd : open("/dev/null", O_RDWR | O_CLOEXEC), &status);
    if (number == STDIN_FILENO && file->is_terminal)
        file->operations = &typed_stream_operations;
    return file;
}

/* A profile must not depend on where output goes. A file that is given as input is input, with its size. */
static bool needs_disguise(const struct kernel *kernel, int number, int host_fd)
{
    struct stat status;

    if (!kernel->repeatable)
        return false;
    if (isatty(host_fd))
        return kernel->options->profiles;
    if (fstat(host_fd, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISBLK(status.st_mode)))
        return true;
    return number != STDIN_FILENO && kernel->options->profiles;
}

static struct file *adopt_inherited(struct kernel *kernel, int host_fd)
{
    return host_file_adopt(kernel, host_fd, fcntl(host_fd, F_GETFL));
}

void host_file_inherit_descriptors(struct process *process)
{
    struct kernel *kernel = process->kernel;
    for (int number = 0; number < STREAM_COUNT; number++) {
        /* A descriptor that closes on exec was not inherited: it is one of ours, in the place of a closed stream. */
        int host_fd = fcntl(number, F_GETFD) == 0 ? number : -1;
        struct file *file;
        if (needs_disguise(kernel, number, host_fd))
            file = disguise_stream(kernel, number, host_fd);
        else if (host_fd >= 0)
            file = adopt_inherited(kernel, host_fd);
        else
            continue;
        file->borrows_host_fd = host_fd >= 0;
        if (number != STDIN_FILENO && file->inode)
            file->inode->is_busy = true;
        descriptor_put(process, file, number, false);
    }

    job_control_inherit(process);
    if (kernel->options->is_isolated) /* A sweep's points would take each other's input. */
        return;

    /* The others are the guest's alone, so that a host program at the far end sees the guest close one. */
    ARRAY_FOR_EACH (number, &kernel->options->inherited.descriptors) {
        fcntl(*number, F_SETFD, FD_CLOEXEC);
        descriptor_put(process, adopt_inherited(kernel, *number), *number, false);
    }
}
