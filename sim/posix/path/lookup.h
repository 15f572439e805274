/*
 * The one place where a guest's path becomes a host's. We walk it name by name and follow links ourselves, since the
 * host would take /dev/stdout or /proc/self/mem to mean the simulator's own. So the host is never left a link to
 * follow.
 */
#pragma once

#include "sim/os/base/kernel.h"
#include "sim/posix/base/path.h"

/*
 * `directory` is a guest descriptor or AT_FDCWD. Of the flags, AT_SYMLINK_NOFOLLOW and AT_EMPTY_PATH count. It succeeds
 * if only the last name is missing.
 */
int path_resolve(struct thread *thread, int directory, const char *name, int flags, struct path *path);

/* As path_resolve, with a set of enum path_limit. */
int path_resolve_within(struct thread *thread, struct path_at at, unsigned limits, struct path *path);

/* For an absolute name that is known to have no links on the way, such as an open file's. */
int path_look_up(struct thread *thread, const char *guest, struct path *path);

int path_stat(struct thread *thread, const struct path *path, struct stat *status);

/* `target` holds PATH_MAX bytes. Returns the length. */
int path_read_link(struct thread *thread, const struct path *path, char *target);
