/*
 * Waiting for host programs, without letting their timing into a run that can still be repeated.
 *
 * A host pipe that is not ready yet usually soon will be. So a repeatable run first stands still for it, clock and
 * all. Only if that takes long, while the guest has something else to do, does the thread park and the run list the
 * pipe's timing as an outside input.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* Whether the run still repeats, and only a host program could make anything happen while this thread waits. */
bool outsiders_are_all_that_is_left(const struct kernel *kernel);

/*
 * Whether poll's event comes, at once or while the run stands still. `would_block`: the caller has nothing else to do.
 */
bool outsiders_await(struct kernel *kernel, int host_fd, short event, bool would_block);
/* The same for more input, when the caller has had some since that time on the host's clock. */
bool outsiders_await_more(struct kernel *kernel, int host_fd, uint64_t since);
/* Stands still for a moment, between looks for something that cannot be polled. False if the run is being stopped. */
bool outsiders_pause(void);
