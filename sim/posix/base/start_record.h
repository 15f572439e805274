/* What the kernel remembers of a program's first stack, for /proc. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    START_MAX_AUXILIARY_BYTES = 512,
};

struct start_record {
    uint64_t stack_pointer;
    uint64_t arguments, environment, strings_end; /* The strings lie one after another. */
    uint8_t auxiliary[START_MAX_AUXILIARY_BYTES];
    size_t auxiliary_size;
};
