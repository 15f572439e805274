/* Sockets of the family AF_NETLINK. sim has the protocol NETLINK_ROUTE, and answers it itself in both modes. */
#pragma once

#include "sim/posix/file/file.h"

/* `type` has no flags in it. */
int netlink_socket_create(struct kernel *kernel, int type, int protocol, struct file **file);

bool netlink_is_socket(const struct file *file);

/* Gives a netlink socket a datagram from the kernel that it has not asked for. */
void netlink_post(struct file *file, const void *bytes, size_t size);
