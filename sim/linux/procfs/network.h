/* The files about the network: those in /proc/PID/net, /proc/sys/net and /sys, and the resolver's in /etc. */
#pragma once

#include "sim/posix/path/virtual_files.h"

/*
 * Their table if it has the path, and otherwise the other. Within a process's directory, the path is what follows that
 * directory's name.
 */
const struct virtual_file *network_table_or(const char *path, const struct virtual_file *other);
