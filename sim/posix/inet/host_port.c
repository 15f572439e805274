/* Holds the guests' ports on the host, and turns simulated sockets into the host's. */
#include "sim/posix/inet/host_port.h"

#include <netinet/udp.h>
#include <unistd.h>
#include <zlib.h>

#include "sim/os/base/messages.h"
#include "sim/os/sched/host_listeners.h"
#include "sim/os/sched/wait.h"
#include "sim/os/time/clock.h"
#include "sim/posix/inet/options.h"
#include "sim/posix/inet/ports.h"
#include "sim/posix/io/stream.h"
#include "sim/posix/net/host_socket.h"

enum {
    SERVER_START_LIMIT = 2 * NANOSECONDS_PER_SECOND,
    SERVER_START_STEP = NANOSECONDS_PER_MILLISECOND,
};

static int close_and_fail(int host_fd)
{
    int error = -errno;
    close(host_fd);
    return error;
}

/* ---- Marks. While a run holds a port, it also holds an abstract Unix name for its command and that port. ---- */

static struct socket_address mark_for(const struct inet_socket *socket, uint16_t number)
{
    const struct program_options *options = socket->file.kernel->options;
    const char *program = basename(options->path);
    unsigned long command = crc32_z(0, (const uint8_t *)program, strlen(program) + 1);
    struct socket_address mark = { .local.sun_family = AF_UNIX };

    for (char *const *argument = options->arguments; argument && *argument; argument++)
        command = crc32_z(command, (const uint8_t *)*argument, strlen(*argument) + 1);
    int length = snprintf(mark.local.sun_path + 1, sizeof mark.local.sun_path - 1, "sim/%08lx/%s/%u", command,
                          socket->type == SOCK_STREAM ? "tcp" : "udp", number);
    mark.size = offsetof(struct sockaddr_un, sun_path) + 1 + length;
    return mark;
}

