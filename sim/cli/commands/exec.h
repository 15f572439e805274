/* The ways to `sim exec` that do not name the command. */
#pragma once

#include "sim/host/handover.h"

/* Runs the program that the host's kernel has handed over. No word is an option. Returns the exit status. */
int exec_for_kernel(const struct kernel_handover *handover);
