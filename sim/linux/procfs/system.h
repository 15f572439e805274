/* The files that describe the machine: in /proc and /sys, and a few in /etc. */
#pragma once

#include "sim/posix/path/virtual_files.h"

/* By absolute name, ending with a zeroed row. */
extern const struct virtual_file system_files[];