static int new_mark_socket(void)
{
    return (int)host_result(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
}

static int take_mark(const struct inet_socket *socket)
{
    if (socket->port->host_mark >= 0)
        return 0;

    struct socket_address mark = mark_for(socket, socket->local.port);
    int host_fd = new_mark_socket();
    if (host_fd < 0)
        return host_fd;
    if (bind(host_fd, &mark.any, mark.size) != 0)
        return close_and_fail(host_fd);
    socket->port->host_mark = host_fd;
    return 0;
}

static void drop_unused_mark(struct port *port)
{
    for (struct list_link *link = port->receivers.first; link; link = link->next)
        if (inet_socket_in_port(link)->host_port.host_fd >= 0)
            return;
    if (port->host_mark >= 0)
        close(port->host_mark);
    port->host_mark = -1;
}

static bool is_held_by_like_run(const struct inet_socket *socket, uint16_t number)
{
    const struct port *own = ports_find(socket->file.kernel, socket->type, number);
    struct socket_address mark = mark_for(socket, number);
    int host_fd = own && own->host_mark >= 0 ? -1 : new_mark_socket();
    if (host_fd < 0)
        return false;

    bool is_held = connect(host_fd, &mark.any, mark.size) == 0;
    close(host_fd);
    return is_held;
}

/* ---- Holding a port ---- */

static void set_flag(int host_fd, int level, int name, int value)
{
    setsockopt(host_fd, level, name, &value, sizeof value);
}

static int new_host_socket(const struct inet_socket *simulated)
{
    int host_fd = (int)host_result(socket(simulated->family, simulated->type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    if (host_fd < 0)
        return host_fd;

    inet_options_copy_to_host(simulated, host_fd);
    /* An old host refuses this option to a plain user, and the socket would then be open to the whole network. */
    if (simulated->options.of[SO_BINDTODEVICE] &&
        setsockopt(host_fd, SOL_SOCKET, SO_BINDTODEVICE, "lo", sizeof "lo") != 0)
        return close_and_fail(host_fd);
    return host_fd;
}

static int bind_on_host(int host_fd, int family, struct endpoint local, uint16_t number)
{
    local.port = number;
    struct socket_address address = endpoint_to_address(&local, family);
    return bind(host_fd, &address.any, address.size);
}

/* Overrides those of the guest's options that do not suit a host port. */
static void set_own_options(const struct inet_socket *socket, int host_fd)
{
    /* The errors that the host's network reports, and all that the guest may want to know of a datagram. */
    static const int details[][2] = {
        { IPPROTO_IP, IP_RECVERR },          { IPPROTO_IP, IP_PKTINFO },        { IPPROTO_IP, IP_RECVTTL },
        { IPPROTO_IP, IP_RECVTOS },          { IPPROTO_IPV6, IPV6_RECVERR },    { IPPROTO_IPV6, IPV6_RECVPKTINFO },
        { IPPROTO_IPV6, IPV6_RECVHOPLIMIT }, { IPPROTO_IPV6, IPV6_RECVTCLASS },
    };

    /* The port is never shared with a host program, whose clients would then come here. */
    set_flag(host_fd, SOL_SOCKET, SO_REUSEPORT, false);
    set_flag(host_fd, SOL_SOCKET, SO_REUSEADDR, socket->type == SOCK_STREAM);
    if (socket->type == SOCK_STREAM)
        return;
    set_flag(host_fd, IPPROTO_UDP, UDP_CORK, false);
    for (size_t i = 0; i < COUNT(details); i++)
        set_flag(host_fd, details[i][0], details[i][1], true);
}

void host_port_update_options(const struct inet_socket *socket)
{
    if (socket->host_port.host_fd < 0)
        return;
    inet_options_copy_to_host(socket, socket->host_port.host_fd);
    set_own_options(socket, socket->host_port.host_fd);
}

static int open_at(struct inet_socket *socket, uint16_t number)
{
    bool is_tcp = socket->type == SOCK_STREAM;
    int host_fd = new_host_socket(socket);
    if (host_fd < 0)
        return host_fd;

    set_own_options(socket, host_fd);
    if (bind_on_host(host_fd, socket->family, socket->local, number) != 0 ||
        (is_tcp && listen(host_fd, SOCKET_MAX_BACKLOG) != 0))
        return close_and_fail(host_fd);
    socket->host_port.host_fd = host_fd;
    return 0;
}

/* The socket that holds this one's port on the host: itself, or one that it shares the port with. Null if none does. */
static const struct inet_socket *find_holder(const struct inet_socket *socket)
{
    if (socket->host_port.host_fd >= 0)
        return socket;
    for (struct list_link *link = socket->port->receivers.first; link; link = link->next) {
        const struct inet_socket *other = inet_socket_in_port(link);
        if (other->host_port.host_fd >= 0 && ports_overlap(socket, other))
            return other;
    }
    return NULL;
}

static int try_to_hold(struct inet_socket *socket)
{
    if (find_holder(socket))
        return 0;

    int error = take_mark(socket);
    if (error == 0)
        error = open_at(socket, socket->local.port);
    drop_unused_mark(socket->port);
    return error;
}

static bool is_awaited(const struct host_listener *listener)
{
    const struct file *file = &host_port_owner(listener)->file;
    return file->changes.waiters.first || file->watchers.first;
}

static void start_listening(struct inet_socket *socket, void (*on_ready)(struct host_listener *listener))
{
    socket->host_port.on_ready = on_ready;
    socket->host_port.is_awaited = is_awaited;
    if (!socket->host_port.link.list)
        host_listener_add(socket->file.kernel, &socket->host_port);
}

static void warn_of_failure(const struct inet_socket *socket, int error)
{
    const char *protocol = socket->type == SOCK_STREAM ? "TCP" : "UDP";
    char text[ENDPOINT_TEXT_SIZE];

    /* A host that lacks the address or its family has no program that could miss the port. */
    if (error == -EADDRNOTAVAIL || error == -EAFNOSUPPORT)
        return;
    if (error == -EADDRINUSE && socket->requested.port == 0)
        kernel_warn(socket->file.kernel,
                    "a %s port that sim chose for the program is busy on the host, so only guests "
                    "can reach it; another --seed chooses other ports",
                    protocol);
    else
        kernel_warn(socket->file.kernel,
                    "only guests can reach %s port %s, since the host refuses it (%s); "
                    "for host programs, choose another port",
                    protocol, endpoint_to_text(&socket->local, text), strerror(-error));
}

/*
 * A low port, and one that a like run holds, are to be expected where guests serve only each other. So the warning for
 * those is left to host_port_is_open, which is called once the run has waited for the host.
 */
void host_port_open(struct inet_socket *socket, void (*on_ready)(struct host_listener *listener))
{
    int error = try_to_hold(socket);
    if (error < 0 && error != -EACCES && !is_held_by_like_run(socket, socket->local.port))
        warn_of_failure(socket, error);
    start_listening(socket, on_ready);
}

bool host_port_is_open(struct inet_socket *socket)
{
    int error = try_to_hold(socket);
    if (error < 0)
        warn_of_failure(socket, error);
    return socket->host_port.host_fd >= 0;
}

int host_port_for_sending(struct inet_socket *socket, void (*on_ready)(struct host_listener *listener))
{
    int error = try_to_hold(socket) == 0 ? 0 : open_at(socket, 0);
    start_listening(socket, on_ready);
    return error < 0 ? error : find_holder(socket)->host_port.host_fd;
}

void host_port_close(struct inet_socket *socket)
{
    int host_fd = socket->host_port.host_fd;

    host_listener_remove(&socket->host_port);
    socket->host_port = (struct host_listener){ .host_fd = -1 };
    if (host_fd < 0)
        return;
    close(host_fd);
    for (struct list_link *link = socket->port->receivers.first; link; link = link->next)
        if (inet_socket_in_port(link)->host_port.link.list)
            try_to_hold(inet_socket_in_port(link));
    drop_unused_mark(socket->port);
}

/* A run that uses the host's network waits for no more servers of its own, since that would hold up a load. */
static void record_use_of_host(struct kernel *kernel)
{
    kernel_add_outside_input(kernel, NETWORK_INPUT);
    network_of(kernel)->time_given_to_servers = SERVER_START_LIMIT;
}

void host_port_on_meeting(struct inet_socket *socket)
{
    socket->host_port.has_met_host = true;
    record_use_of_host(socket->file.kernel);
}

/* ---- Going out to the host ---- */

/* Once a host program takes part in the run, a guest may have bound a port only to find a free one for it. */
static bool is_guests_port(const struct inet_socket *socket, const struct endpoint *destination)
{
    const struct port *port = ports_find(socket->file.kernel, socket->type, destination->port);
    return port && port->is_claimed && endpoint_is_localhost(destination) &&
           (port->receivers.first || kernel_still_repeats(socket->file.kernel));
}

bool host_port_may_serve(const struct inet_socket *socket, const struct endpoint *destination)
{
    return !is_guests_port(socket, destination) && !is_held_by_like_run(socket, destination->port);
}

int host_port_await_servers(struct thread *thread, const struct inet_socket *socket, const struct endpoint *destination)
{
    struct kernel *kernel = kernel_of(thread);
    uint64_t *given = &network_of(kernel)->time_given_to_servers;

    if (!kernel->scheduler.ready.first || *given >= SERVER_START_LIMIT || is_guests_port(socket, destination))
        return 0;
    *given += SERVER_START_STEP;
    return wait_park(thread, clock_uptime(kernel) + SERVER_START_STEP, WAIT_GOES_ON);
}

int host_port_imitate(struct inet_socket *socket)
{
    int host_fd = new_host_socket(socket);
    if (host_fd < 0 || (!socket->port && endpoint_is_wildcard(&socket->local)))
        return host_fd;

    /* The guest has been told that it has the port. If the host has not got that to give, any other has to do. */
    if (bind_on_host(host_fd, socket->family, socket->requested, socket->port ? socket->local.port : 0) != 0 &&
        bind_on_host(host_fd, socket->family, socket->requested, 0) != 0)
        return close_and_fail(host_fd);
    return host_fd;
}

void inet_socket_release(struct inet_socket *socket)
{
    host_port_close(socket);
    ports_unbind(socket);
    packets_drain(socket->file.kernel, &socket->queue, -1);
    ARRAY_FREE(&socket->given);
}

void inet_socket_move_to_host(struct inet_socket *socket, int host_fd)
{
    record_use_of_host(socket->file.kernel);
    inet_socket_release(socket);
    stream_convert(&socket->file, host_fd, &host_socket_operations);
}
