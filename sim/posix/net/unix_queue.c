/* Sends and receives between Unix sockets. Each send makes a packet. */
#include "sim/posix/net/unix_queue.h"

#include "sim/os/base/messages.h"
#include "sim/os/sched/wait.h"
#include "sim/os/time/clock.h"
#include "sim/posix/base/state.h"
#include "sim/posix/net/host_socket.h"
#include "sim/posix/net/unix_names.h"

enum {
    PACKET_OVERHEAD = 512,
    MAX_STREAM_PACKET = 32 << 10,
    MAX_FILES_IN_FLIGHT = 4096, /* Sockets can wait inside sockets, so this also bounds the recursion of closing one. */
};

static size_t send_buffer_size(const struct unix_socket *socket)
{
    return socket->options.of[SO_SNDBUF];
}

size_t unix_charge(const struct unix_socket *socket)
{
    return packets_charge(&socket->queue, PACKET_OVERHEAD);
}

bool unix_has_room(const struct unix_socket *sender, const struct unix_socket *receiver)
{
    return unix_charge(receiver) < send_buffer_size(sender);
}

size_t unix_readable_size(const struct unix_socket *socket)
{
    const struct packet *first = packets_first(&socket->queue);
    return first && socket->type == SOCK_DGRAM ? first->size : socket->queue.size;
}

/* Leaves the receiver null if it is a host program's. */
static int find_receiver(struct thread *thread, struct unix_socket *socket, const struct socket_address *address,
                         struct unix_socket **receiver)
{
    *receiver = socket->peer;
    if (address->size && socket->type == SOCK_STREAM)
        return socket->is_connected ? -EISCONN : -EOPNOTSUPP;
    if (socket->has_stopped_sending)
        return -EPIPE;
    if (address->size && socket->type == SOCK_DGRAM)
        return unix_find(thread, socket, address, receiver);
    if (*receiver)
        return 0;

    /* If the peer has closed, only the first send says so. */
    int error = socket->is_connected ? -ECONNREFUSED : -ENOTCONN;
    socket->is_connected = false;
    return error;
}

static int64_t send_to_host(struct thread *thread, struct unix_socket *socket, const void *bytes, size_t size,
                            const struct socket_envelope *envelope)
{
    int64_t result = unix_need_host_socket(socket);
    if (result == 0)
        result = host_socket_calls.send(thread, &socket->file, bytes, size, 0, envelope);
    if (result >= 0 || result == -EAGAIN)
        kernel_add_outside_input(kernel_of(thread), UNIX_HOST_INPUT);
    if (result == -EAGAIN)
        wait_on_host(thread, -1, 0); /* poll cannot tell when the receiver has room, so look at intervals. */
    return result;
}

int64_t unix_send(struct thread *thread, struct file *file, const void *bytes, size_t size, int flags,
                  const struct socket_envelope *envelope)
{
    struct unix_socket *socket = as_unix_socket(file), *receiver;
    int error = flags & MSG_OOB ? -EOPNOTSUPP : find_receiver(thread, socket, &envelope->address, &receiver);
    if (error != 0)
        return error;
    if (!receiver)
        return send_to_host(thread, socket, bytes, size, envelope);
    if (receiver->has_stopped_receiving)
        return -EPIPE;
    /* A datagram socket that is connected hears only from its peer. */
    if (socket->type == SOCK_DGRAM && receiver->peer && receiver->peer != socket)
        return -EPERM;
    if (socket->type != SOCK_STREAM && size > send_buffer_size(socket))
        return -EMSGSIZE;
    if (socket->type == SOCK_STREAM && size == 0)
        return 0;
    if (posix_kernel(file->kernel)->files_in_flight + envelope->files.count > MAX_FILES_IN_FLIGHT)
        return -ETOOMANYREFS;
    if (!unix_has_room(socket, receiver))
        return -EAGAIN;

    if (socket->type == SOCK_STREAM)
        size = MIN(size, MIN(MAX_STREAM_PACKET, send_buffer_size(socket) / 2));
    struct packet *packet = packets_add(&receiver->queue, bytes, size);
    packet->sender = socket->address;
    packet->credentials = unix_credentials(thread);
    if (socket->type != SOCK_STREAM)
        packet->time = clock_date(file->kernel);
    packet_add_files(file->kernel, packet, envelope);
    file_notify(&receiver->file, POLLIN);
    return (int64_t)size;
}

/* Gives an error, the end of the stream, or -EAGAIN. A datagram socket with a name also tries its host socket. */
static int64_t receive_on_empty_queue(struct thread *thread, struct unix_socket *socket, void *bytes, size_t size,
                                      int flags, struct socket_envelope *envelope)
{
    if (socket->type != SOCK_DGRAM && !socket->is_connected)
        return socket->type == SOCK_STREAM ? -EINVAL : -ENOTCONN;
    if (socket->options.of[SO_ERROR] || socket->has_stopped_receiving)
        return socket_options_take_error(&socket->options);
    if (socket->type != SOCK_DGRAM || socket->file.host_fd < 0)
        return -EAGAIN;

    int64_t result = host_socket_calls.receive(thread, &socket->file, bytes, size, flags, envelope);
    if (result >= 0)
        kernel_add_outside_input(kernel_of(thread), UNIX_HOST_INPUT);
    return result;
}

int64_t unix_receive(struct thread *thread, struct file *file, void *bytes, size_t size, int flags,
                     struct socket_envelope *envelope)
{
    struct unix_socket *socket = as_unix_socket(file);
    const struct packet *first = packets_first(&socket->queue);
    if (flags & MSG_OOB)
        return -EOPNOTSUPP;

    /*
     * With SO_PASSCRED, a call reports the sender of its first bytes. If an earlier attempt of the call has taken
     * bytes, it keeps that sender, and the call ends when it comes to a packet from another process.
     */
    bool has_begun = thread->call.progress > 0;
    if (first && !has_begun)
        socket->last_sender = first->credentials;
    if (socket->options.of[SO_PASSCRED] && (first || has_begun)) {
        socket_envelope_add_control(envelope, SOL_SOCKET, SCM_CREDENTIALS, &socket->last_sender, sizeof(struct ucred));
        if (first && first->credentials.pid != socket->last_sender.pid)
            return 0;
    }
    if (!first)
        return receive_on_empty_queue(thread, socket, bytes, size, flags, envelope);

    struct packet_read read = { bytes, size, flags, envelope, .is_one_sender = socket->options.of[SO_PASSCRED] };
    size_t count;
    if (socket->type == SOCK_STREAM) {
        envelope->address = first->sender;
        read.flags &= ~MSG_TRUNC; /* Only TCP lets it discard bytes. */
        count = packets_read_stream(&socket->queue, &read);
    } else {
        socket_options_add_time(&socket->options, first->time, envelope);
        count = packets_read_one(&socket->queue, &read);
    }
    unix_notify_senders(socket, POLLOUT, false);
    return (int64_t)count;
}
