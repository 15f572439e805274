/* The operations of a simulated TCP socket. */
#include "sim/posix/tcp/tcp.h"

#include <sys/ioctl.h>

#include "sim/os/time/clock.h"
#include "sim/os/time/timer.h"
#include "sim/posix/inet/host_port.h"
#include "sim/posix/inet/inet.h"
#include "sim/posix/inet/options.h"
#include "sim/posix/net/host_socket.h"
#include "sim/posix/tcp/tcp_connect.h"
#include "sim/posix/tcp/tcp_share.h"
#include "sim/posix/tcp/tcp_stream.h"

static int tcp_name(struct file *file, bool is_peer, struct socket_address *address)
{
    const struct tcp_socket *socket = as_tcp_socket(file);
    bool is_connected = tcp_can_send(socket) || socket->state == TCP_FIN_WAIT2;

    /* `accept` tells the peer even of a connection that has been reset, so the address is filled in anyway. */
    *address = endpoint_to_address(is_peer ? &socket->inet.remote : &socket->inet.local, socket->inet.family);
    return is_peer && !is_connected ? -ENOTCONN : 0;
}

static int tcp_shutdown(struct file *file, int how)
{
    struct tcp_socket *socket = as_tcp_socket(file);
    if (how < SHUT_RD || how > SHUT_RDWR)
        return -EINVAL;
    if (socket->state == TCP_CLOSE)
        return -ENOTCONN;
    if (socket->state == TCP_LISTEN && how == SHUT_WR)
        return 0;
    if (socket->state == TCP_LISTEN || socket->state == TCP_SYN_SENT) {
        tcp_disconnect(socket);
        return 0;
    }

    socket->connect_stage = CONNECT_DONE;
    socket->inet.has_stopped_receiving |= how != SHUT_WR;
    socket->inet.has_stopped_sending |= how != SHUT_RD;
    if (how != SHUT_RD)
        tcp_send_fin(socket);
    file_notify(file, FILE_ALL_EVENTS);
    return 0;
}

/* With MSG_FASTOPEN it connects first. No SYN carries data, as when Linux has no cookie for the server. */
static int64_t tcp_send(struct thread *thread, struct file *file, const void *bytes, size_t size, int flags,
                        const struct socket_envelope *envelope)
{
    if (flags & MSG_FASTOPEN) {
        int error = tcp_connect(thread, file, &envelope->address);
        if (error < 0)
            return error;
        if (file->operations->is_host_file)
            return host_socket_calls.send(thread, file, bytes, size, flags & ~MSG_FASTOPEN, envelope);
    }
    return tcp_stream_send(thread, as_tcp_socket(file), bytes, size, flags);
}

static uint32_t milliseconds_since(const struct tcp_socket *socket, uint64_t time)
{
    return (clock_uptime(socket->inet.file.kernel) - time) / NANOSECONDS_PER_MILLISECOND;
}

/* A connection shows Linux's first window and least timeouts, since nothing is ever lost or late. */
static struct tcp_info describe(const struct tcp_socket *socket)
{
    struct tcp_info info = { .tcpi_state = socket->state, .tcpi_snd_cwnd = 10, .tcpi_reordering = 3 };

    if (socket->state == TCP_LISTEN) {
        info.tcpi_unacked = socket->pending.count;
        info.tcpi_sacked = socket->backlog;
    } else if (socket->connect_stage != CONNECT_NOT_CALLED) {
        info.tcpi_options = TCPI_OPT_TIMESTAMPS | TCPI_OPT_SACK | TCPI_OPT_WSCALE;
        info.tcpi_snd_wscale = info.tcpi_rcv_wscale = 7;
        info.tcpi_rto = 200000; /* This and the other times of round trips are in microseconds. */
        info.tcpi_ato = 40000;
        info.tcpi_rtt = 1;
        info.tcpi_snd_mss = info.tcpi_rcv_mss = info.tcpi_advmss = tcp_stream_segment_size(socket);
        info.tcpi_pmtu = endpoint_is_ipv4(&socket->inet.remote) ? UINT16_MAX : LOOPBACK_MTU;
        info.tcpi_snd_ssthresh = INT32_MAX;
        info.tcpi_rcv_ssthresh = info.tcpi_rcv_space = socket->inet.options.of[SO_RCVBUF] / 2;
        info.tcpi_last_data_sent = milliseconds_since(socket, socket->last_send_time);
        info.tcpi_last_data_recv = milliseconds_since(socket, socket->last_receive_time);
        info.tcpi_last_ack_recv = MIN(info.tcpi_last_data_sent, info.tcpi_last_data_recv);
    }
    return info;
}

