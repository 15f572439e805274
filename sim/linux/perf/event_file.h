/* The file that perf_event_open gives: reading it, its ioctls, and its mapping. */
#pragma once

#include "sim/linux/perf/counting.h"
#include "sim/posix/memory/mapping.h"

extern const struct file_operations perf_event_operations;

/* Null unless the file, which may be null itself, is an event. */
struct perf_event *perf_event_of(struct file *file);

/* Whether the file is an event, and the request, by the guest's number for it, one that only events have. */
bool perf_takes_ioctl(struct file *file, uint32_t request);
int64_t perf_ioctl(struct thread *thread, struct file *file, uint32_t request, uint64_t argument);

/* If the mapping's file is an event, puts the event's memory in its place. Any other file gives -ENODEV. */
int perf_prepare_mapping(struct thread *thread, struct mapping *mapping);
