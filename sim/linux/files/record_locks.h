/* The locking commands of fcntl. */
#pragma once

#include "sim/os/abi/tables.h"
#include "sim/posix/file/file.h"

extern const struct guest_struct flock_layout, flock64_layout;

/* It may park. A command that is not about locks gives -EINVAL. */
int record_locks_control(struct thread *thread, struct file *file, int command, uint64_t address);
