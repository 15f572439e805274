/* Finds the output that waits in the GNU C library's stdout; see sim/posix/io/unflushed.h. */
#pragma once

#include "sim/os/base/kernel.h"

/* The operation find_unflushed_output. */
size_t glibc_stdout_find(const struct process *process, uint64_t address, bool empties, const char **text);
