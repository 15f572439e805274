/* What a host file that may be a terminal needs beyond reading and writing. */
#pragma once

#include "sim/posix/file/file.h"

/* The `ioctl` operation of a host file. */
int64_t terminal_ioctl(struct thread *thread, struct file *file, const struct ioctl_call *call);

/* For a read that has found nothing: parks, or gives 0 or -EAGAIN, as the terminal's settings say. */
int terminal_await_input(struct thread *thread, struct file *file);
