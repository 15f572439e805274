/* A line on the terminal that says how far a long run has come. It gives way to whatever the program writes there. */
#pragma once

#include <stddef.h>

#include "cpu/guest/state/cpu.h"

#define CLEAR_LINE "\r\033[K"

/* A zeroed one shows nothing. */
struct progress {
    bool is_wanted, is_shown;
    bool is_mid_line;        /* The program has left the cursor in the middle of a line, so we must not draw there. */
    double start, next_time; /* In host_seconds: when the run began, and when the line is next drawn. */
    uint64_t next_check;     /* The count of instructions at which the host's clock is next read. */
};

/* It does nothing unless standard error is a terminal. */
void progress_start(struct progress *progress);
void progress_update(struct progress *progress, struct cost done);
/* Call it before these bytes go to a terminal. `progress` may be null. */
void progress_make_way(struct progress *progress, const void *bytes, size_t size);
