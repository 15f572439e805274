/*
 * The one place where a guest's path becomes a host's. We walk it name by name and follow links ourselves, since the
 * host would take /dev/stdout or /proc/self/mem to mean the simulator's own. So the host is never left a link to
 * follow.
 */
#pragma once

#include <limits.h>

#include "sim/linux/procfs/lookup.h"

enum {

    PATH_OF_OPEN_FILE_SIZE = 32,
};

struct path {
    char guest[PATH_MAX]; /* Absolute, with no "." or "..", and no link but perhaps the last name. */
    char host[PATH_MAX];  /* Empty, which the host refuses with ENOENT, unless it names something of the host's. */
    bool exists;
    bool is_in_sysroot;
    size_t final_dots; /* 1 or 2 if its last name was "." or "..", which cannot be removed or renamed. */
    mode_t type;       /* S_IFDIR and so on, if it exists. */

    /* At most one of these is set. */
    const struct virtual_file *virtual_file;
    struct file *file; /* What the path names is already open, as with AT_EMPTY_PATH or /dev/stdin. Borrowed. */
};

/*
 * `directory` is a guest descriptor or AT_FDCWD. Of the flags, AT_SYMLINK_NOFOLLOW and AT_EMPTY_PATH count.
 * It succeeds if only the last name is missing.
 */
int path_resolve(struct thread *thread, int directory, const char *name, int flags, struct path *path);

/* To open a file for writing may move it to the layer, and `path->host` with it. */
int path_open(struct thread *thread, struct path *path, int flags, mode_t mode, struct file **file);
int path_stat(struct thread *thread, const struct path *path, struct stat *status);
/* `target` holds PATH_MAX bytes. Returns the length. */
int path_read_link(struct thread *thread, const struct path *path, char *target);

/* A name by which the host can reach an open file, even one that has no other. Returns the buffer. */
const char *path_of_open_file(const struct file *file, char *buffer);
/* What to call an open file in a profile: the last name of its path, if it has one. */
const char *file_name(const struct file *file);

/* Keeps the names of open files, and so of current directories, up to date. */
void path_note_rename(struct kernel *kernel, const char *from, const char *to, bool is_exchange);
