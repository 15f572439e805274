/* Linux's asynchronous I/O: io_setup and its kin. */
#pragma once

#include "sim/os/base/kernel.h"

/* Drops the process's contexts, when it ends or leaves its program. It leaves guest memory alone. */
void aio_free(struct process *process);
