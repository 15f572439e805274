/* The kinds of open file that stand for something on the host. */
#pragma once

#include "sim/posix/path/lookup.h"

/* Opens the path as open would, with the process's umask. For a FIFO it may park. */
int host_file_open(struct thread *thread, const struct path *path, int flags, mode_t mode, struct file **file);
/* Takes over the descriptor. */
struct file *host_file_adopt(struct kernel *kernel, int host_fd, int flags);
/* The same for something that we have just made, such as a memfd. */
struct file *host_file_adopt_new(struct kernel *kernel, int host_fd, int flags);
/* The same for a file that exists, and whose kind its caller chooses. It gives the host's status. */
void host_file_attach(struct file *file, int host_fd, struct stat *status);
int host_file_stat(struct file *file, struct stat *status);

struct file *host_file_start_directory(struct kernel *kernel);
/* Gives the process every descriptor that we were started with. */
void host_file_inherit_descriptors(struct process *process);
