/* /proc/cpuinfo, as each architecture's kernel prints it. */
#pragma once

#include "sim/posix/path/virtual_files.h"

void procfs_print_cpuinfo(FILE *out, const struct subject *subject);
