/* The names that we answer for ourselves, and the parts of the host that a guest must not see. */
#pragma once

#include "sim/posix/path/lookup.h"

/* Takes a path with both names filled in. If the host must not be asked about it, completes it and returns true. */
bool virtual_files_claim(struct thread *thread, struct path *path);

/* The rest take a path that it has completed. */

/* The open file that a link in /proc/PID/fd stands for. Null for any other path. */
struct file *virtual_files_linked_file(struct thread *thread, const struct path *path);
/* `target` holds PATH_MAX bytes. Returns the length. */
int virtual_files_read_link(struct thread *thread, const struct path *path, char *target);
int virtual_files_open(struct thread *thread, const struct path *path, int flags, struct file **file);
void virtual_files_stat(const struct kernel *kernel, const struct path *path, struct stat *status);
