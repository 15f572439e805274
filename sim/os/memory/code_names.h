/*
 * The files in which a program names its generated code for perf: perf-PID.map and jit-PID.dump. They are never read.
 * The names are taken from the bytes as the guest writes them, so those of another run cannot get in.
 */
#pragma once

#include "sim/posix/file/file.h"

/* For a file that has just been opened. Null unless it is one of those. */
struct name_file *name_file_open(const struct file *file);
void name_file_write(struct name_file *names, const void *bytes, size_t size);
/* Accepts null. */
void name_file_close(struct name_file *names);
