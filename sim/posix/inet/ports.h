/* Which simulated sockets are bound to which ports, and so which of them gets a connection or a datagram. */
#pragma once

#include "sim/posix/inet/inet_socket.h"

enum {
    FIRST_EPHEMERAL_PORT = 32768,
    LAST_EPHEMERAL_PORT = 65535,
};

/* Made at the first call. */
struct network *network_of(struct kernel *kernel);
void ports_free(struct kernel *kernel);

/* Null if no socket has been bound to it. */
struct port *ports_find(struct kernel *kernel, int type, uint16_t number);

/* Binds the socket. A port of 0 asks for an ephemeral one, of those that host programs are likely to leave free. */
int ports_bind(struct inet_socket *socket, const struct endpoint *local);

/* Gives a socket that is about to connect an ephemeral port, unless it has a port. */
int ports_bind_client(struct inet_socket *socket);

/* Binds the server's end of a connection beside its listener. */
void ports_bind_accepted(struct inet_socket *socket, const struct inet_socket *listener, const struct endpoint *local);

/* Does nothing unless the socket is bound. It keeps `local`. */
void ports_unbind(struct inet_socket *socket);

/* Moves a bound TCP socket among the port's receivers, if no other socket stands in the way, or back. */
int ports_set_listening(struct inet_socket *socket, bool is_listening);

/* Keeps the port of a connection that this end has closed first, as Linux does for a minute. */
void ports_start_time_wait(const struct inet_socket *socket);

/* Whether another TCP socket already connects the socket's local endpoint with this one. */
bool ports_has_connection(const struct inet_socket *socket, const struct endpoint *remote);

/* Whether some address is one that both sockets are bound to. */
bool ports_overlap(const struct inet_socket *a, const struct inet_socket *b);

/* The listener or UDP socket that gets what is sent between the endpoints, or null. */
struct inet_socket *ports_find_receiver(struct kernel *kernel, int type, const struct endpoint *source,
                                        const struct endpoint *destination);
