/* UDP sockets between guests, which are simulated and so are repeatable. */
#pragma once

#include "sim/posix/file/file.h"

struct file *udp_socket_create(struct kernel *kernel, int family);
