/* Adopts inherited descriptors, and makes the standard streams look like pipes where a profile needs that. */
#include "sim/posix/fs/inherit.h"

#include "sim/posix/base/state.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/disk/mounts.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/fs/adopt.h"
#include "sim/posix/io/device.h"
#include "sim/posix/io/host_file.h"
#include "sim/posix/io/repeatable_stream.h"
#include "sim/posix/tty/job_control.h"
#include "support/base/alloc.h"

struct file *inherit_start_directory(struct kernel *kernel)
{
    struct file *file = host_file_adopt(kernel, open(".", O_PATH | O_CLOEXEC), O_PATH);
    file->path = alloc_string(mounts_of(kernel)->start_directory);
    return file;
}

/* Whatever the stream really is, even a closed one, the guest sees a pipe. */
static struct file *present_as_pipe(struct kernel *kernel, int number, int host_fd)
{
    struct stat status;
    int flags = number == STDIN_FILENO ? O_RDONLY : O_WRONLY;
    struct file *file = file_create_anonymous(kernel, &repeatable_stream_operations, sizeof *file, flags);
    host_file_attach(file, host_fd >= 0 ? host_fd : open("/dev/null", O_RDWR | O_CLOEXEC), &status);
    posix_kernel(kernel)->disguised_streams[number] = status.st_ino;
    if (number == STDIN_FILENO && file->is_terminal)
        file->operations = &typed_input_operations;
    return file;
}

/*
 * Whether a standard stream is shown as a pipe, which happens only in a repeatable run. A pipe, socket or device always
 * is. A terminal or an output file is if the run profiles, since a profile must not depend on where output goes. A
 * regular file on standard input stays a file: it is part of the run's input, size and all.
 */
static bool must_look_like_pipe(const struct kernel *kernel, int number, int host_fd)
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

void inherit_descriptors(struct process *process)
{
    struct kernel *kernel = process->kernel;
    for (int number = 0; number < STREAM_COUNT; number++) {
        int host_fd = kernel->options->inherited.streams[number];
        struct file *file;
        if (must_look_like_pipe(kernel, number, host_fd))
            file = present_as_pipe(kernel, number, host_fd);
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

    /*
     * The guest owns the descriptors past standard error, rather than borrowing them. So when it closes one, the
     * program at the far end sees that.
     */
    ARRAY_FOR_EACH (number, &kernel->options->inherited.descriptors) {
        fcntl(*number, F_SETFD, FD_CLOEXEC);
        descriptor_put(process, adopt_inherited(kernel, *number), *number, false);
    }
}
