/* Each send makes a packet. A stream socket joins and splits them as it is read. */
#include "sim/posix/net/unix_queue.h"

#include "sim/os/base/messages.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/base/state.h"
#include "sim/posix/net/host_socket.h"
#include "sim/posix/net/unix_names.h"
#include "support/base/alloc.h"

enum {
    PACKET_OVERHEAD = 512, /* So that empty packets fill a queue too. */
    MAX_STREAM_PACKET = 32 << 10,
    MAX_FILES_IN_FLIGHT = 4096, /* Sockets can wait inside sockets, so this also bounds the recursion of closing one. */
};

struct packet {
    struct list_link link;
    struct socket_address sender;
    struct ucred credentials;
    ARRAY(struct file *) files;
    size_t size;
    size_t taken; /* How many of its bytes a stream socket has read. */
    uint8_t bytes[];
};

static struct packet *packet_at(struct list_link *link)
{
    return link ? CONTAINER_OF(link, struct packet, link) : NULL;
}

static size_t send_buffer_size(const struct unix_socket *socket)
{
    return socket->options[SO_SNDBUF][0];
}

bool unix_has_room(const struct unix_socket *sender, const struct unix_socket *receiver)
{
    return receiver->charge < send_buffer_size(sender);
}

size_t unix_readable_size(const struct unix_socket *socket)
{
    size_t size = 0;
    for (struct packet *packet = packet_at(socket->packets.first); packet; packet = packet_at(packet->link.next)) {
        size += packet->size - packet->taken;
        if (socket->type == SOCK_DGRAM)
            break;
    }
    return size;
}

static void release_files(struct kernel *kernel, struct packet *packet)
{
    posix_kernel(kernel)->files_in_flight -= packet->files.count;
    ARRAY_FOR_EACH (file, &packet->files)
        file_release(*file);
    ARRAY_FREE(&packet->files);
}

static void remove_packet(struct unix_socket *socket, struct packet *packet)
{
    socket->charge -= packet->size + PACKET_OVERHEAD;
    list_remove(&packet->link);
    release_files(socket->file.kernel, packet);
    free(packet);
}

static void copy_files(const struct packet *packet, struct socket_envelope *envelope)
{
    ARRAY_FOR_EACH (file, &packet->files)
        *ARRAY_PUSH(&envelope->files) = file_retain(*file);
}

/*
 * Sends the unread part of a packet through a host socket. The thread can be null and the file a mere descriptor,
 * because the host's `send` uses no more than that when there is no address to look up.
 */
static bool send_again(const struct packet *packet, int host_sender)
{
    struct file sender = { .host_fd = host_sender };
    struct socket_envelope envelope = { 0 };
    size_t size = packet->size - packet->taken;

    copy_files(packet, &envelope);
    int64_t sent = host_socket_calls.send(NULL, &sender, packet->bytes + packet->taken, size, 0, &envelope);
    socket_envelope_free(&envelope);
    return sent == (int64_t)size;
}

void unix_drain(struct unix_socket *socket, int host_sender)
{
    for (struct packet *packet = packet_at(socket->packets.first), *next; packet; packet = next) {
        next = packet_at(packet->link.next);
        if (host_sender >= 0 && !send_again(packet, host_sender))
            kernel_warn(socket->file.kernel, "data that waited in a socket was lost as a host program took it over");
        remove_packet(socket, packet);
    }
}

static int take_error(struct unix_socket *socket)
{
    int error = socket->options[SO_ERROR][0];
    socket->options[SO_ERROR][0] = 0;
    return -error;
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
    struct packet *packet = alloc_resize(NULL, sizeof *packet + size, 1);
    *packet = (struct packet){ .sender = socket->address, .credentials = unix_credentials(thread), .size = size };
    memcpy(packet->bytes, bytes, size);
    ARRAY_FOR_EACH (passed, &envelope->files)
        *ARRAY_PUSH(&packet->files) = file_retain(*passed);
    posix_kernel(file->kernel)->files_in_flight += packet->files.count;
    list_append(&receiver->packets, &packet->link);
    receiver->charge += size + PACKET_OVERHEAD;
    file_notify(&receiver->file, POLLIN);
    return (int64_t)size;
}

