/* The operations of a simulated UDP socket. What no guest is there to receive goes out through its port on the host. */
#include "sim/posix/inet/udp.h"

#include <netinet/udp.h>
#include <sys/ioctl.h>

#include "sim/os/base/messages.h"
#include "sim/os/sched/host_listeners.h"
#include "sim/os/time/clock.h"
#include "sim/posix/inet/host_port.h"
#include "sim/posix/inet/inet.h"
#include "sim/posix/inet/name_server.h"
#include "sim/posix/inet/options.h"
#include "sim/posix/inet/ports.h"
#include "sim/posix/inet/udp_details.h"
#include "sim/posix/net/host_socket.h"
#include "support/bytes/writer.h"

enum {
    MAX_IPV4_SIZE = 65507,
    MAX_IPV6_SIZE = 65527,
    DATAGRAM_OVERHEAD = 832, /* About what Linux counts for a small datagram against SO_RCVBUF. */
    MAX_FROM_HOST_AT_ONCE = 64,
};

struct udp_socket {
    struct inet_socket inet;
    struct packet_queue refusals; /* For MSG_ERRQUEUE. */

    /* A datagram that MSG_MORE or UDP_CORK has begun. */
    bool is_corked;
    byte_list corked;
    struct endpoint corked_destination;
};

struct datagram {
    const void *bytes;
    size_t size;
    struct endpoint source, destination;
    struct packet_arrival arrival;
};

static struct udp_socket *as_udp_socket(struct file *file)
{
    return (struct udp_socket *)file;
}

/* Drops the datagram if the socket's buffer is full. */
static void enqueue(struct inet_socket *socket, struct packet_queue *queue, const struct datagram *datagram,
                    const struct endpoint *shown)
{
    if (packets_charge(queue, DATAGRAM_OVERHEAD) >= (size_t)socket->options.of[SO_RCVBUF])
        return;

    struct packet *packet = packets_add(queue, datagram->bytes, datagram->size);
    packet->sender = endpoint_to_address(shown, socket->family);
    packet->arrival = datagram->arrival;
    packet->arrival.destination = datagram->destination.address;
    packet->time = clock_date(socket->file.kernel);
}

static struct inet_socket *find_receiver(struct kernel *kernel, const struct datagram *datagram)
{
    return ports_find_receiver(kernel, SOCK_DGRAM, &datagram->source, &datagram->destination);
}

static void deliver(struct inet_socket *receiver, const struct datagram *datagram)
{
    enqueue(receiver, &receiver->queue, datagram, &datagram->source);
    file_notify(&receiver->file, POLLIN);
}

/* What ICMP's "port unreachable" does. Only a socket that is connected, or has asked for errors, learns of it. */
static void refuse(struct udp_socket *sender, const struct datagram *datagram)
{
    struct inet_socket *inet = &sender->inet;
    bool keeps_errors = endpoint_is_ipv4(&datagram->destination) ? inet_option_is_on(inet, IPPROTO_IP, IP_RECVERR)
                                                                 : inet_option_is_on(inet, IPPROTO_IPV6, IPV6_RECVERR);
    if (keeps_errors)
        enqueue(inet, &sender->refusals, datagram, &datagram->destination);
    if (keeps_errors || endpoint_equals(&inet->remote, &datagram->destination)) {
        inet->options.of[SO_ERROR] = ECONNREFUSED;
        file_notify(&inet->file, POLLERR);
    }
}

/* ---- The host ---- */

/* Empties the queue of errors of a host port, and returns whether there were any. */
static bool take_host_errors(int host_fd)
{
    bool has_any = false;
    while (recv(host_fd, NULL, 0, MSG_ERRQUEUE | MSG_DONTWAIT) >= 0)
        has_any = true;
    return has_any;
}

static void receive_from_host(struct host_listener *host_port)
{
    struct inet_socket *holder = host_port_owner(host_port);
    uint8_t bytes[MAX_IPV6_SIZE];
    if (!host_port_is_open(holder))
        return;

    take_host_errors(host_port->host_fd);
    for (unsigned i = 0; i < MAX_FROM_HOST_AT_ONCE; i++) {
        struct socket_envelope envelope = { 0 };
        int64_t size = host_socket_receive_through(host_port->host_fd, bytes, sizeof bytes, 0, &envelope);
        if (size < 0)
            return;

        struct datagram datagram = { .bytes = bytes, .size = size };
        endpoint_from_address(&envelope.address, &datagram.source);
        udp_details_read(&envelope, &datagram.arrival);
        datagram.destination = (struct endpoint){ datagram.arrival.destination, holder->local.port, 0 };
        struct inet_socket *receiver = find_receiver(holder->file.kernel, &datagram);
        if (receiver) {
            host_port_on_meeting(receiver);
            deliver(receiver, &datagram);
        }
    }
}

