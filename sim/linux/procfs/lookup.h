/* Linux's virtual files by name; see sim/posix/path/virtual_files.h. */
#pragma once

#include "sim/posix/path/virtual_files.h"

/* Gives null if no row has the path, or its process or descriptor is gone. */
const struct virtual_file *procfs_find(struct thread *reader, const char *path, struct subject *subject);

/* Calls `add` with each name that may be in the directory. */
void procfs_list(struct thread *reader, const char *path, void (*add)(void *context, const char *name), void *context);
