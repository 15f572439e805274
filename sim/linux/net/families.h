/* Makes sockets of each family. `type` has no flags in it. */
#pragma once

#include "sim/posix/file/file.h"

int socket_create(struct thread *thread, int domain, int type, int protocol, struct file **file);
int socket_create_pair(struct thread *thread, int domain, int type, int protocol, struct file *files[2]);
