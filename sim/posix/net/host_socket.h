/* Sockets of the host's: IPv4, IPv6, and Unix ones that have a host program at an end. */
#pragma once

#include "sim/posix/net/socket.h"

extern const struct file_operations host_socket_operations;
extern const struct socket_operations host_socket_calls;

/* `type` has no flags in it. */
int host_socket_create(struct kernel *kernel, int domain, int type, int protocol, struct file **file);
