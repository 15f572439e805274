/* Making a child process. */
#pragma once

#include "sim/linux/process/clone.h"

/*
 * A clone without CLONE_THREAD, whose flags are consistent and for which there is room. It makes the process, and then
 * calls clone_thread. It may park, as vfork does, and is then called again.
 */
int64_t fork_process(struct thread *parent, const struct clone_request *request);
