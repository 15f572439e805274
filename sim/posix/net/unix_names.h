/* Binds Unix sockets to names, and finds them by their names. */
#pragma once

#include "sim/posix/net/unix_socket.h"

/* The `bind` operation. */
int unix_bind(struct thread *thread, struct file *file, const struct socket_address *address);

/* The guest's socket that has the name, which must be of this one's type. Null if only the host could have one. */
int unix_find(struct thread *thread, const struct unix_socket *socket, const struct socket_address *address,
              struct unix_socket **found);
