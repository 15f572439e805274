/* The files by which tools such as perf find the PMUs, and the names of their events. */
#pragma once

#include "sim/posix/path/virtual_files.h"

#define EVENT_SOURCES "/sys/bus/event_source/devices"

/* For EVENT_SOURCES, or a path below it. */
const struct virtual_file *event_sources_find(const struct thread *reader, const char *path);
void event_sources_list(const struct thread *reader, const char *path, void (*add)(void *context, const char *name),
                        void *context);
