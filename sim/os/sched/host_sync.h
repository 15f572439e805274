/*
 * Waits for host programs in step with them, so that their timing stays out of a run that can still be repeated.
 *
 * A host pipe that is not ready yet usually soon will be. So a repeatable run first stands still for it, clock and
 * all. Only if that takes long, while the guest has something else to do, does the thread park and the run list the
 * pipe's timing as an outside input.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* Whether the run still repeats, and only a host program could make anything happen while this thread waits. */
bool host_sync_is_all_that_is_left(const struct kernel *kernel);

/*
 * Returns whether poll's event comes, at once or while the run stands still. `would_block` says that the thread would
 * otherwise park, so the run may stand still for as long as the guest has nothing else to do.
 */
bool host_sync_await(struct kernel *kernel, int host_fd, short event, bool would_block);
/*
 * Whether more input comes while the run stands still. The limit on waiting counts from `since`, on the host's clock.
 */
bool host_sync_await_more(struct kernel *kernel, int host_fd, uint64_t since);
/* Stands still for a moment, between looks for something that cannot be polled. False if the run is being stopped. */
bool host_sync_pause(void);
