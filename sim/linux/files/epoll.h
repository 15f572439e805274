/* What a file tells the epoll instances that watch it. */
#pragma once

#include "sim/posix/file/file.h"

/* The events may have come, and each counts as a new edge. */
void epoll_notify(struct file *file, unsigned events);
/* The file is being closed. */
void epoll_forget(struct file *file);
