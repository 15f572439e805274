/*
 * The guest sees the host's files wherever the sysroot has none. So a search of PATH can come to the host's
 * /usr/bin/uname before the sysroot's /bin/uname. A shell has ended its search by the time that it calls execve, and
 * would not try again if we refused. So execve runs the sysroot's command in place of the host's.
 */
#pragma once

#include "sim/os/base/kernel.h"
#include "sim/posix/base/path.h"

/*
 * `path` is what `name` has led to. If that is a command of the host's and the root has one of that name, puts the
 * root's in `path`, and its name in `name_in_root`, which holds PATH_MAX bytes.
 */
bool root_command_replace(struct thread *thread, const char *name, char *const *environment, struct path *path,
                          char *name_in_root);
