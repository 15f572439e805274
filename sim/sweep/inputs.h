/* The files that all the points of a sweep read. When one of them changes, the points that are done are run again. */
#pragma once

#include "sim/machine.h"

/* Lines with the size and the checksum of each. Release them with free. */
char *sweep_describe_inputs(const char *program, const struct machine_options *options);
