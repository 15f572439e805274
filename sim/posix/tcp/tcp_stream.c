/* Sends and receives on a TCP connection, with the errors that Linux gives in each state. */
#include "sim/posix/tcp/tcp_stream.h"

#include "sim/os/sched/host_listeners.h"
#include "sim/os/time/clock.h"
#include "sim/os/time/timer.h"
#include "sim/posix/inet/options.h"

enum {
    CORK_TIME = 200 * NANOSECONDS_PER_MILLISECOND,
    /* The loopback interface's MTU, less the headers of IP and of TCP with timestamps. */
    IPV4_SEGMENT_SIZE = 65483,
    IPV6_SEGMENT_SIZE = 65464,
    TIMESTAMPS_SIZE = 12,
};

unsigned tcp_stream_segment_size(const struct tcp_socket *socket)
{
    int chosen = inet_option(&socket->inet, IPPROTO_TCP, TCP_MAXSEG, 0);
    if (chosen)
        return chosen - TIMESTAMPS_SIZE;
    return endpoint_is_ipv4(&socket->inet.remote) ? IPV4_SEGMENT_SIZE : IPV6_SEGMENT_SIZE;
}

static size_t buffer_size(const struct tcp_socket *socket, int option)
{
    return socket->inet.options.of[option];
}

/* What a read can reach. That goes beyond the receive buffer, since the sender would fill it as it was emptied. */
static size_t released_size(const struct tcp_socket *socket)
{
    return socket->inet.queue.size - socket->corked;
}

static size_t received_size(const struct tcp_socket *socket)
{
    return MIN(released_size(socket), buffer_size(socket, SO_RCVBUF));
}

size_t tcp_stream_unsent_size(const struct tcp_socket *socket)
{
    return socket->peer ? socket->peer->inet.queue.size - received_size(socket->peer) : 0;
}

/* ---- Urgent data ---- */

static bool has_mark(const struct tcp_socket *socket)
{
    return socket->urgent_end > socket->read_count;
}

static size_t bytes_before_mark(const struct tcp_socket *socket)
{
    return socket->urgent_end - 1 - socket->read_count;
}

bool tcp_stream_is_at_mark(const struct tcp_socket *socket)
{
    return has_mark(socket) && bytes_before_mark(socket) == 0;
}

static bool is_inline(const struct tcp_socket *socket)
{
    return socket->inet.options.of[SO_OOBINLINE];
}

/* 1 if the next byte is an urgent one that a read passes over, and otherwise 0. */
static size_t hidden_size(const struct tcp_socket *socket)
{
    return tcp_stream_is_at_mark(socket) && !is_inline(socket);
}

size_t tcp_stream_readable_size(const struct tcp_socket *socket)
{
    size_t size = received_size(socket);
    return has_mark(socket) && !is_inline(socket) ? MIN(size, bytes_before_mark(socket)) : size;
}

static size_t read_queue(struct tcp_socket *socket, struct packet_read read)
{
    size_t before = socket->inet.queue.size;

    read.skipped = hidden_size(socket);
    size_t count = packets_read_stream(&socket->inet.queue, &read);
    socket->read_count += before - socket->inet.queue.size;
    return count;
}

/* Makes the last byte of the queue the urgent one. An earlier one becomes plain data, unless it is the next. */
static void set_mark(struct tcp_socket *receiver, uint8_t byte)
{
    struct socket_envelope unused = { 0 };

    read_queue(receiver, (struct packet_read){ .flags = MSG_TRUNC, .envelope = &unused });
    receiver->urgent_end = receiver->read_count + receiver->inet.queue.size;
    receiver->has_urgent_byte = true;
    receiver->urgent_byte = byte;
}

static int64_t receive_urgent(struct tcp_socket *socket, const struct packet_read *read)
{
    if (is_inline(socket) || !has_mark(socket) || !socket->has_urgent_byte)
        return -EINVAL;
    socket->has_urgent_byte = read->flags & MSG_PEEK;
    read->envelope->flags |= MSG_OOB | (read->size == 0 ? MSG_TRUNC : 0);
    if (read->size > 0 && !(read->flags & MSG_TRUNC))
        read->bytes[0] = socket->urgent_byte;
    return read->size > 0;
}

/* ---- Sending ---- */

/* As on Linux, a sender is woken only when a third of its buffer is free, so that it does not send in scraps. */
static bool is_writable(const struct tcp_socket *socket)
{
    size_t unsent = tcp_stream_unsent_size(socket);
    unsigned low_water = unsent > 0 ? inet_option(&socket->inet, IPPROTO_TCP, TCP_NOTSENT_LOWAT, 0) : 0;

    return 3 * unsent <= 2 * buffer_size(socket, SO_SNDBUF) && (low_water == 0 || unsent < low_water);
}

static void on_cork_timeout(struct kernel *kernel, struct timer *timer)
{
    (void)kernel;
    tcp_uncork(tcp_socket_of_timer(timer));
}

