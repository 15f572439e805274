/* Reads, writes and seeks that go straight to the host. */
#include "sim/posix/io/plain.h"

#include <linux/random.h>
#include <unistd.h>

#include "profile/names/names.h"
#include "sim/os/base/messages.h"
#include "sim/os/base/random.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/io/host_file.h"
#include "sim/posix/path/directory.h"
#include "sim/posix/tty/terminal.h"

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

const struct file_operations plain_operations = {
    .read = plain_read,
    .write = plain_write,
    .seek = plain_seek,
    .stat = host_file_stat,
    .ioctl = terminal_ioctl,
    .is_host_file = true,
};

/*
 * Reads a file that is also the run's standard output, and fails the run if that reaches what the run has written. grep
 * and cat skip an input that is their own output, but they cannot tell when output looks like a pipe, and would fill
 * the disk.
 */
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

const struct file_operations own_output_operations = {
    .read = read_own_output,
    .write = plain_write,
    .seek = plain_seek,
    .stat = host_file_stat,
    .ioctl = terminal_ioctl,
    .is_host_file = true,
};

const struct file_operations host_directory_operations = {
    .read = plain_read,
    .seek = file_seek_listing,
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

static int64_t random_ioctl(struct thread *thread, struct file *file, const struct ioctl_call *call)
{
    (void)thread, (void)file;
    if (call->request != RNDGETENTCNT)
        return -ENOTTY;
    *(int *)call->operand = RANDOM_POOL_BITS;
    return 0;
}

const struct file_operations random_operations = {
    .read = random_read,
    .write = plain_write,
    .seek = plain_seek,
    .stat = host_file_stat,
    .ioctl = random_ioctl,
};
