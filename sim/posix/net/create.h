/* Makes sockets. `type` has no flags in it, and of the flags only O_NONBLOCK counts. */
#pragma once

#include "sim/posix/file/file.h"

int socket_create(struct kernel *kernel, int domain, int type, int protocol, int flags, struct file **file);
int socket_create_pair(struct thread *thread, int domain, int type, int protocol, int flags, struct file *files[2]);
