/* What the kernel remembers of how a process's program started, for /proc and the debugger. */
#pragma once

#include "loader/image/image.h"

enum {
    START_MAX_AUXILIARY_BYTES = 512,
};

struct start_record {
    const struct image *program;
    /* On the first stack: where the strings of argv start, where those of envp start, and where both end. */
    uint64_t arguments, environment, strings_end;
    uint8_t auxiliary[START_MAX_AUXILIARY_BYTES]; /* The auxiliary vector. */
    size_t auxiliary_size;
};
