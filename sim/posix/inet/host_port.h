/*
 * Where simulated TCP and UDP meet the host. A socket that listens, or a UDP socket that is bound, also holds its port
 * on the host if it can, at the same address. What comes in there is handed to the guest as an outside input. Whether
 * the host had the port to give never shows to the guest.
 */
#pragma once

#include "sim/posix/inet/inet_socket.h"

/* Starts to hold the socket's port on the host, and warns if that fails. `on_ready` must call host_port_is_open. */
void host_port_open(struct inet_socket *socket, void (*on_ready)(struct host_listener *listener));

/* If the socket does not hold its port on the host yet, it tries again. */
bool host_port_is_open(struct inet_socket *socket);

/*
 * The descriptor through which a bound UDP socket sends to the host, or an error. If its own port is not to be had, it
 * gets another.
 */
int host_port_for_sending(struct inet_socket *socket, void (*on_ready)(struct host_listener *listener));

/* Call it when the guest has set an option. */
void host_port_update_options(const struct inet_socket *socket);

/* Call it before the socket leaves its port. Another socket there may take over. */
void host_port_close(struct inet_socket *socket);

/* Records that a host program has reached the socket, or been reached by it. */
void host_port_on_meeting(struct inet_socket *socket);

static inline struct inet_socket *host_port_owner(const struct host_listener *listener)
{
    return CONTAINER_OF(listener, struct inet_socket, host_port);
}

/*
 * For a call that has found no guest at a loopback port, before it tries the host. A guest may be just starting to
 * serve there, and must win over whatever the host has. So this parks the thread while others have work to do, up to a
 * limit for the whole run. It gives 0 once the call should go on.
 */
int host_port_await_servers(struct thread *thread, const struct inet_socket *socket,
                            const struct endpoint *destination);

/*
 * Whether the host is to be tried, for a loopback endpoint at which no guest receives. It is not if the guests use that
 * port themselves, nor if another run of the same command holds it: such runs are side by side, and must not meet.
 */
bool host_port_may_serve(const struct inet_socket *socket, const struct endpoint *destination);

/* A new socket of the host's with the options and the address of the simulated one, or an error. */
int host_port_imitate(struct inet_socket *socket);

/* Takes a simulated socket off its port and frees what it holds. The caller has ended its connections. */
void inet_socket_release(struct inet_socket *socket);

/* As inet_socket_release, but the open file lives on as this socket of the host's. */
void inet_socket_move_to_host(struct inet_socket *socket, int host_fd);
