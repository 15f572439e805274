/* The files that the first process gets from whatever started sim. */
#pragma once

#include "sim/posix/file/file.h"

struct file *inherit_start_directory(struct kernel *kernel);

/* Gives the process every descriptor that we were started with. */
void inherit_descriptors(struct process *process);
