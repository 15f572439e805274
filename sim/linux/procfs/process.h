/* The files that describe one process. */
#pragma once

#include "sim/posix/path/virtual_files.h"

/* By the name that follows /proc/PID, ending with a zeroed row. */
extern const struct virtual_file process_files[];

/* For each /proc/PID/fd/N. */
extern const struct virtual_file descriptor_link;

/* For each /proc/PID/fdinfo/N. */
extern const struct virtual_file descriptor_info;

/* As process_files, for init, which is no guest. Programs read them to learn whether they are in a container. */
extern const struct virtual_file init_files[];
