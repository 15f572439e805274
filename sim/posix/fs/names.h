/* The names in the guest's directories, and the directory from which its paths start. */
#pragma once

#include "sim/os/base/kernel.h"
#include "sim/posix/base/path.h"

/* As mknodat, or as mkdirat if the mode has S_IFDIR. */
int names_make_node(struct thread *thread, struct path_at at, mode_t mode, dev_t device);

/* As symlinkat. */
int names_make_symlink(struct thread *thread, const char *target, struct path_at at);

/* As linkat, whose flags go in `at`. */
int names_link(struct thread *thread, struct path_at at, struct path_at new_name);

/* As unlinkat. */
int names_remove(struct thread *thread, struct path_at at);

/* As renameat. The flags are the host's for renameat2. */
int names_rename(struct thread *thread, struct path_at old_name, struct path_at new_name, unsigned flags);

/* As readlinkat. */
int names_read_link(struct thread *thread, struct path_at at, char *buffer, size_t size);

/* As getcwd, but it gives the size of the name with its terminator. */
int names_current_directory(struct thread *thread, char *buffer, size_t room);

/* As chdir, for a name that starts from a descriptor or AT_FDCWD. */
int names_change_directory(struct thread *thread, int directory, const char *name);
