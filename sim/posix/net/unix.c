/* The connections, options and lives of Unix sockets. */
#include "sim/posix/net/unix.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "sim/os/base/messages.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/io/stream.h"
#include "sim/posix/net/host_socket.h"
#include "sim/posix/net/unix_names.h"
#include "sim/posix/net/unix_queue.h"

static const struct file_operations unix_operations;

static bool is_listening(const struct unix_socket *socket)
{
    return socket->options.of[SO_ACCEPTCONN];
}

static int unix_listen(struct thread *thread, struct file *file, int backlog)
{
    struct unix_socket *socket = as_unix_socket(file);
    if (socket->type == SOCK_DGRAM)
        return -EOPNOTSUPP;
    if (socket->address.size == 0 || socket->is_connected)
        return -EINVAL;
    socket->options.of[SO_ACCEPTCONN] = true;
    socket->backlog = MIN((unsigned)backlog, SOCKET_MAX_BACKLOG);
    socket->credentials = unix_credentials(thread);
    file_notify(file, POLLOUT);
    return file->host_fd >= 0 ? host_socket_calls.listen(thread, file, backlog) : 0;
}

/* Connects the socket to the peer, in that direction only. */
static void point_at(struct unix_socket *socket, struct unix_socket *peer)
{
    socket->is_connected = true;
    socket->peer = peer;
    socket->peer_address = peer->address;
    socket->peer_credentials = peer->credentials;
    file_notify(&socket->file, FILE_ALL_EVENTS);
}

void unix_socket_join(struct thread *thread, struct file *first, struct file *second)
{
    as_unix_socket(first)->credentials = as_unix_socket(second)->credentials = unix_credentials(thread);
    point_at(as_unix_socket(first), as_unix_socket(second));
    point_at(as_unix_socket(second), as_unix_socket(first));
}

static struct unix_socket *create(struct kernel *kernel, int type)
{
    struct unix_socket *socket =
        as_unix_socket(file_create_anonymous(kernel, &unix_operations, sizeof *socket, O_RDWR));
    socket->type = type;
    socket_options_init(&socket->options, AF_UNIX, type, 0);
    /* What SO_PEERCRED gives on Linux for a socket with no peer. */
    socket->peer_credentials = (struct ucred){ .uid = (uid_t)-1, .gid = (gid_t)-1 };
    return socket;
}

static int connect_to_listener(struct thread *thread, struct unix_socket *socket, struct unix_socket *listener)
{
    if (!is_listening(listener) || listener->has_stopped_receiving)
        return -ECONNREFUSED;
    if (listener->pending_count > listener->backlog) { /* Linux too holds one more than the backlog. */
        wait_on(thread, &listener->file.changes);
        return file_wait(thread, &socket->file, POLLOUT);
    }

    struct unix_socket *server_end = create(kernel_of(thread), socket->type);
    server_end->address = listener->address;
    server_end->has_borrowed_name = true;
    server_end->credentials = listener->credentials;
    server_end->options.of[SO_PASSCRED] = listener->options.of[SO_PASSCRED];
    socket->credentials = unix_credentials(thread);
    point_at(socket, server_end);
    point_at(server_end, socket);
    list_append(&listener->pending, &server_end->in_pending);
    listener->pending_count++;
    file_notify(&listener->file, POLLIN);
    return 0;
}

static struct file *take_pending(struct unix_socket *listener)
{
    struct unix_socket *server_end = CONTAINER_OF(listener->pending.first, struct unix_socket, in_pending);
    list_remove(&server_end->in_pending);
    listener->pending_count--;
    wait_queue_wake(&listener->file.changes);
    return &server_end->file;
}

/*
 * Cuts the socket off from all other guest sockets, and drops its packets and pending connections. It is for a socket
 * that is closing, or that is becoming the host's.
 */
static void disconnect(struct file *file)
{
    struct unix_socket *socket = as_unix_socket(file), *peer = socket->peer;
    if (peer && socket->type != SOCK_DGRAM) {
        peer->has_stopped_receiving = peer->has_stopped_sending = true;
        if (socket->queue.count > 0) /* Unread data is lost. */
            peer->options.of[SO_ERROR] = ECONNRESET;
    }
    unix_notify_senders(socket, FILE_ALL_EVENTS, true);
    socket->peer = NULL;
    packets_drain(file->kernel, &socket->queue, -1);
    while (socket->pending.first)
        file_release(take_pending(socket));
}