static int64_t send_through_host_port(struct inet_socket *socket, int host_fd, const struct datagram *datagram,
                                      struct socket_envelope envelope)
{
    take_host_errors(host_fd);
    envelope.address = endpoint_to_address(&datagram->destination, socket->family);
    return host_socket_send_through(host_fd, datagram->bytes, datagram->size, &envelope);
}

/* The host's loopback refuses a datagram before the send returns, so a refusal leaves no trace in the run. */
static bool reaches_host_program(struct inet_socket *socket, const struct datagram *datagram,
                                 const struct socket_envelope *envelope)
{
    if (!host_port_may_serve(socket, &datagram->destination))
        return false;

    int host_fd = host_port_for_sending(socket, receive_from_host);
    return host_fd >= 0 && send_through_host_port(socket, host_fd, datagram, *envelope) >= 0 &&
           !take_host_errors(host_fd);
}

static int send_to_network(struct inet_socket *socket, const struct datagram *datagram,
                           const struct socket_envelope *envelope)
{
    int host_fd = host_port_for_sending(socket, receive_from_host);
    int64_t result = host_fd < 0 ? host_fd : send_through_host_port(socket, host_fd, datagram, *envelope);

    host_port_on_meeting(socket);
    return result == -EAGAIN ? 0 : (int)MIN(result, 0); /* A full buffer loses it, as the network may. */
}

static void ask_name_server(struct inet_socket *socket, const struct datagram *query)
{
    byte_list answer = { 0 };

    kernel_add_outside_input(socket->file.kernel, "the host's answer for a name on the network");
    name_server_answer(query->bytes, query->size, &answer);
    if (answer.count > 0)
        deliver(socket,
                &(struct datagram){ answer.items, answer.count, query->destination, query->source, query->arrival });
    ARRAY_FREE(&answer);
}

/* ---- Sending ---- */

static struct datagram make_datagram(const struct inet_socket *socket, const struct endpoint *destination,
                                     const struct socket_envelope *envelope)
{
    struct datagram datagram = { .source = inet_source(socket, destination), .destination = *destination };
    struct packet_arrival *arrival = &datagram.arrival;

    if (endpoint_is_ipv4(destination)) {
        arrival->hop_limit = inet_option(socket, IPPROTO_IP, IP_TTL, INET_DEFAULT_HOP_LIMIT);
        arrival->traffic_class = inet_option(socket, IPPROTO_IP, IP_TOS, 0);
    } else {
        arrival->hop_limit = inet_option(socket, IPPROTO_IPV6, IPV6_UNICAST_HOPS, INET_DEFAULT_HOP_LIMIT);
        arrival->traffic_class = inet_option(socket, IPPROTO_IPV6, IPV6_TCLASS, 0);
    }
    udp_details_read(envelope, arrival);

    /* In a send, the address of IP_PKTINFO is the one to send from. */
    struct endpoint chosen = { .address = arrival->destination };
    if (endpoint_is_loopback(&chosen) && endpoint_is_ipv4(&chosen) == endpoint_is_ipv4(destination))
        datagram.source.address = chosen.address;
    arrival->interface = LOOPBACK_INTERFACE;
    return datagram;
}

static int transmit(struct udp_socket *socket, const struct datagram *datagram, const struct socket_envelope *envelope)
{
    struct inet_socket *inet = &socket->inet;
    if (!endpoint_is_loopback(&datagram->destination))
        return send_to_network(inet, datagram, envelope);

    struct inet_socket *receiver = find_receiver(inet->file.kernel, datagram);
    if (receiver) {
        host_listeners_on_guest_traffic(inet->file.kernel);
        deliver(receiver, datagram);
    } else if (name_server_is_at(&datagram->destination)) {
        ask_name_server(inet, datagram);
    } else if (reaches_host_program(inet, datagram, envelope)) {
        host_port_on_meeting(inet);
    } else {
        refuse(socket, datagram);
    }
    return 0;
}

static void drop_corked(struct udp_socket *socket)
{
    socket->is_corked = false;
    ARRAY_FREE(&socket->corked);
}

static int uncork(struct udp_socket *socket, const struct socket_envelope *envelope)
{
    struct datagram datagram = make_datagram(&socket->inet, &socket->corked_destination, envelope);

    datagram.bytes = socket->corked.items ? socket->corked.items : (const void *)"";
    datagram.size = socket->corked.count;
    int error = transmit(socket, &datagram, envelope);
    drop_corked(socket);
    return error;
}

