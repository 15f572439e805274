/* The structures of newer calls, which come with their size so that a later Linux can add members. */
#pragma once

#include "sim/posix/call/arguments.h"

/* `arg` is the pointer, which has the layout, and then the size. Members that we do not know must be zero. */
int extensible_read(const struct thread *thread, const struct argument *arg, void *host);

/* As extensible_read. Members that we do not know are cleared. */
int extensible_write(struct thread *thread, const struct argument *arg, const void *host);
