/* What the kernel itself does with an eventfd. */
#pragma once

#include "sim/posix/file/file.h"

bool file_is_eventfd(const struct file *file);

/* Adds 1 to an eventfd's count, unless that is at its limit. */
void eventfd_signal(struct file *file);
