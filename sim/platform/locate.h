/* Finds the program that the user named, and the root file system that goes with it. */
#pragma once

#include <limits.h>

#include "loader/elf/image_open.h"
#include "sim/host/sysroot.h"

struct program_options;

/* Where a root keeps its commands. */
#define COMMAND_DIRECTORIES "/usr/bin", "/bin", "/usr/sbin", "/sbin"

struct program_location {
    struct sysroot *root; /* Or null. */
    char host[PATH_MAX];  /* The program's name on the host. */

    char guest[PATH_MAX];      /* Its name inside the root, or empty if it lies outside. */
    char executable[PATH_MAX]; /* `guest` with its links followed. */
};

/* Release the location even if this fails. */
struct image *program_locate(const struct program_options *options, struct program_location *location,
                             struct error *err);
void program_location_free(struct program_location *location);
