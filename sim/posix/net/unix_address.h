/* The addresses of Unix sockets: paths, and abstract names, which start with a zero byte. */
#pragma once

#include "sim/posix/base/path.h"
#include "sim/posix/net/socket.h"

bool unix_address_is_valid(const struct socket_address *address);
bool unix_address_is_path(const struct socket_address *address);
const char *unix_address_path(const struct socket_address *address);

/* `flags` are those of path_resolve. */
int unix_address_resolve(struct thread *thread, const struct socket_address *address, int flags, struct path *path);
