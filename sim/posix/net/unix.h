/* Unix sockets between guests, which are ours and so are repeatable. */
#pragma once

#include "sim/posix/file/file.h"

/* `type` has no flags in it. */
int unix_socket_create(struct kernel *kernel, int type, int protocol, struct file **file);

/* Connects two new sockets to each other. */
void unix_socket_join(struct thread *thread, struct file *first, struct file *second);