static void become_host_socket(struct unix_socket *socket)
{
    kernel_add_outside_input(socket->file.kernel, UNIX_HOST_INPUT);
    disconnect(&socket->file);
    stream_convert(&socket->file, socket->file.host_fd, &host_socket_operations);
}

/* Connects to the guest socket that has the address. If none has, it tries the host, and becomes a host socket. */
static int unix_connect(struct thread *thread, struct file *file, const struct socket_address *address)
{
    struct unix_socket *socket = as_unix_socket(file), *target = NULL;
    /* Connecting a datagram socket to AF_UNSPEC undoes its connection. */
    if (socket->type == SOCK_DGRAM && address->size >= sizeof(sa_family_t) && address->any.sa_family == AF_UNSPEC) {
        socket->is_connected = false;
        socket->peer = NULL;
        return 0;
    }
    int error = unix_find(thread, socket, address, &target);
    if (error < 0)
        return error;
    if (socket->type != SOCK_DGRAM && (socket->is_connected || is_listening(socket)))
        return socket->is_connected ? -EISCONN : -EINVAL;

    if (target && socket->type != SOCK_DGRAM)
        return connect_to_listener(thread, socket, target);
    if (target) {
        point_at(socket, target);
        return 0;
    }
    error = unix_need_host_socket(socket);
    if (error == 0)
        error = host_socket_calls.connect(thread, file, address);
    if (error == 0)
        become_host_socket(socket);
    return error;
}

static int unix_accept(struct thread *thread, struct file *file, struct file **accepted)
{
    struct unix_socket *socket = as_unix_socket(file);
    if (socket->pending.first) {
        *accepted = take_pending(socket);
        return 0;
    }
    if (!is_listening(socket) || socket->has_stopped_receiving)
        return socket->type == SOCK_DGRAM ? -EOPNOTSUPP : -EINVAL;

    int error = file->host_fd >= 0 ? host_socket_calls.accept(thread, file, accepted) : -EAGAIN;
    if (error == 0)
        kernel_add_outside_input(file->kernel, UNIX_HOST_INPUT);
    return error;
}

static int unix_name(struct file *file, bool is_peer, struct socket_address *address)
{
    const struct unix_socket *socket = as_unix_socket(file);
    if (is_peer && !socket->is_connected)
        return -ENOTCONN;
    *address = is_peer ? socket->peer_address : socket->address;
    if (address->size == 0)
        *address = (struct socket_address){ .size = sizeof(sa_family_t), .any.sa_family = AF_UNIX };
    return 0;
}

static int unix_shutdown(struct file *file, int how)
{
    struct unix_socket *socket = as_unix_socket(file), *peer = socket->type == SOCK_DGRAM ? NULL : socket->peer;
    if (how < SHUT_RD || how > SHUT_RDWR)
        return -EINVAL;
    socket->has_stopped_receiving |= how != SHUT_WR;
    socket->has_stopped_sending |= how != SHUT_RD;
    file_notify(file, FILE_ALL_EVENTS);
    if (peer) {
        peer->has_stopped_sending |= how != SHUT_WR;
        peer->has_stopped_receiving |= how != SHUT_RD;
        file_notify(&peer->file, FILE_ALL_EVENTS);
    }
    return 0;
}

static int unix_get_option(struct file *file, int level, int name, void *value, socklen_t *size)
{
    struct unix_socket *socket = as_unix_socket(file);
    if (level != SOL_SOCKET)
        return -EOPNOTSUPP;
    if (name == SO_PEERCRED)
        return socket_option_answer(value, size, &socket->peer_credentials, sizeof socket->peer_credentials);
    return socket_options_get(&socket->options, name, value, size);
}

static int unix_set_option(struct file *file, int level, int name, const void *value, socklen_t size)
{
    if (level != SOL_SOCKET)
        return -EOPNOTSUPP;
    return socket_options_set(&as_unix_socket(file)->options, file, name, value, size);
}

static int64_t unix_ioctl(struct thread *thread, struct file *file, const struct ioctl_call *call)
{
    (void)thread;
    const struct unix_socket *socket = as_unix_socket(file);

    if (call->request == FIONREAD)
        *(int *)call->operand = (int)unix_readable_size(socket);
    else if (call->request == TIOCOUTQ)
        *(int *)call->operand = socket->peer ? (int)unix_charge(socket->peer) : 0;
    else
        return -ENOTTY;
    return 0;
}

/* Whether a host program could connect or send to the socket, through the host socket that holds its name. */
static bool hears_from_host(const struct unix_socket *socket)
{
    return socket->file.host_fd >= 0 && (is_listening(socket) || socket->type == SOCK_DGRAM);
}

