/* Keeps the walk along a path within the limits that a call such as openat2 has set. */
#pragma once

#include "sim/os/base/kernel.h"
#include "sim/posix/base/path.h"

struct fence {
    unsigned limits;      /* A set of enum path_limit. With none, the rest is not filled in. */
    char start[PATH_MAX]; /* The guest's name for the directory where the walk began. */
    uint64_t mount;       /* That directory's. */
};

void fence_start(struct thread *thread, struct fence *fence, unsigned limits, const struct path *start);

/* Call it before a step to `name`, which is `length` characters long. It may cut ".." down to ".". */
int fence_check_name(const struct fence *fence, const struct path *path, const char *name, size_t *length);

/* Call it after each move. */
int fence_check_mount(struct thread *thread, const struct fence *fence, const struct path *path);

/* Call it before the link at the path is followed. */
int fence_check_link(const struct fence *fence, const struct path *path);
