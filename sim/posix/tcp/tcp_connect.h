/* How simulated TCP connections come about: listen, connect and accept. */
#pragma once

#include "sim/posix/tcp/tcp_socket.h"

struct tcp_socket *tcp_create(struct kernel *kernel, const struct file_operations *operations, int family);

/* The operations of those names. `connect` makes the socket the host's if it reaches anything but a guest. */
int tcp_listen(struct thread *thread, struct file *file, int backlog);
int tcp_connect(struct thread *thread, struct file *file, const struct socket_address *address);
int tcp_accept(struct thread *thread, struct file *file, struct file **accepted);

/* Resets the connections that a listener has not handed out, and frees its lists. */
void tcp_drop_pending(struct tcp_socket *listener);

/* Makes the socket as good as new: it stops listening or connecting, or resets its connection. */
void tcp_disconnect(struct tcp_socket *socket);