/* Linux keeps TCP_DEFER_ACCEPT as a count of retries, whose intervals double from a second, and so rounds it up. */
static int rounded_deferral(const struct tcp_socket *socket)
{
    int given = inet_option(&socket->inet, IPPROTO_TCP, TCP_DEFER_ACCEPT, 0), seconds = 0;
    const int longest_interval = 120, most_retries = 255;

    for (int retries = 0; seconds < given && retries < most_retries; retries++)
        seconds += MIN(seconds + 1, longest_interval);
    return seconds;
}

static int tcp_get_option(struct file *file, int level, int name, void *value, socklen_t *size)
{
    struct tcp_socket *socket = as_tcp_socket(file);

    if (level == IPPROTO_TCP && name == TCP_INFO) {
        struct tcp_info info = describe(socket);
        return socket_option_answer(value, size, &info, sizeof info);
    }
    if (level == IPPROTO_TCP && name == TCP_MAXSEG && socket->connect_stage != CONNECT_NOT_CALLED)
        return socket_option_answer(value, size, &(unsigned){ tcp_stream_segment_size(socket) }, sizeof(int));
    if (level == IPPROTO_TCP && name == TCP_DEFER_ACCEPT)
        return socket_option_answer(value, size, &(int){ rounded_deferral(socket) }, sizeof(int));
    return inet_options_get(&socket->inet, level, name, value, size);
}

static int tcp_set_option(struct file *file, int level, int name, const void *value, socklen_t size)
{
    struct tcp_socket *socket = as_tcp_socket(file);

    if (inet_option_needs_host(level, name, value, size)) {
        int error = tcp_share(file);
        return error < 0 ? error : host_socket_calls.set_option(file, level, name, value, size);
    }
    int error = inet_options_set(&socket->inet, level, name, value, size);
    host_port_update_options(&socket->inet);
    if (error == 0 && level == IPPROTO_TCP && (name == TCP_CORK || name == TCP_NODELAY) &&
        inet_option_is_on(&socket->inet, level, name) == (name == TCP_NODELAY))
        tcp_uncork(socket);
    if (error == 0 && level == SOL_SOCKET && name == SO_RCVLOWAT)
        file_notify(file, POLLIN);
    return error;
}

static int64_t tcp_ioctl(struct thread *thread, struct file *file, const struct ioctl_call *call)
{
    (void)thread;
    const struct tcp_socket *socket = as_tcp_socket(file);

    if (call->request == SIOCATMARK)
        *(int *)call->operand = tcp_stream_is_at_mark(socket);
    else if (call->request == FIONREAD)
        *(int *)call->operand = (int)tcp_stream_readable_size(socket);
    else if (call->request == TIOCOUTQ)
        *(int *)call->operand = (int)tcp_stream_unsent_size(socket);
    else
        return -ENOTTY;
    return socket->state == TCP_LISTEN && call->request != SIOCATMARK ? -EINVAL : 0;
}

static unsigned tcp_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    (void)thread, (void)wanted;
    struct tcp_socket *socket = as_tcp_socket(file);
    if (socket->state == TCP_LISTEN) {
        socket->inet.host_port.was_tried = socket->pending.count == 0;
        return socket->pending.count > 0 ? POLLIN : 0;
    }
    if (socket->state == TCP_SYN_SENT)
        return 0;

    unsigned events = tcp_stream_poll(socket) | (socket->inet.options.of[SO_ERROR] ? POLLERR : 0);
    if (socket->inet.has_stopped_receiving)
        events |= POLLIN | POLLRDHUP | (socket->inet.has_stopped_sending ? POLLHUP : 0);
    return events | (socket->state == TCP_CLOSE ? POLLHUP : 0);
}

/* Closing with unread data, or with an SO_LINGER of no time, resets the connection. */
static void tcp_close(struct file *file)
{
    struct tcp_socket *socket = as_tcp_socket(file);
    const struct socket_options *options = &socket->inet.options;
    bool never_lingers = options->of[SO_LINGER] && options->linger_seconds == 0;

    tcp_drop_pending(socket);
    tcp_leave_peer(socket, socket->inet.queue.size > 0 || never_lingers);
    timer_stop(file->kernel, &socket->timer);
    inet_socket_release(&socket->inet);
}

static const struct socket_operations tcp_calls = {
    .kind = SOCKET_INET,
    .bind = inet_bind,
    .listen = tcp_listen,
    .connect = tcp_connect,
    .accept = tcp_accept,
    .name = tcp_name,
    .shutdown = tcp_shutdown,
    .send = tcp_send,
    .receive = tcp_stream_receive,
    .get_option = tcp_get_option,
    .set_option = tcp_set_option,
};

static const struct file_operations tcp_operations = {
    .read = socket_read,
    .write = socket_write,
    .stat = socket_stat,
    .ioctl = tcp_ioctl,
    .poll = tcp_poll,
    .share = tcp_share,
    .close = tcp_close,
    .socket = &tcp_calls,
};

struct file *tcp_socket_create(struct kernel *kernel, int family)
{
    return &tcp_create(kernel, &tcp_operations, family)->inet.file;
}
