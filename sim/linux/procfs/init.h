/* The files that describe init, which is no guest. Programs read them to learn whether they are in a container. */
#pragma once

#include "sim/posix/path/virtual_files.h"

/* By the name that follows /proc/1, ending with a zeroed row. */
extern const struct virtual_file init_files[];
