/* The ways in which a TCP connection ends, after the state diagram of RFC 9293. */
#include "sim/posix/tcp/tcp_socket.h"

#include "sim/os/time/timer.h"
#include "sim/posix/inet/ports.h"

void tcp_notify_arrival(struct tcp_socket *socket, unsigned events)
{
    struct tcp_socket *listener = socket->deferred_by;

    file_notify(&socket->inet.file, events);
    if (!listener)
        return;
    timer_stop(socket->inet.file.kernel, &socket->timer);
    socket->deferred_by = NULL;
    ARRAY_REMOVE_POINTER(&listener->deferred, &socket->inet.file);
    *ARRAY_PUSH(&listener->pending) = &socket->inet.file;
    file_notify(&listener->inet.file, POLLIN);
}

void tcp_uncork(struct tcp_socket *socket)
{
    if (!socket->peer || socket->peer->corked == 0)
        return;
    timer_stop(socket->inet.file.kernel, &socket->timer);
    socket->peer->corked = 0;
    tcp_notify_arrival(socket->peer, POLLIN);
}

/* A closed socket keeps only a port that it was bound to by number. */
static void enter_close(struct tcp_socket *socket)
{
    socket->state = TCP_CLOSE;
    socket->inet.has_stopped_receiving = socket->inet.has_stopped_sending = true;
    if (socket->inet.requested.port == 0)
        ports_unbind(&socket->inet);
}

void tcp_send_fin(struct tcp_socket *socket)
{
    struct tcp_socket *peer = socket->peer;
    if (!tcp_can_send(socket))
        return;

    tcp_uncork(socket);
    if (socket->state == TCP_ESTABLISHED) {
        socket->state = TCP_FIN_WAIT2;
        ports_start_time_wait(&socket->inet);
    } else {
        enter_close(socket);
    }
    if (!peer)
        return;
    peer->has_received_fin = peer->inet.has_stopped_receiving = true;
    if (peer->state == TCP_ESTABLISHED)
        peer->state = TCP_CLOSE_WAIT;
    else
        enter_close(peer);
    tcp_notify_arrival(peer, FILE_ALL_EVENTS);
}

void tcp_fail(struct tcp_socket *socket, int error)
{
    timer_stop(socket->inet.file.kernel, &socket->timer);
    socket->inet.options.of[SO_ERROR] = error;
    enter_close(socket);
    tcp_notify_arrival(socket, FILE_ALL_EVENTS);
}

void tcp_receive_reset(struct tcp_socket *socket)
{
    if (socket->state != TCP_CLOSE)
        tcp_fail(socket, socket->state == TCP_CLOSE_WAIT ? EPIPE : ECONNRESET);
}

void tcp_leave_peer(struct tcp_socket *socket, bool aborts)
{
    struct tcp_socket *peer = socket->peer;
    if (!peer)
        return;

    tcp_uncork(socket);
    if (aborts)
        tcp_receive_reset(peer);
    else
        tcp_send_fin(socket);
    socket->peer = peer->peer = NULL;
    file_notify(&peer->inet.file, POLLOUT);
}
