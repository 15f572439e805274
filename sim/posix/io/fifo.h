/* Named pipes, whose other end may be a guest's or a host program's. */
#pragma once

#include "sim/posix/base/path.h"
#include "sim/posix/file/file.h"

/* It parks until there is another end, as open does. */
int fifo_open(struct thread *thread, const struct path *path, int flags, struct file **file);
/* Goes on with an open that parked. It does not look the name up again. */
int fifo_resume_open(struct thread *thread, struct file **file);
