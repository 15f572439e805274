/* Makes and binds simulated IP sockets, and checks the addresses that they are given. */
#include "sim/posix/inet/inet.h"

#include "sim/os/base/messages.h"
#include "sim/posix/inet/host_port.h"
#include "sim/posix/inet/options.h"
#include "sim/posix/inet/ports.h"
#include "sim/posix/net/host_socket.h"

struct inet_socket *inet_create(struct kernel *kernel, const struct file_operations *operations, size_t size,
                                int family, int type)
{
    struct inet_socket *socket = as_inet_socket(file_create_anonymous(kernel, operations, size, O_RDWR));

    socket->family = family;
    socket->type = type;
    socket->local = socket->requested = socket->remote = endpoint_wildcard(family);
    socket->host_port.host_fd = -1;
    socket_options_init(&socket->options, family, type, type == SOCK_STREAM ? IPPROTO_TCP : IPPROTO_UDP);
    return socket;
}

int inet_become_host_socket(struct inet_socket *socket)
{
    host_port_close(socket);

    int host_fd = host_port_imitate(socket);
    if (host_fd < 0)
        return host_fd;
    if (socket->remote.port) {
        struct socket_address remote = endpoint_to_address(&socket->remote, socket->family);
        (void)connect(host_fd, &remote.any, remote.size); /* A failure shows in the next call. */
    }
    if (socket->queue.count > 0)
        kernel_warn(socket->file.kernel, "datagrams that waited in a UDP socket were lost as it became the host's");
    socket->file.operations->close(&socket->file);
    inet_socket_move_to_host(socket, host_fd);
    return 0;
}

static bool is_ipv6_only(const struct inet_socket *socket)
{
    return inet_option_is_on(socket, IPPROTO_IPV6, IPV6_V6ONLY);
}

/* An address is checked against the size that the socket's family needs, before its own family is looked at. */
static int read_own_family(const struct inet_socket *socket, struct socket_address address, struct endpoint *endpoint)
{
    int family = address.any.sa_family;

    address.any.sa_family = socket->family;
    int error = endpoint_from_address(&address, endpoint);
    /* Old programs bind an IPv4 socket to an address that is all zeros. */
    bool is_zeroed = family == AF_UNSPEC && socket->family == AF_INET && endpoint_is_wildcard(endpoint);
    return error < 0 || family == socket->family || is_zeroed ? error : -EAFNOSUPPORT;
}

int inet_bind(struct thread *thread, struct file *file, const struct socket_address *address)
{
    struct inet_socket *socket = as_inet_socket(file);
    struct endpoint local;
    int error = read_own_family(socket, *address, &local);
    if (error < 0)
        return error;
    if (socket->port || socket->remote.port || (endpoint_is_ipv4(&local) && is_ipv6_only(socket)))
        return -EINVAL;

    if (!endpoint_is_loopback(&local) && !endpoint_is_wildcard(&local)) {
        error = inet_become_host_socket(socket);
        return error < 0 ? error : host_socket_calls.bind(thread, file, address);
    }
    if (local.port == 0 && inet_option_is_on(socket, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT))
        socket->local = local;
    else
        error = ports_bind(socket, &local);
    if (error == 0)
        socket->requested = local;
    return error;
}

int inet_read_destination(const struct inet_socket *socket, const struct socket_address *address,
                          struct endpoint *destination)
{
    /* A UDP socket of IPv6 also takes the addresses of IPv4 as they are. */
    bool is_plain_ipv4 = socket->type == SOCK_DGRAM && address->any.sa_family == AF_INET;
    int error =
        is_plain_ipv4 ? endpoint_from_address(address, destination) : read_own_family(socket, *address, destination);
    if (error < 0)
        return error;

    bool is_ipv4 = endpoint_is_ipv4(destination), is_bound_to_ipv4 = endpoint_is_ipv4(&socket->local);
    if (is_ipv4 && (is_ipv6_only(socket) || (!is_bound_to_ipv4 && !endpoint_is_wildcard(&socket->local))))
        return -ENETUNREACH;
    if (!is_ipv4 && is_bound_to_ipv4)
        return -EAFNOSUPPORT;
    if (endpoint_is_wildcard(destination))
        destination->address = inet_source(socket, destination).address;
    return 0;
}

struct endpoint inet_source(const struct inet_socket *socket, const struct endpoint *destination)
{
    struct endpoint source = endpoint_is_wildcard(&socket->local) ? endpoint_source_for(destination) : socket->local;
    source.port = socket->local.port;
    return source;
}

void inet_disconnect(struct inet_socket *socket)
{
    if (socket->requested.port == 0) {
        host_port_close(socket);
        ports_unbind(socket);
    }
    socket->local = socket->requested;
    socket->remote = endpoint_wildcard(socket->family);
}
