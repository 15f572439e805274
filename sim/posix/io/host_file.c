/* Records a descriptor's identity on the host, and gives its status. */
#include "sim/posix/io/host_file.h"

#include <unistd.h>

#include "sim/posix/disk/inodes.h"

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

int host_file_stat(struct file *file, struct stat *status)
{
    if (fstat(file->host_fd, status) != 0)
        return -errno;
    inodes_virtualize(file->kernel, status);
    return 0;
}
