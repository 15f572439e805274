/* Guest memory, in quotes. Both print nothing and return false if it cannot be read. */
#pragma once

#include "sim/os/base/kernel.h"

bool strace_print_string(FILE *out, const struct thread *thread, uint64_t address);
/* Only the first few are shown. */
bool strace_print_bytes(FILE *out, const struct thread *thread, uint64_t address, uint64_t size);
