/* The requests of ptrace, whose numbers differ among the ABIs. */
#pragma once

#include "sim/os/base/kernel.h"

/* Such as "PTRACE_CONT", or null if the thread's ABI has no such request. */
const char *ptrace_request_name(const struct thread *thread, int64_t number);