static void deliver(struct tcp_socket *socket, const uint8_t *bytes, size_t size, int flags)
{
    struct kernel *kernel = socket->inet.file.kernel;
    struct tcp_socket *peer = socket->peer;
    bool is_corked = (flags & MSG_MORE) || inet_option_is_on(&socket->inet, IPPROTO_TCP, TCP_CORK);

    packets_add_to_stream(&peer->inet.queue, bytes, size);
    socket->last_send_time = peer->last_receive_time = clock_uptime(kernel);
    host_listeners_on_guest_traffic(kernel);
    peer->corked += size;
    if (flags & MSG_OOB) {
        set_mark(peer, bytes[size - 1]);
        peer->inet.file.has_sent_sigurg = false;
        file_notify(&peer->inet.file, POLLPRI);
    } else if (is_corked && peer->corked < MIN(tcp_stream_segment_size(socket), buffer_size(socket, SO_SNDBUF) / 2)) {
        if (peer->corked == size)
            timer_start(kernel, &socket->timer, socket->last_send_time + CORK_TIME, on_cork_timeout);
        return;
    }
    tcp_uncork(socket);
}

/* A call that has moved some bytes ends with their count, and leaves the error for the next call. */
static int take_error(const struct thread *thread, struct tcp_socket *socket, int otherwise)
{
    if (thread->call.progress > 0)
        return 0;
    return socket->inet.options.of[SO_ERROR] ? socket_options_take_error(&socket->inet.options) : otherwise;
}

int64_t tcp_stream_send(struct thread *thread, struct tcp_socket *socket, const void *bytes, size_t size, int flags)
{
    struct tcp_socket *peer = socket->peer;
    if (socket->state == TCP_SYN_SENT)
        return -EAGAIN;
    if (!tcp_can_send(socket))
        return take_error(thread, socket, -EPIPE);
    if (size == 0)
        return 0;

    /* The other end has closed, or will neither read nor write. It answers with a reset, which the next call finds. */
    if (!peer || (peer->inet.has_stopped_receiving && peer->inet.has_stopped_sending)) {
        size = MIN(size, buffer_size(socket, SO_RCVBUF));
        tcp_leave_peer(socket, true);
        tcp_receive_reset(socket);
        return (int64_t)size;
    }

    size_t capacity = buffer_size(socket, SO_SNDBUF) + buffer_size(peer, SO_RCVBUF);
    if (peer->inet.queue.size >= capacity) {
        socket->wants_room = true;
        return -EAGAIN;
    }
    size_t count = MIN(size, capacity - peer->inet.queue.size);
    deliver(socket, bytes, count, count == size ? flags : 0);
    socket->wants_room |= count < size;
    return (int64_t)count;
}

/* ---- Receiving ---- */

static bool may_get_more(const struct tcp_socket *socket)
{
    return !socket->inet.has_stopped_receiving && socket->state != TCP_CLOSE;
}

static int receive_nothing(const struct thread *thread, struct tcp_socket *socket)
{
    if (may_get_more(socket))
        return -EAGAIN;
    if (socket->has_received_fin)
        return 0;
    return take_error(thread, socket, socket->inet.has_stopped_receiving ? 0 : -ENOTCONN);
}

int64_t tcp_stream_receive(struct thread *thread, struct file *file, void *bytes, size_t size, int flags,
                           struct socket_envelope *envelope)
{
    struct tcp_socket *socket = as_tcp_socket(file), *peer = socket->peer;
    struct packet_read read = { bytes, size, flags, envelope, 0, false };
    size_t available = released_size(socket) - hidden_size(socket);
    bool overflows = available > buffer_size(socket, SO_RCVBUF);

    if (flags & MSG_ERRQUEUE)
        return -EAGAIN;
    if (socket->state == TCP_LISTEN)
        return -ENOTCONN;
    if (flags & MSG_OOB)
        return receive_urgent(socket, &read);
    /* A read stops at the mark. */
    if (tcp_stream_is_at_mark(socket) && thread->call.progress > 0)
        return 0;
    if (has_mark(socket) && !tcp_stream_is_at_mark(socket))
        available = bytes_before_mark(socket);
    else if ((flags & MSG_WAITALL) && available < size && !overflows && may_get_more(socket))
        return -EAGAIN;

    read.size = MIN(size, available);
    size_t count = read_queue(socket, read);
    if (available == 0)
        return receive_nothing(thread, socket);
    if (overflows && !(flags & MSG_PEEK)) /* More comes in from the sender's buffer. */
        file_notify(file, POLLIN);
    if (peer && peer->wants_room && is_writable(peer)) {
        peer->wants_room = false;
        file_notify(&peer->inet.file, POLLOUT);
    }
    return (int64_t)count;
}

unsigned tcp_stream_poll(struct tcp_socket *socket)
{
    size_t low_water = MIN(buffer_size(socket, SO_RCVLOWAT), buffer_size(socket, SO_RCVBUF));
    unsigned events = released_size(socket) - hidden_size(socket) >= low_water ? POLLIN : 0;

    if (has_mark(socket) && socket->has_urgent_byte)
        events |= POLLPRI;
    if (socket->inet.has_stopped_sending || is_writable(socket))
        return events | POLLOUT;
    socket->wants_room = true;
    return events;
}
