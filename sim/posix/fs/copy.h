/* Moves data from one open file to another, as sendfile does. */
#pragma once

#include "sim/posix/file/file.h"

/* The source or the destination of a copy. */
struct copy_end {
    struct file *file;
    int64_t offset; /* Or FILE_POSITION. */
};

struct copy {
    struct copy_end from, to;
    uint64_t size;
    bool never_waits;
    bool keeps_source;    /* As tee: it takes nothing from the source, which is a pipe. */
    bool stops_early;     /* Once it has moved anything, it does not wait. */
    bool is_source_stuck; /* The last -EAGAIN came from the source, not from the destination. */
};

/* Whether the files' access modes allow the copy, and they are not the two ends of one pipe. */
int copy_check(const struct copy *copy);

/* Whether both ends are one file, and the ranges meet. Both must be able to seek. */
bool copy_overlaps_itself(const struct copy *copy);

/* It may park, and keeps its count in thread->call.progress. It moves the offsets on. */
int64_t copy_perform(struct thread *thread, struct copy *copy);
