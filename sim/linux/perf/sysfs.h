/* The files by which tools such as perf find the PMUs, and the names of their events. */
#pragma once

#include "sim/posix/path/virtual_files.h"

#define PERF_DEVICES "/sys/bus/event_source/devices"

/* For PERF_DEVICES, or a path below it. */
const struct virtual_file *perf_sysfs_find(const struct thread *reader, const char *path);
void perf_sysfs_list(const struct thread *reader, const char *path, void (*add)(void *context, const char *name),
                     void *context);
