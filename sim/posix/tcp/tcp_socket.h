/*
 * The state of a simulated TCP socket, and how its connection changes it. The loopback interface loses nothing and
 * takes no time, so there are no segments: a send puts bytes in the other end's queue, and a close changes its state.
 */
#pragma once

#include <netinet/tcp.h>

#include "sim/posix/inet/inet_socket.h"

/* Linux's defaults, from net.ipv4.tcp_wmem and tcp_rmem. */
enum {
    TCP_FIRST_SEND_BUFFER_SIZE = 16384,
    TCP_RECEIVE_BUFFER_SIZE = 131072,
    TCP_SEND_BUFFER_SIZE = 2626560, /* What Linux raises it to for a loopback connection, unless it has been set. */
};

struct tcp_socket {
    struct inet_socket inet;
    int state; /* TCP_ESTABLISHED and so on. Those that last only until an acknowledgement are left out. */
    struct tcp_socket *peer; /* Null once the other end is gone. */
    struct timer timer;      /* For one thing at a time: a retry of connect, TCP_DEFER_ACCEPT, or TCP_CORK. */

    enum {
        CONNECT_NOT_CALLED,
        CONNECT_BEGUN, /* `connect` has yet to tell how it went. */
        CONNECT_DONE,
    } connect_stage;
    unsigned connect_retries;

    /* ---- The stream that it receives ---- */

    bool has_received_fin;
    size_t corked;        /* The last bytes of its queue, which the sender still holds back. */
    uint64_t read_count;  /* Of all bytes that have left its queue. */
    uint64_t urgent_end;  /* The value of read_count just past the urgent byte, or 0 if there has been none. */
    bool has_urgent_byte; /* MSG_OOB has yet to read it. */
    uint8_t urgent_byte;

    bool wants_room; /* It has found its send buffer full, and is to be told when that ends. */
    uint64_t last_send_time, last_receive_time;

    /* ---- Listening ---- */

    ARRAY(struct file *) pending;  /* Connections that have not been accepted. Some may be the host's sockets. */
    ARRAY(struct file *) deferred; /* Connections that TCP_DEFER_ACCEPT keeps back until they have data. */
    size_t backlog;
    struct tcp_socket *deferred_by; /* The listener that has it in `deferred`, or null. */
};

static inline struct tcp_socket *as_tcp_socket(struct file *file)
{
    return (struct tcp_socket *)file;
}

static inline struct tcp_socket *tcp_socket_of_timer(struct timer *timer)
{
    return CONTAINER_OF(timer, struct tcp_socket, timer);
}

static inline bool tcp_can_send(const struct tcp_socket *socket)
{
    return socket->state == TCP_ESTABLISHED || socket->state == TCP_CLOSE_WAIT;
}

/* Tells of new data, or of the stream's end. That also ends the wait of a connection under TCP_DEFER_ACCEPT. */
void tcp_notify_arrival(struct tcp_socket *socket, unsigned events);

/* Lets through what the socket has held back for TCP_CORK or MSG_MORE. */
void tcp_uncork(struct tcp_socket *socket);

/* Ends the stream that the socket sends. */
void tcp_send_fin(struct tcp_socket *socket);

/* Puts the socket in the state CLOSE, with this in SO_ERROR. */
void tcp_fail(struct tcp_socket *socket, int error);

/* Does to the socket what a reset from the other end does. */
void tcp_receive_reset(struct tcp_socket *socket);

/* Parts the socket from its peer, if it has one. That gets a reset if `aborts`, and otherwise the stream's end. */
void tcp_leave_peer(struct tcp_socket *socket, bool aborts);
