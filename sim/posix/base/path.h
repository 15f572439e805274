/* A guest's path: as a call gives it, and as it has been resolved. path/lookup.h leads from one to the other. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>
#include <sys/types.h>

struct file;
struct virtual_file;

/* A path as openat and the other *at calls take it. */
struct path_at {
    int directory; /* A guest descriptor, or AT_FDCWD. */
    const char *name;
    int flags; /* AT_SYMLINK_NOFOLLOW and so on. */
};

/* Limits on the walk along a path. They have the meanings and the values of openat2's RESOLVE_ flags. */
enum path_limit {
    PATH_NO_XDEV = 0x1,
    PATH_NO_MAGIC_LINKS = 0x2,
    PATH_NO_LINKS = 0x4,
    PATH_BENEATH = 0x8,
    PATH_IN_ROOT = 0x10,
};

struct path {
    char guest[PATH_MAX]; /* Absolute, with no "." or "..", and no link but perhaps the last name. */
    char host[PATH_MAX];  /* The host's name. If there is none it is empty, which the host refuses with ENOENT. */
    bool exists;
    bool is_in_sysroot;
    size_t final_dots; /* 1 or 2 if its last name was "." or "..", which cannot be removed or renamed. */
    mode_t type;       /* S_IFDIR and so on, if it exists. */

    const struct virtual_file *virtual_file; /* Null unless we answer for it ourselves. */
    struct file *file;                       /* Null unless it names an open file, as /dev/stdin does. Borrowed. */
};

static inline bool is_same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}
