/*
 * The files in which a program names its generated code for perf: perf-PID.map and jit-PID.dump. They are never read.
 * The names are taken from the bytes as the guest writes them, so those of another run cannot get in.
 */
#pragma once

#include "sim/os/base/kernel.h"

struct code_names;

/* For a file that has just been opened for writing. Null unless its name, without directories, is that of a perf map or
 * a jitdump. */
struct code_names *code_names_open(struct kernel *kernel, const char *name);
void code_names_write(struct code_names *names, const void *bytes, size_t size);
/* Accepts null. */
void code_names_close(struct code_names *names);
