/*
 * Extended attributes. They are the host's, but a repeatable guest has only those that belong to a file
 * (sim/layer/xattrs.h), and finds none on a file system that cannot hold any.
 */
#pragma once

#include "sim/posix/base/path.h"
#include "sim/posix/file/file.h"

/* As getxattr. With a size of 0 it gives the size that is needed. */
int64_t xattrs_get(struct thread *thread, struct path_at at, const char *name, void *value, size_t size);

/* As listxattr. With a size of 0 it gives the size that is needed. */
int64_t xattrs_get_names(struct thread *thread, struct path_at at, char *list, size_t size);

/* As setxattr. */
int xattrs_set(struct thread *thread, struct path_at at, const char *name, const void *value, size_t size, int flags);

/* As removexattr. */
int xattrs_remove(struct thread *thread, struct path_at at, const char *name);
