/* What the calls that wait for any of several files have in common. */
#pragma once

#include "sim/posix/call/arguments.h"

/* A timeout in milliseconds, or, if its row has a layout, a pointer to one. Gives the call's deadline. */
int poll_read_timeout(struct thread *thread, const struct argument *timeout, uint64_t *deadline);
/* Takes a pointer to a signal set, which may be null, and the set's size. */
int poll_mask_signals(struct thread *thread, uint64_t address, uint64_t size);