static unsigned unix_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    (void)wanted;
    const struct unix_socket *socket = as_unix_socket(file);
    unsigned events = socket->options.of[SO_ERROR] ? POLLERR : 0;

    if (socket->queue.count > 0 || socket->pending.first ||
        (hears_from_host(socket) && stream_poll(thread, file, POLLIN)))
        events |= POLLIN;
    if (socket->has_stopped_receiving)
        events |= POLLIN | POLLRDHUP | (socket->has_stopped_sending ? POLLHUP : 0);
    if (is_listening(socket))
        return events;
    /* As on Linux, a socket that needs a connection and has none reports a hang-up. */
    if (socket->type != SOCK_DGRAM && !socket->is_connected)
        events |= POLLHUP;
    return events | (!socket->peer || unix_has_room(socket, socket->peer) ? POLLOUT : 0);
}

static void unix_watch(struct thread *thread, struct file *file, unsigned wanted)
{
    if (hears_from_host(as_unix_socket(file)) && (wanted & POLLIN))
        wait_on_host_weakly(thread, file->host_fd, POLLIN);
}

static void move_end_to_host(struct unix_socket *socket, int host_fd)
{
    if (socket->file.host_fd >= 0)
        close(socket->file.host_fd);
    stream_convert(&socket->file, host_fd, &host_socket_operations);
}

/*
 * Replaces a connected socket and its peer with a pair of the host's: ends[0] for the socket, and ends[1] for the peer.
 * What is queued for one socket must arrive at its end, so it is sent into the opposite end.
 */
static int move_pair_to_host(struct unix_socket *socket)
{
    struct unix_socket *peer = socket->peer;
    int ends[2], size = SOCKET_MAX_BUFFER_REQUEST;
    if (socketpair(AF_UNIX, socket->type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends) != 0)
        return -errno;
    /* Ask for the largest buffers, so that the packets that are queued will fit. */
    for (size_t i = 0; i < COUNT(ends); i++)
        setsockopt(ends[i], SOL_SOCKET, SO_SNDBUF, &size, sizeof size);

    move_end_to_host(socket, ends[0]);
    if (peer) {
        move_end_to_host(peer, ends[1]);
        file_retain(&peer->file); /* It may be held only by one of the packets. */
        packets_drain(peer->file.kernel, &peer->queue, ends[0]);
    }
    packets_drain(socket->file.kernel, &socket->queue, ends[1]);
    if (socket->has_stopped_sending)
        shutdown(ends[0], SHUT_WR);
    if (socket->has_stopped_receiving)
        shutdown(ends[1], SHUT_WR);
    if (peer)
        file_release(&peer->file);
    else
        close(ends[1]);
    return 0;
}

static int unix_share(struct file *file)
{
    struct unix_socket *socket = as_unix_socket(file);
    /*
     * A connection moves as a pair, unless it is between datagram sockets and one has a name, which others may send to.
     */
    bool is_pair = socket->type != SOCK_DGRAM || (socket->address.size == 0 && socket->peer_address.size == 0);
    if (socket->is_connected && is_pair)
        return move_pair_to_host(socket);

    int error = unix_need_host_socket(socket);
    if (error == 0)
        become_host_socket(socket);
    return error;
}

static const struct socket_operations unix_calls = {
    .kind = SOCKET_UNIX,
    .bind = unix_bind,
    .listen = unix_listen,
    .connect = unix_connect,
    .accept = unix_accept,
    .name = unix_name,
    .shutdown = unix_shutdown,
    .send = unix_send,
    .receive = unix_receive,
    .get_option = unix_get_option,
    .set_option = unix_set_option,
};

static const struct file_operations unix_operations = {
    .read = socket_read,
    .write = socket_write,
    .stat = socket_stat,
    .ioctl = unix_ioctl,
    .poll = unix_poll,
    .watch = unix_watch,
    .share = unix_share,
    .close = disconnect,
    .socket = &unix_calls,
};

int unix_socket_create(struct kernel *kernel, int type, int protocol, struct file **file)
{
    /* Linux accepts the family's own number as a protocol, and takes SOCK_RAW to mean SOCK_DGRAM. */
    if (protocol != 0 && protocol != AF_UNIX)
        return -EPROTONOSUPPORT;
    if (type != SOCK_STREAM && type != SOCK_DGRAM && type != SOCK_SEQPACKET && type != SOCK_RAW)
        return -ESOCKTNOSUPPORT;
    *file = &create(kernel, type == SOCK_RAW ? SOCK_DGRAM : type)->file;
    return 0;
}