/* Gives an error, the end of the stream, or -EAGAIN. A datagram socket with a name also tries its host socket. */
static int64_t receive_on_empty_queue(struct thread *thread, struct unix_socket *socket, void *bytes, size_t size,
                                      int flags, struct socket_envelope *envelope)
{
    if (socket->type != SOCK_DGRAM && !socket->is_connected)
        return socket->type == SOCK_STREAM ? -EINVAL : -ENOTCONN;
    if (socket->options[SO_ERROR][0] || socket->has_stopped_receiving)
        return take_error(socket);
    if (socket->type != SOCK_DGRAM || socket->file.host_fd < 0)
        return -EAGAIN;

    int64_t result = host_socket_calls.receive(thread, &socket->file, bytes, size, flags, envelope);
    if (result >= 0)
        kernel_add_outside_input(kernel_of(thread), UNIX_HOST_INPUT);
    return result;
}

/*
 * Reads on through later packets, but stops after one that carries files. With SO_PASSCRED it also stops before one
 * from another process, since a receive reports only one sender.
 */
static size_t receive_stream(struct unix_socket *socket, uint8_t *bytes, size_t size, int flags,
                             struct socket_envelope *envelope)
{
    size_t done = 0;
    struct packet *packet = packet_at(socket->packets.first), *next;
    for (pid_t sender = packet->credentials.pid; packet && envelope->files.count == 0; packet = next) {
        if (done == size || (socket->options[SO_PASSCRED][0] && packet->credentials.pid != sender))
            break;
        size_t count = MIN(size - done, packet->size - packet->taken);
        memcpy(bytes + done, packet->bytes + packet->taken, count);
        done += count;
        copy_files(packet, envelope);
        next = packet_at(packet->link.next);
        if (flags & MSG_PEEK)
            continue;
        release_files(socket->file.kernel, packet);
        packet->taken += count;
        if (packet->taken == packet->size)
            remove_packet(socket, packet);
    }
    return done;
}

static size_t receive_packet(struct unix_socket *socket, uint8_t *bytes, size_t size, int flags,
                             struct socket_envelope *envelope)
{
    struct packet *packet = packet_at(socket->packets.first);
    size_t whole = packet->size;
    memcpy(bytes, packet->bytes, MIN(size, whole));
    copy_files(packet, envelope);
    envelope->flags |= size < whole ? MSG_TRUNC : 0;
    if (!(flags & MSG_PEEK))
        remove_packet(socket, packet);
    return flags & MSG_TRUNC ? whole : MIN(size, whole);
}

int64_t unix_receive(struct thread *thread, struct file *file, void *bytes, size_t size, int flags,
                     struct socket_envelope *envelope)
{
    struct unix_socket *socket = as_unix_socket(file);
    const struct packet *first = packet_at(socket->packets.first);
    if (flags & MSG_OOB)
        return -EOPNOTSUPP;

    /*
     * With SO_PASSCRED, a call reports the sender of its first bytes. If an earlier attempt of the call has taken
     * bytes, it keeps that sender, and the call ends when it comes to a packet from another process.
     */
    bool has_begun = thread->call.progress > 0;
    if (first && !has_begun)
        socket->last_sender = first->credentials;
    if (socket->options[SO_PASSCRED][0] && (first || has_begun)) {
        socket_envelope_add_control(envelope, SOL_SOCKET, SCM_CREDENTIALS, &socket->last_sender, sizeof(struct ucred));
        if (first && first->credentials.pid != socket->last_sender.pid)
            return 0;
    }
    if (!first)
        return receive_on_empty_queue(thread, socket, bytes, size, flags, envelope);

    envelope->address = first->sender;
    size_t count = socket->type == SOCK_STREAM ? receive_stream(socket, bytes, size, flags, envelope)
                                               : receive_packet(socket, bytes, size, flags, envelope);
    unix_notify_senders(socket, POLLOUT, false);
    return (int64_t)count;
}
