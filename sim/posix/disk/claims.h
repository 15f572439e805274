/*
 * Keeps repeatable runs out of each other's scratch files. A run claims a name that it has made up (scratch_names.h)
 * until it removes the file or ends. Another run that comes to the name stands still until then, clock and all, so the
 * wait changes nothing in its profile.
 *
 * A claim is a lock on a byte of the directory, at an offset that is a hash of the name. So it needs no file, holds
 * between containers that share the directory, and goes when its process does. The holder moves the lock along as it
 * computes, which is its heartbeat. One that only sleeps or blocks may be waiting for the other run, which therefore
 * gives up and says why.
 */
#pragma once

#include "sim/os/base/kernel.h"
#include "sim/posix/base/path.h"

struct claims *claims_create(void);
void claims_destroy(struct claims *claims);

/*
 * For each name on the way along a path. Returns 1 if the host must be asked about it again, 0 if not, or an error,
 * after which the run may have failed.
 */
int claims_meet(struct thread *thread, const struct path *path);
/* Before opening or making the file, with the flags of open. mkdir is like O_CREAT | O_EXCL. Gives 0 or an error. */
int claims_prepare(struct thread *thread, const struct path *path, int flags, mode_t mode);
/* The name has been added to its directory, or removed. */
void claims_on_entry_change(struct kernel *kernel, const char *host_path);

/* Between system calls: the guest has computed, which keeps up the heartbeat. */
void claims_on_work(struct kernel *kernel, uint64_t cycles);

/* Between system calls: the guest has slept. */
void claims_on_idle(struct kernel *kernel);
