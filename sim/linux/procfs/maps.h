/* /proc/PID/maps. C libraries find their main stack in it, and libffi finds its own code. */
#pragma once

#include "sim/os/pages/vma.h"
#include "sim/posix/path/virtual_files.h"

void procfs_print_maps(FILE *out, const struct subject *subject);
/* One line of it. A null name stands for the mapping's own. */
void procfs_print_mapping(FILE *out, const struct process *process, const struct vma *vma, const char *name);
