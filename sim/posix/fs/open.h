/* Opens files by name. */
#pragma once

#include "sim/posix/base/path.h"
#include "sim/posix/file/file.h"

/* As openat, with a set of enum path_limit. Gives a descriptor. It can park for a FIFO's other end, or for a lease. */
int open_at(struct thread *thread, int directory, const char *name, int flags, mode_t mode, unsigned limits);

/*
 * Opens a resolved path, with the process's umask. To open a file for writing may move it to the layer, and
 * `path->host` with it.
 */
int path_open(struct thread *thread, struct path *path, int flags, mode_t mode, struct file **file);
