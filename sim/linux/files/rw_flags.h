/* The RWF_ flags of preadv2, pwritev2 and asynchronous I/O. */
#pragma once

#include "sim/posix/file/transfer.h"

/* 0, or the error for flags that are not supported or contradict each other. */
int rw_flags_check(uint32_t flags);

/* As io_transfer_perform, with flags that have been checked. */
int64_t rw_flags_perform(struct thread *thread, struct io_transfer *transfer, uint32_t flags);
