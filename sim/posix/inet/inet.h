/* The operations that simulated TCP and UDP sockets have in common. */
#pragma once

#include "sim/posix/inet/inet_socket.h"

/* `size` is that of the protocol's structure. */
struct inet_socket *inet_create(struct kernel *kernel, const struct file_operations *operations, size_t size,
                                int family, int type);

/* Puts a host socket in the place of one that has no TCP connection and does not listen. */
int inet_become_host_socket(struct inet_socket *socket);

/* The operation `bind`. An address that is neither loopback nor a wildcard makes the socket the host's. */
int inet_bind(struct thread *thread, struct file *file, const struct socket_address *address);

/* Reads the address of a connect or a send. A wildcard there stands for the loopback address. */
int inet_read_destination(const struct inet_socket *socket, const struct socket_address *address,
                          struct endpoint *destination);

/* The endpoint from which the socket sends to a loopback address. */
struct endpoint inet_source(const struct inet_socket *socket, const struct endpoint *destination);

/* Forgets the remote endpoint, and whatever part of the local one `bind` was not given. */
void inet_disconnect(struct inet_socket *socket);
