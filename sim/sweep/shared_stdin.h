/*
 * Gives every point the same standard input. A file is opened afresh for each. A pipe has to be read to its end first,
 * but one that was only inherited may never end. So until a point is seen to read, each gets a probe: a pipe with one
 * byte in it. The run of a point that takes the byte is void.
 */
#pragma once

#include <sys/types.h>

#include "support/base/error.h"

#define FEED_UNREAD "standard input was not read\n"
#define FEED_EMPTY "standard input was empty\n"

struct feed {
    int fd;            /* A file, or -1. */
    off_t start;       /* In it. */
    bool is_pending;   /* It is a pipe that has not been read. */
    char *description; /* A line that tells one input from another. */
};

void feed_init(struct feed *feed);
void feed_free(struct feed *feed);
/* Reads a pending pipe to its end. */
bool feed_fill(struct feed *feed, struct error *err);

/* A descriptor for one point, or -1 with errno. It is a probe if the feed is pending. */
int feed_open(const struct feed *feed);
bool feed_probe_was_read(int probe);
