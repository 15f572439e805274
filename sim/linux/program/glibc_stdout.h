/* Finds the output that waits in the GNU C library's stdout; see sim/posix/io/unflushed.h. */
#pragma once

#include "sim/os/base/kernel.h"

/*
 * Linux's find_unflushed_output. If `address` holds glibc's FILE for stdout, points `text` at the bytes that wait in
 * its buffer and returns their count; otherwise returns 0. With `empties`, it also takes them out of the buffer.
 */
size_t glibc_stdout_find(const struct process *process, uint64_t address, bool empties, const char **text);
