/* The commands by which a guest's script starts, stops, clears and dumps the counts of the whole run. */
#pragma once

#include "sim/os/base/kernel.h"

#define CONTROL_PATH "/proc/sim"
#define CONTROL_WORDS "start stop zero dump"

/*
 * Takes what a guest has written to CONTROL_PATH, which is a command on each line. If any is wrong, it warns, obeys
 * none, and gives -EINVAL.
 */
int control_obey(struct kernel *kernel, const char *bytes, size_t size);
