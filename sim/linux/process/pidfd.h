/* Descriptors that stand for processes. */
#pragma once

#include "sim/posix/file/file.h"

/* Returns the new descriptor, which closes on exec. */
int pidfd_add(struct process *owner, pid_t id, int flags);
/* The ID that the file stands for, or -EBADF if it is null or of another kind. */
pid_t pidfd_process_id(const struct file *file);
/* The process of a file that is a pidfd. Null once it has been waited for. */
struct process *pidfd_process(const struct file *file);
