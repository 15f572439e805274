/*
 * Gives every point of a sweep the same standard input.
 *
 * A file is opened afresh for each point. A pipe has to be read to its end and kept, but one that was only inherited
 * may never end. So the pipe is left alone until a point is seen to want it. Until then each point gets a *probe*,
 * which is a pipe with one byte in it. If a point reads that byte, its run is discarded, the real pipe is drained, and
 * the point runs again.
 */
#pragma once

#include <sys/types.h>

#include "support/base/error.h"

/* The descriptions of an input that had no bytes to compare. */
#define STDIN_UNREAD "standard input was not read\n"
#define STDIN_EMPTY "standard input was empty\n"

struct shared_stdin {
    int fd;              /* The file that holds the input, or -1. */
    off_t start;         /* The offset in that file at which the input starts. */
    bool is_unread_pipe; /* The input is a pipe or socket that has not been drained. */
    char *description;   /* A line that tells one input from another. */
};

void shared_stdin_init(struct shared_stdin *input);
void shared_stdin_free(struct shared_stdin *input);
/* If the input is an unread pipe, copies all of it into a file in memory. */
bool shared_stdin_drain(struct shared_stdin *input, struct error *err);

/* Returns a descriptor for one point, or -1 with errno set. While the input is an unread pipe, this is a probe. */
int shared_stdin_open(const struct shared_stdin *input);
bool shared_stdin_probe_was_read(int probe);
