/*
 * Keeps repeatable runs out of each other's scratch files. A run claims a name that it has made up (scratch_names.h)
 * until it removes the file or ends. Another run that comes to the name stands still until then, clock and all, so the
 * wait changes nothing in its profile.
 *
 * A claim is a lock on a byte of the directory, at an offset that is a hash of the name. So it needs no file, holds
 * between containers that share the directory, and goes when its process does. While the holder's guest computes, the
 * holder keeps moving the lock to the next byte, as a heartbeat. A holder whose guest only sleeps or blocks may itself
 * be waiting for the other run. So when the heartbeat stops, the waiting run gives up and says why.
 */
#pragma once

#include "sim/os/base/kernel.h"
#include "sim/posix/base/path.h"

struct claims *claims_create(void);
void claims_destroy(struct claims *claims);

/*
 * Call it for each name on the way along a path. If the name holds one of the run's process IDs, it waits until no
 * other run has that name. Returns 1 if it may have waited, so that the name must be looked up again; 0 if not; or an
 * error, after which the run may have failed.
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
