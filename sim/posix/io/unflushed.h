/*
 * A run that profiles shows a terminal to the guest as a pipe, so that its counts are the same wherever output goes.
 * The C library then holds back lines that it would have sent to a terminal at once. If the program ends without
 * flushing them, we take them from its memory, and the terminal gets what it would have had.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* Call it as a process loses its program. `is_sudden`: the program did not ask for that. */
void unflushed_show(const struct process *process, bool is_sudden);
/* Call it as a process reads what is typed. The run can no longer be repeated then, so this may flush for it. */
void unflushed_show_prompt(const struct process *process);
