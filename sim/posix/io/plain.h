/* The kinds of host file that never block. */
#pragma once

#include "sim/posix/file/file.h"

enum {
    RANDOM_POOL_BITS = 256, /* The entropy that /dev/random claims, which is that of a full pool. */
};

extern const struct file_operations plain_operations; /* Regular files, and devices such as /dev/null. */
extern const struct file_operations host_directory_operations;
extern const struct file_operations random_operations;     /* /dev/urandom in a repeatable run. */
extern const struct file_operations own_output_operations; /* The file that standard output goes to, opened by name. */
