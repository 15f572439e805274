/* Makes an open file of a host descriptor. */
#pragma once

#include "sim/posix/file/file.h"

/* Takes over the descriptor. `flags` are those that the guest is to see. */
struct file *host_file_adopt(struct kernel *kernel, int host_fd, int flags);

/* As host_file_adopt, for something that we have just made, such as a memfd. */
struct file *host_file_adopt_new(struct kernel *kernel, int host_fd, int flags);
