/* Host terminals, devices and pipes, as they really are. */
#pragma once

#include "sim/posix/file/file.h"

extern const struct file_operations device_operations;

/* A terminal that is standard input in a run that profiles. It looks like a pipe, but is read line by line. */
extern const struct file_operations typed_input_operations;
