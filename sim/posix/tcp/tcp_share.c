/* Makes the host's equal of a connection or a listener, with all that waits in it. */
#include "sim/posix/tcp/tcp_share.h"

#include <unistd.h>

#include "sim/os/time/timer.h"
#include "sim/posix/inet/host_port.h"
#include "sim/posix/inet/inet.h"
#include "sim/posix/inet/options.h"
#include "sim/posix/tcp/tcp_connect.h"

static int new_host_socket(int family)
{
    return socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);
}

/* A host socket that is connected to one that listens on the host, or an error. */
static int connect_to(int listener)
{
    struct socket_address address = { .size = sizeof address.storage };
    if (getsockname(listener, &address.any, &address.size) != 0)
        return -errno;

    int host_fd = new_host_socket(address.any.sa_family);
    if (host_fd >= 0 && connect(host_fd, &address.any, address.size) == 0)
        return host_fd;
    int error = -errno;
    close(host_fd);
    return error;
}

/* Accepts the client's connection, and turns away any other that has found the port first. */
static int accept_only(int listener, int client)
{
    struct socket_address wanted = { .size = sizeof wanted.storage };
    getsockname(client, &wanted.any, &wanted.size);

    for (;;) {
        struct socket_address peer = { .size = sizeof peer.storage };
        int host_fd = accept4(listener, &peer.any, &peer.size, SOCK_CLOEXEC);
        if (host_fd < 0 || memcmp(&peer.storage, &wanted.storage, wanted.size) == 0)
            return (int)host_result(host_fd);
        close(host_fd);
    }
}

/* Makes a loopback connection on the host, in the socket's family. The ports are new ones. */
static int make_pair(const struct inet_socket *socket, int ends[2])
{
    struct endpoint loopback = endpoint_source_for(&(struct endpoint){ .address = socket->local.address });
    struct socket_address address = endpoint_to_address(&loopback, socket->family);
    int listener = new_host_socket(socket->family);

    bool listens = listener >= 0 && bind(listener, &address.any, address.size) == 0 && listen(listener, 1) == 0;
    ends[1] = listens ? connect_to(listener) : -errno;
    ends[0] = ends[1] < 0 ? ends[1] : accept_only(listener, ends[1]);
    close(listener);
    if (ends[0] < 0)
        close(ends[1]);
    return MIN(ends[0], 0);
}

/* Sends through a host socket what `receiver` has not read yet, and then the end of the stream if that has come. */
static void send_again(struct tcp_socket *receiver, int host_sender)
{
    packets_drain(receiver->inet.file.kernel, &receiver->inet.queue, host_sender);
    if (receiver->has_received_fin)
        shutdown(host_sender, SHUT_WR);
}

/* Puts a host socket in the place of one end of a connection. If that end has closed, so does the host socket. */
static void move_end(struct tcp_socket *socket, int host_fd)
{
    if (!socket) {
        close(host_fd);
        return;
    }
    tcp_notify_arrival(socket, 0);
    timer_stop(socket->inet.file.kernel, &socket->timer);
    fcntl(host_fd, F_SETFL, O_NONBLOCK);
    inet_options_copy_to_host(&socket->inet, host_fd);
    inet_socket_move_to_host(&socket->inet, host_fd);
}

static int move_connection(struct tcp_socket *socket)
{
    struct tcp_socket *peer = socket->peer;
    int ends[2], error = make_pair(&socket->inet, ends);
    if (error < 0)
        return error;

    send_again(socket, ends[1]);
    if (peer)
        send_again(peer, ends[0]);
    move_end(socket, ends[0]);
    move_end(peer, ends[1]);
    return 0;
}

/* A guest's connection that waits in the listener is made again through the host, so that it waits there. */
static void move_pending(struct file *connection, int host_listener)
{
    struct tcp_socket *server = as_tcp_socket(connection);
    int host_fd = connection->operations->is_host_file ? -1 : connect_to(host_listener);
    if (host_fd < 0)
        return;

    send_again(server, host_fd);
    move_end(server->peer, host_fd);
    server->peer = NULL;
}

static int move_listener(struct tcp_socket *listener)
{
    struct inet_socket *inet = &listener->inet;

    int held = inet->host_port.host_fd;
    int host_fd = held >= 0 ? (int)host_result(fcntl(held, F_DUPFD_CLOEXEC, 0)) : host_port_imitate(inet);
    if (host_fd < 0)
        return host_fd;
    if (held >= 0) /* Guests must now find it through the host. */
        inet->port->was_denied_by_host = false;
    listen(host_fd, SOCKET_MAX_BACKLOG);
    while (listener->deferred.count > 0)
        tcp_notify_arrival(as_tcp_socket(listener->deferred.items[0]), 0);
    ARRAY_FOR_EACH (connection, &listener->pending)
        move_pending(*connection, host_fd);
    tcp_drop_pending(listener);
    inet_socket_move_to_host(inet, host_fd);
    return 0;
}

int tcp_share(struct file *file)
{
    struct tcp_socket *socket = as_tcp_socket(file);

    if (socket->state == TCP_LISTEN)
        return move_listener(socket);
    if (socket->state == TCP_SYN_SENT || socket->connect_stage == CONNECT_NOT_CALLED)
        return inet_become_host_socket(&socket->inet);
    return move_connection(socket);
}
