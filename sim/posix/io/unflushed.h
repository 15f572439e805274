/*
 * A run that profiles shows a terminal to the guest as a pipe, so that its counts are the same wherever output goes.
 * The C library then holds back lines that it would have sent to a terminal at once. If the program ends without
 * flushing them, we take them from its memory, and the terminal gets what it would have had.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* Call it as a process loses its program. `is_sudden` means that a signal has killed it, or the run is cut short. */
void unflushed_show(const struct process *process, bool is_sudden);
/*
 * Call it as a process reads what is typed, to flush its standard output so that a prompt shows. That changes the
 * guest's memory, which is allowed because typed input makes the run unrepeatable anyway.
 */
void unflushed_show_prompt(const struct process *process);
