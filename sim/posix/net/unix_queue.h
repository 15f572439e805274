/* The data that waits in a Unix socket. */
#pragma once

#include "sim/posix/net/unix_socket.h"

/* The `send` operation. */
int64_t unix_send(struct thread *thread, struct file *file, const void *bytes, size_t size, int flags,
                  const struct socket_envelope *envelope);

/* The `receive` operation. */
int64_t unix_receive(struct thread *thread, struct file *file, void *bytes, size_t size, int flags,
                     struct socket_envelope *envelope);

/* The bytes and overhead of the queued packets, which count against a sender's SO_SNDBUF. */
size_t unix_charge(const struct unix_socket *socket);

bool unix_has_room(const struct unix_socket *sender, const struct unix_socket *receiver);

/* For FIONREAD. */
size_t unix_readable_size(const struct unix_socket *socket);
