/*
 * Leases. One that is in the way of a guest's open or truncate is *broken*: its file's owner gets a signal, and the
 * call waits until the lease is given up or its time is over. Host programs neither break leases nor stand in their
 * way.
 */
#pragma once

#include "sim/posix/base/path.h"
#include "sim/posix/file/file.h"

enum {
    LEASE_BREAK_SECONDS = 45, /* The default of Linux's lease-break-time. */
};

/* As F_SETLEASE, on descriptor `number`. */
int leases_set(struct thread *thread, int number, struct file *file, int type);

/* As F_GETLEASE. */
int leases_get(const struct file *file);

/* Call it before the path is opened with these flags. It may park. */
int leases_break(struct thread *thread, const struct path *path, int flags);
