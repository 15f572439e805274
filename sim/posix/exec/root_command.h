/*
 * The guest sees the host's files wherever the root has none. So a search of PATH can come to the host's /usr/bin/uname
 * before the root's /bin/uname. A shell has made its choice by the time that it calls execve, so to refuse the host's
 * would not do: the root's command takes its place.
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
