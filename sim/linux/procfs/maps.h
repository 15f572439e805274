/* /proc/PID/maps. C libraries find their main stack in it, and libffi finds its own code. */
#pragma once

#include "sim/posix/path/virtual_files.h"

void procfs_print_maps(FILE *out, const struct subject *subject);
