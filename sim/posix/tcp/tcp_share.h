/* Gives simulated TCP sockets to host programs, which can be given only the host's own. */
#pragma once

#include "sim/posix/tcp/tcp_socket.h"

/* The operation `share`. */
int tcp_share(struct file *file);
