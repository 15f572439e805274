/* /proc/PID/smaps and smaps_rollup. */
#pragma once

#include "sim/posix/path/virtual_files.h"

void procfs_print_smaps(FILE *out, const struct subject *subject);
void procfs_print_smaps_rollup(FILE *out, const struct subject *subject);
