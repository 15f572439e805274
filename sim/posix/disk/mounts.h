/*
 * Where the guest's directories are on the host. A repeatable guest must not learn where the checkout is, so its start
 * directory and its program's directory have fixed names. Their ancestors are mounted as well, because realpath and
 * its kin work out "../data" from the text of a path.
 */
#pragma once

#include "sim/layer/layer.h"
#include "sim/os/base/kernel.h"
#include "sim/posix/base/path.h"

struct mount {
    char *guest, *host;
};

struct mounts {
    ARRAY(struct mount) entries; /* The longest match wins. Any other path is the same on both sides. */
    const struct sysroot *root;  /* Or null. It is tried first for a path that no entry covers. */

    char *start_directory; /* As the guest names it. */
    char *executable;      /* The guest's name for the first program, with no links. */
    char *program_name;    /* The first program's argv[0]. */

    char *output_directory; /* On the host. Null unless the run repeats and profiles. */
};

struct mounts *mounts_create(const struct program_options *options, struct error *err);
void mounts_destroy(struct mounts *mounts);

/* Takes an absolute path with no links, "." or "..". `host` holds PATH_MAX bytes. */
int mounts_to_host(const struct mounts *mounts, const char *guest, char *host);
/* Whether the path is the guest side of an entry, or lies below one. */
bool mounts_cover(const struct mounts *mounts, const char *guest);
bool mounts_is_mount_point(const struct mounts *mounts, const char *guest);

/* Whether the guest names a file as the sysroot's own (/usr/x), rather than by its host name (SYSROOT/usr/x). */
bool mounts_is_from_root(const struct mounts *mounts, const char *guest);

/* The path as the layer's functions take it. The result points to `path->host`, which they may then rewrite. */
struct layer_name mounts_name_for_layer(const struct kernel *kernel, struct path *path);
