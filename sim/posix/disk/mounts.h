/*
 * Where the guest's directories are on the host. A repeatable guest must not learn where the checkout is, so its start
 * directory and its program's directory have fixed names. Their ancestors are mounted as well, because realpath and
 * its kin work out "../data" from the text of a path.
 */
#pragma once

#include "sim/host/sysroot.h"
#include "sim/platform/options.h"

struct mount {
    char *guest, *host;
};

struct mounts {
    ARRAY(struct mount) entries; /* The longest match wins. Any other path is the same on both sides. */
    const struct sysroot *root;  /* Or null. It is tried first for those other paths. */

    /* As the guest names them. */
    char *start_directory;
    char *executable;
    char *program_name; /* argv[0] */

    char *output_directory; /* On the host. Null unless the run repeats and profiles. */
};

struct mounts *mounts_create(const struct program_options *options, struct error *err);
void mounts_destroy(struct mounts *mounts);

/* Takes an absolute path with no links, "." or "..". `host` holds PATH_MAX bytes. */
int mounts_to_host(const struct mounts *mounts, const char *guest, char *host);
bool mounts_cover(const struct mounts *mounts, const char *guest);
bool mounts_is_mount_point(const struct mounts *mounts, const char *guest);
