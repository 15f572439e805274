/* Advisory locks on files: fcntl's record locks, those of open file descriptions, and flock's. */
#pragma once

#include "sim/os/abi/tables.h"
#include "sim/posix/file/file.h"

/* Both may park. The first carries out a locking command of fcntl; any other is -EINVAL. */
int locks_control(struct thread *thread, struct file *file, int command, uint64_t address);
int locks_whole_file(struct thread *thread, struct file *file, int operation);

/* Drops all that the owner, a descriptor table or an open file, holds on the file. */
void locks_drop(const struct file *file, const void *owner);
/* The layer has copied a file, whose locks are now on the copy. */
void locks_note_copy(struct kernel *kernel, const struct stat *original, const struct stat *copy);

extern const struct guest_struct flock_layout, flock64_layout;
