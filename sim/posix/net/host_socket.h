/* Sockets of the host's: those that have a host program at an end, and under `exec` all those of IP. */
#pragma once

#include "sim/posix/net/socket.h"

#define NETWORK_INPUT "the network"

extern const struct file_operations host_socket_operations;
extern const struct socket_operations host_socket_calls;

/* `type` has no flags in it. */
int host_socket_create(struct kernel *kernel, int domain, int type, int protocol, struct file **file);

/* Makes an open file of a new socket of the host's, which has O_NONBLOCK. */
struct file *host_socket_adopt(struct kernel *kernel, int host_fd);

/* The operation `send`, for a descriptor that no open file stands for. The address must not be a path. */
int64_t host_socket_send_through(int host_fd, const void *bytes, size_t size, const struct socket_envelope *envelope);

/* The operation `receive`, for the descriptor of an IP socket that no open file stands for. */
int64_t host_socket_receive_through(int host_fd, void *bytes, size_t size, int flags, struct socket_envelope *envelope);
