/* Chooses a file's kind from the host's status for it. */
#include "sim/posix/fs/adopt.h"

#include <sys/sysmacros.h>

#include "sim/posix/base/state.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/io/device.h"
#include "sim/posix/io/host_file.h"
#include "sim/posix/io/plain.h"
#include "sim/posix/io/repeatable_stream.h"
#include "sim/posix/net/host_socket.h"

/* The host's numbers for /dev/null, /dev/random and their kin. */
enum {
    MEMORY_DEVICE_MAJOR = 1,
    RANDOM_MINOR = 8,
    URANDOM_MINOR = 9,
};

/* Whether the file is also open as a standard stream that looks like a pipe. */
static bool is_standard_output(const struct kernel *kernel, const struct stat *status)
{
    bool is_likely = false; /* This spares a server a search of all its connections for each file that it opens. */

    for (int number = 0; number < STREAM_COUNT; number++)
        is_likely |= posix_kernel(kernel)->disguised_streams[number] == status->st_ino;
    for (const struct file *file = posix_kernel(kernel)->open_files; file && is_likely; file = file->next)
        if (file->operations == &repeatable_stream_operations &&
            file_is_same_on_host(file, status->st_dev, status->st_ino))
            return true;
    return false;
}

static const struct file_operations *operations_for(const struct kernel *kernel, const struct stat *status)
{
    switch (status->st_mode & S_IFMT) {
    case S_IFDIR:
        return &host_directory_operations;
    case S_IFIFO:
        return kernel->repeatable ? &repeatable_stream_operations : &device_operations;
    case S_IFSOCK:
        return &host_socket_operations;
    case S_IFCHR:
        if (major(status->st_rdev) != MEMORY_DEVICE_MAJOR)
            return &device_operations;
        if (kernel->repeatable && (minor(status->st_rdev) == RANDOM_MINOR || minor(status->st_rdev) == URANDOM_MINOR))
            return &random_operations;
        return &plain_operations;
    case S_IFREG:
        return is_standard_output(kernel, status) ? &own_output_operations : &plain_operations;
    default:
        return &plain_operations;
    }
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
    inodes_on_creation(kernel, host_fd, "");
    return host_file_adopt(kernel, host_fd, flags);
}
