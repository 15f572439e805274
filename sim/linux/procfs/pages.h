/* /proc/PID/pagemap and /proc/PID/mem, in which an offset stands for an address. */
#pragma once

#include "sim/posix/path/virtual_files.h"

int64_t procfs_read_pagemap(const struct subject *subject, void *bytes, size_t size, uint64_t offset);
int64_t procfs_read_memory(const struct subject *subject, void *bytes, size_t size, uint64_t offset);
int64_t procfs_write_memory(const struct subject *subject, const void *bytes, size_t size, uint64_t offset);