static int find_destination(const struct udp_socket *socket, const struct socket_address *address,
                            struct endpoint *destination)
{
    *destination = socket->is_corked ? socket->corked_destination : socket->inet.remote;
    if (socket->is_corked)
        return 0;
    if (address->size == 0)
        return destination->port ? 0 : -EDESTADDRREQ;

    int error = inet_read_destination(&socket->inet, address, destination);
    return error == 0 && destination->port == 0 ? -EINVAL : error;
}

static int check_send(struct udp_socket *socket, const struct endpoint *destination, size_t size)
{
    if (socket->corked.count + size > (endpoint_is_ipv4(destination) ? MAX_IPV4_SIZE : MAX_IPV6_SIZE)) {
        drop_corked(socket);
        return -EMSGSIZE;
    }
    if (socket->inet.options.of[SO_ERROR])
        return socket_options_take_error(&socket->inet.options);
    return socket->inet.has_stopped_sending ? -EPIPE : 0;
}

static int ensure_port(struct inet_socket *socket)
{
    return socket->port || ports_bind(socket, &socket->requested) == 0 ? 0 : -EAGAIN;
}

static int64_t udp_send(struct thread *thread, struct file *file, const void *bytes, size_t size, int flags,
                        const struct socket_envelope *envelope)
{
    struct udp_socket *socket = as_udp_socket(file);
    struct endpoint destination;
    int error = flags & MSG_OOB ? -EOPNOTSUPP : ensure_port(&socket->inet);
    if (error == 0)
        error = find_destination(socket, &envelope->address, &destination);
    if (error == 0)
        error = check_send(socket, &destination, size);
    if (error != 0)
        return error;

    bool has_more = (flags & MSG_MORE) || inet_option_is_on(&socket->inet, IPPROTO_UDP, UDP_CORK);
    if (has_more || socket->is_corked) {
        socket->is_corked = true;
        socket->corked_destination = destination;
        if (size > 0)
            writer_bytes(&socket->corked, bytes, size);
        error = has_more ? 0 : uncork(socket, envelope);
        return error < 0 ? error : (int64_t)size;
    }

    struct datagram datagram = make_datagram(&socket->inet, &destination, envelope);
    datagram.bytes = bytes;
    datagram.size = size;
    if (envelope->address.size > 0 && endpoint_is_loopback(&destination) && !name_server_is_at(&destination) &&
        !find_receiver(file->kernel, &datagram))
        error = host_port_await_servers(thread, &socket->inet, &destination);
    if (error == 0)
        error = transmit(socket, &datagram, envelope);
    return error < 0 ? error : (int64_t)size;
}

/* ---- Receiving ---- */

static int64_t receive_refusal(struct udp_socket *socket, const struct packet_read *read)
{
    const struct packet *first = packets_first(&socket->refusals);
    if (!first)
        return -EAGAIN;

    udp_details_write_refusal(&socket->inet, &first->arrival, read->envelope);
    read->envelope->flags |= MSG_ERRQUEUE;
    size_t count = packets_read_one(&socket->refusals, read);
    socket->inet.options.of[SO_ERROR] = socket->refusals.count > 0 ? ECONNREFUSED : 0;
    return (int64_t)count;
}

static int64_t udp_receive(struct thread *thread, struct file *file, void *bytes, size_t size, int flags,
                           struct socket_envelope *envelope)
{
    (void)thread;
    struct inet_socket *socket = as_inet_socket(file);
    const struct packet *first = packets_first(&socket->queue);
    struct packet_read read = { .bytes = bytes, .size = size, .envelope = envelope };

    if (flags & MSG_ERRQUEUE)
        return receive_refusal(as_udp_socket(file), &read);
    if (socket->options.of[SO_ERROR])
        return socket_options_take_error(&socket->options);
    socket->host_port.was_tried = !first;
    if (!first)
        return socket->has_stopped_receiving && !(file->flags & O_NONBLOCK) ? 0 : -EAGAIN;
    socket_options_add_time(&socket->options, first->time, envelope);
    udp_details_write(socket, &first->arrival, envelope);
    read.flags = flags;
    return (int64_t)packets_read_one(&socket->queue, &read);
}

/* ---- The other operations ---- */

static int udp_bind(struct thread *thread, struct file *file, const struct socket_address *address)
{
    int error = inet_bind(thread, file, address);
    if (error == 0 && as_inet_socket(file)->port)
        host_port_open(as_inet_socket(file), receive_from_host);
    return error;
}

