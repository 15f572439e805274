/* Says where threads were when a signal killed them, or when they could not go on. */
#pragma once

#include "sim/os/base/kernel.h"

/*
 * Ends the thread's process by the signal. If that is the first process, kernel->crash_report says how;
 * a fault in any other gets a warning.
 */
void postmortem_kill(struct thread *thread, int signal);

/* Each thread that is left, what it waits for, and its backtrace. Release the text with free. */
char *postmortem_of_deadlock(const struct kernel *kernel);
