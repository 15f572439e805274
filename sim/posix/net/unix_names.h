/* Binds Unix sockets to names, and finds them by their names. */
#pragma once

#include "sim/posix/net/unix_socket.h"

/* The `bind` operation. */
int unix_bind(struct thread *thread, struct file *file, const struct socket_address *address);

/*
 * Finds the guest socket that has the address, and that is of the same type as `socket`. It succeeds with `found` null
 * if no guest has the name, since a host program may.
 */
int unix_find(struct thread *thread, const struct unix_socket *socket, const struct socket_address *address,
              struct unix_socket **found);
