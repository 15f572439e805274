/* Reading directories. One is listed whole at its first read, so a position is a small index on every host. */
#pragma once

#include "sim/posix/file/file.h"

/* For a kind's `list` operation. `type` is a DT_ value. */
void directory_add(struct file *file, const char *name, uint64_t inode_number, unsigned char type);

/* The operations of a host directory. The second serves any kind. */
int directory_list_host(struct thread *thread, struct file *file);
int64_t directory_seek(struct file *file, int64_t offset, int whence);

/* Drops the listing and the position in it. */
void directory_forget(struct file *file);