static int udp_connect(struct thread *thread, struct file *file, const struct socket_address *address)
{
    struct inet_socket *socket = as_inet_socket(file);
    struct endpoint destination;

    if (address->size >= sizeof(sa_family_t) && address->any.sa_family == AF_UNSPEC) {
        inet_disconnect(socket);
        return 0;
    }
    int error = inet_read_destination(socket, address, &destination);
    if (error < 0)
        return error;
    if (!endpoint_is_loopback(&destination)) {
        socket->remote.port = 0;
        error = inet_become_host_socket(socket);
        return error < 0 ? error : host_socket_calls.connect(thread, file, address);
    }
    error = ensure_port(socket);
    if (error < 0)
        return error;
    socket->local = inet_source(socket, &destination);
    socket->remote = destination;
    return 0;
}

static int udp_name(struct file *file, bool is_peer, struct socket_address *address)
{
    const struct inet_socket *socket = as_inet_socket(file);

    *address = endpoint_to_address(is_peer ? &socket->remote : &socket->local, socket->family);
    return is_peer && socket->remote.port == 0 ? -ENOTCONN : 0;
}

/* As on Linux, it takes effect even where it fails, and programs use that to wake a thread from its receive. */
static int udp_shutdown(struct file *file, int how)
{
    struct inet_socket *socket = as_inet_socket(file);
    if (how < SHUT_RD || how > SHUT_RDWR)
        return -EINVAL;
    socket->has_stopped_receiving |= how != SHUT_WR;
    socket->has_stopped_sending |= how != SHUT_RD;
    file_notify(file, FILE_ALL_EVENTS);
    return socket->remote.port ? 0 : -ENOTCONN;
}

static int udp_get_option(struct file *file, int level, int name, void *value, socklen_t *size)
{
    return inet_options_get(as_inet_socket(file), level, name, value, size);
}

static int udp_set_option(struct file *file, int level, int name, const void *value, socklen_t size)
{
    struct udp_socket *socket = as_udp_socket(file);

    if (inet_option_needs_host(level, name, value, size)) {
        int error = inet_become_host_socket(&socket->inet);
        return error < 0 ? error : host_socket_calls.set_option(file, level, name, value, size);
    }
    int error = inet_options_set(&socket->inet, level, name, value, size);
    host_port_update_options(&socket->inet);
    if (error == 0 && level == IPPROTO_UDP && socket->is_corked && !inet_option_is_on(&socket->inet, level, UDP_CORK))
        uncork(socket, &(struct socket_envelope){ 0 });
    return error;
}

static int64_t udp_ioctl(struct thread *thread, struct file *file, const struct ioctl_call *call)
{
    (void)thread;
    const struct packet *first = packets_first(&as_inet_socket(file)->queue);

    if (call->request == FIONREAD)
        *(int *)call->operand = first ? (int)first->size : 0;
    else if (call->request == TIOCOUTQ)
        *(int *)call->operand = (int)as_udp_socket(file)->corked.count;
    else
        return -ENOTTY;
    return 0;
}

static unsigned udp_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    (void)thread;
    struct inet_socket *socket = as_inet_socket(file);
    unsigned events = POLLOUT | (socket->queue.count > 0 ? POLLIN : 0);

    if (wanted & POLLIN)
        socket->host_port.was_tried = socket->queue.count == 0;
    if (socket->options.of[SO_ERROR] || as_udp_socket(file)->refusals.count > 0)
        events |= POLLERR;
    if (socket->has_stopped_receiving)
        events |= POLLIN | POLLRDHUP | (socket->has_stopped_sending ? POLLHUP : 0);
    return events;
}

static int udp_share(struct file *file)
{
    return inet_become_host_socket(as_inet_socket(file));
}

static void udp_close(struct file *file)
{
    struct udp_socket *socket = as_udp_socket(file);

    drop_corked(socket);
    packets_drain(file->kernel, &socket->refusals, -1);
    inet_socket_release(&socket->inet);
}

static const struct socket_operations udp_calls = {
    .kind = SOCKET_INET,
    .bind = udp_bind,
    .listen = socket_cannot_listen,
    .connect = udp_connect,
    .accept = socket_cannot_accept,
    .name = udp_name,
    .shutdown = udp_shutdown,
    .send = udp_send,
    .receive = udp_receive,
    .get_option = udp_get_option,
    .set_option = udp_set_option,
};

static const struct file_operations udp_operations = {
    .read = socket_read,
    .write = socket_write,
    .stat = socket_stat,
    .ioctl = udp_ioctl,
    .poll = udp_poll,
    .share = udp_share,
    .close = udp_close,
    .socket = &udp_calls,
};

struct file *udp_socket_create(struct kernel *kernel, int family)
{
    return &inet_create(kernel, &udp_operations, sizeof(struct udp_socket), family, SOCK_DGRAM)->file;
}
