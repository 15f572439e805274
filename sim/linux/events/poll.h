/* What the calls that wait for any of several files have in common. */
#pragma once

#include "sim/posix/call/arguments.h"

/*
 * Gives the call's deadline. The argument is a count of milliseconds, or, if its parameter has a layout, the address of
 * a time. A negative count or a null address means no timeout.
 */
int poll_read_timeout(struct thread *thread, const struct argument *timeout, uint64_t *deadline);
/* Replaces the signal mask for the length of the call with the set at `address`, unless that is null. */
int poll_mask_signals(struct thread *thread, uint64_t address, uint64_t size);
/* As poll_mask_signals, given where the guest has the set's address and size. That may be null. */
int poll_mask_signals_by_pair(struct thread *thread, uint64_t pair);
