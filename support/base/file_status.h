/* Questions about the result of stat. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/* Whether both are of one file, by whatever links it was reached. */
static inline bool is_same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* When the file was last written, in microseconds since 1970. */
static inline int64_t modification_time(const struct stat *status)
{
    return (int64_t)((uint64_t)status->st_mtim.tv_sec * 1000000 + status->st_mtim.tv_nsec / 1000);
}
