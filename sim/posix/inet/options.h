/* The options of simulated TCP and UDP sockets. */
#pragma once

#include "sim/posix/inet/inet_socket.h"

enum {
    INET_DEFAULT_HOP_LIMIT = 64,
};

/* The operations `get_option` and `set_option`, for the options that are only kept. */
int inet_options_get(struct inet_socket *socket, int level, int name, void *value, socklen_t *size);
int inet_options_set(struct inet_socket *socket, int level, int name, const void *value, socklen_t size);

/* Whether this setting means something only on a real network, as joining a multicast group does. */
bool inet_option_needs_host(int level, int name, const void *value, socklen_t size);

/* The value that the guest has given an option, or `otherwise`. */
int inet_option(const struct inet_socket *socket, int level, int name, int otherwise);

static inline bool inet_option_is_on(const struct inet_socket *socket, int level, int name)
{
    return inet_option(socket, level, name, 0) != 0;
}

/* Gives a connection the options of its listener. */
void inet_options_inherit(struct inet_socket *socket, const struct inet_socket *listener);

/* Sets the guest's options on a host socket. */
void inet_options_copy_to_host(const struct inet_socket *socket, int host_fd);
