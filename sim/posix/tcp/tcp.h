/* TCP sockets between guests, which are simulated and so are repeatable. */
#pragma once

#include "sim/posix/file/file.h"

struct file *tcp_socket_create(struct kernel *kernel, int family);
