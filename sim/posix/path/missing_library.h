/*
 * A dynamic loader that lacks a library names it and exits with 127, but says neither where it looked nor what to do.
 * We add that, from the files that it failed to open.
 */
#pragma once

#include "sim/os/base/kernel.h"
#include "sim/posix/base/path.h"

/* The process tries to open the path, which may not exist. */
void missing_library_on_open(struct process *process, const struct path *path);
/* Call it when the process exits, while it has its address space. */
void missing_library_explain(const struct process *process, int status);
/* Drops the record of searches, as the process loses its program. */
void missing_library_forget(struct process *process);
