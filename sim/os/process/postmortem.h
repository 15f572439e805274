/* Says where threads were when they were killed, or when they could not go on. */
#pragma once

#include "sim/os/base/kernel.h"

/*
 * Ends the thread's process, for the cause that the host's signal number stands for. If it is the first process,
 * kernel->postmortem says how. A fault in any other gets a warning.
 */
void postmortem_kill(struct thread *thread, int signal);

/* Each thread that is left, what it waits for, and its backtrace. Release the text with free. */
char *postmortem_of_deadlock(const struct kernel *kernel);
