/* A directory that holds the guest's own system, and whose files are tried before the host's. */
#pragma once

#include <stdbool.h>

#include "support/containers/array.h"

struct sysroot {
    char *directory;      /* On the host: absolute, with no links. */
    char *multiarch;      /* Null, or a guest directory that shows the root's /lib again. */
    bool is_whole_system; /* It is a whole system, with /usr/lib, rather than a toolchain's few libraries. */

    /* Where its packages keep their state, such as /var/lib/redis. The host's holds the data of its own service. */
    ARRAY(char *) package_directories;
};

/* Null, with errno set, unless it is a directory. */
struct sysroot *sysroot_open(const char *directory);
void sysroot_close(struct sysroot *root);

/* ---- Looking into a root. Paths are absolute, and each buffer holds PATH_MAX bytes. ---- */

/* Where the root would have this file. False for /dev, /proc and /sys, which a running system mounts over. */
bool sysroot_to_host(const struct sysroot *root, const char *guest, char *host);
/* Follows links as if there were nothing but the root. False if that leads to no file. */
bool sysroot_resolve(const struct sysroot *root, const char *guest, char *resolved);

/*
 * Whether the path lies in a system folder, such as /usr or /etc. There the root's directory takes the place of the
 * host's. Elsewhere the root's entries are added to those of the host's directory.
 */
bool sysroot_owns_directory(const char *guest);
/* Whether the path lies where services keep their state: in /run, or in /var apart from /var/tmp. */
bool sysroot_holds_state(const char *guest);
/* Whether the host's file must not stand in for one that the root lacks. */
bool sysroot_hides(const struct sysroot *root, const char *guest, bool repeatable);
