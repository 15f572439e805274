/* The rules of bind, SO_REUSEADDR and SO_REUSEPORT in ip(7) and socket(7), and the choice of ephemeral ports. */
#include "sim/posix/inet/ports.h"

#include <zlib.h>

#include "sim/os/base/random.h"
#include "sim/os/time/clock.h"
#include "sim/posix/base/state.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/inet/options.h"
#include "support/base/alloc.h"

enum {
    /* Linux's own ephemeral ports end below this one by default, so the host's connections leave the rest free. */
    FIRST_SERVER_PORT = 61000,
    TIME_WAIT_SECONDS = 60,
};

static uint32_t hash_command(const struct program_options *options)
{
    const char *program = basename(options->path);
    uint32_t hash = crc32_z(0, (const uint8_t *)program, strlen(program) + 1);

    for (char *const *argument = options->arguments; argument && *argument; argument++)
        hash = crc32_z(hash, (const uint8_t *)*argument, strlen(*argument) + 1);
    return hash;
}

struct network *network_of(struct kernel *kernel)
{
    struct posix_kernel *posix = posix_kernel(kernel);

    if (!posix->network) {
        posix->network = NEW(struct network);
        posix->network->command = hash_command(kernel->options);
        /* The tests of a suite run side by side with one seed, and each needs a port of its own on the host. */
        uint64_t seed = kernel->options->seed ^ (uint64_t)posix->network->command << 32;
        posix->network->ports_for_servers = (uint16_t)random_next(&seed);
    }
    return posix->network;
}

void ports_free(struct kernel *kernel)
{
    struct network *network = posix_kernel(kernel)->network;
    if (!network)
        return;
    for (size_t i = 0; i < network->ports.capacity; i++)
        free((void *)(uintptr_t)network->ports.entries[i].value);
    map_free(&network->ports);
    free(network);
}

static uint64_t key_of(int type, uint16_t number)
{
    return (uint64_t)type << 16 | number;
}

struct port *ports_find(struct kernel *kernel, int type, uint16_t number)
{
    return map_get_pointer(&network_of(kernel)->ports, key_of(type, number));
}

/* Whether the address, which may be a wildcard, is one of those that the socket has if it is bound to `bound`. */
static bool covers(const struct inet_socket *socket, const struct endpoint *bound, const struct endpoint *address)
{
    if (!endpoint_is_wildcard(bound))
        return endpoint_has_same_address(bound, address);
    if (endpoint_is_ipv4(bound))
        return endpoint_is_ipv4(address);
    return !endpoint_is_ipv4(address) || !inet_option_is_on(socket, IPPROTO_IPV6, IPV6_V6ONLY);
}

static bool would_overlap(const struct inet_socket *socket, const struct endpoint *local,
                          const struct inet_socket *other)
{
    return covers(socket, local, &other->local) || covers(other, &other->local, local);
}

bool ports_overlap(const struct inet_socket *a, const struct inet_socket *b)
{
    return would_overlap(a, &a->local, b);
}

static bool both_have(const struct inet_socket *a, const struct inet_socket *b, int option)
{
    return a->options.of[option] && b->options.of[option];
}

static bool conflicts_in(const struct list *list, const struct inet_socket *socket, const struct endpoint *local)
{
    for (struct list_link *link = list->first; link; link = link->next) {
        const struct inet_socket *other = inet_socket_in_port(link);
        bool may_share = both_have(socket, other, SO_REUSEPORT) ||
                         (both_have(socket, other, SO_REUSEADDR) && !other->options.of[SO_ACCEPTCONN]);
        if (other != socket && !may_share && would_overlap(socket, local, other))
            return true;
    }
    return false;
}

static bool is_in_time_wait(const struct kernel *kernel, const struct port *port)
{
    return clock_uptime(kernel) < port->time_wait.end;
}

static bool conflicts(const struct port *port, const struct inet_socket *socket, const struct endpoint *local)
{
    bool reuses =
        port->time_wait.allows_reuse && (socket->options.of[SO_REUSEADDR] || socket->options.of[SO_REUSEPORT]);

    if (is_in_time_wait(socket->file.kernel, port) && !reuses && covers(socket, local, &port->time_wait.local))
        return true;
    return conflicts_in(&port->receivers, socket, local) || conflicts_in(&port->others, socket, local);
}

static void attach(struct inet_socket *socket, const struct endpoint *local)
{
    struct kernel *kernel = socket->file.kernel;
    struct port *port = ports_find(kernel, socket->type, local->port);

    if (!port) {
        port = NEW(struct port);
        port->host_mark = -1;
        map_put_pointer(&network_of(kernel)->ports, key_of(socket->type, local->port), port);
    }
    socket->local = *local;
    socket->port = port;
    list_append(socket->type == SOCK_DGRAM ? &port->receivers : &port->others, &socket->in_port);
}

/* Goes round the ports from `first` to the last, from where `tried` has got to. */
static bool attach_to_free_port(struct inet_socket *socket, struct endpoint local, unsigned first, unsigned *tried)
{
    unsigned count = LAST_EPHEMERAL_PORT + 1 - first;

    for (unsigned i = 0; i < count; i++) {
        local.port = first + (*tried)++ % count;
        const struct port *port = ports_find(socket->file.kernel, socket->type, local.port);
        if (!port || (!port->receivers.first && !port->others.first && !is_in_time_wait(socket->file.kernel, port))) {
            attach(socket, &local);
            return true;
        }
    }
    return false;
}

int ports_bind(struct inet_socket *socket, const struct endpoint *local)
{
    struct network *network = network_of(socket->file.kernel);
    const struct port *port = ports_find(socket->file.kernel, socket->type, local->port);

    if (port && conflicts(port, socket, local))
        return -EADDRINUSE;
    if (local->port != 0)
        attach(socket, local);
    else if (!attach_to_free_port(socket, *local, FIRST_SERVER_PORT, &network->ports_for_servers) &&
             !attach_to_free_port(socket, *local, FIRST_EPHEMERAL_PORT, &network->ports_for_clients))
        return -EADDRINUSE;
    socket->port->is_claimed |= endpoint_is_wildcard(local) || endpoint_is_localhost(local);
    return 0;
}

int ports_bind_client(struct inet_socket *socket)
{
    unsigned *tried = &network_of(socket->file.kernel)->ports_for_clients;
    return socket->port || attach_to_free_port(socket, socket->local, FIRST_EPHEMERAL_PORT, tried) ? 0 : -EADDRNOTAVAIL;
}

void ports_bind_accepted(struct inet_socket *socket, const struct inet_socket *listener, const struct endpoint *local)
{
    socket->requested = listener->local;
    attach(socket, local);
}

void ports_unbind(struct inet_socket *socket)
{
    list_remove(&socket->in_port);
    socket->port = NULL;
}

int ports_set_listening(struct inet_socket *socket, bool is_listening)
{
    if (is_listening && conflicts(socket->port, socket, &socket->local))
        return -EADDRINUSE;
    socket->options.of[SO_ACCEPTCONN] = is_listening;
    list_remove(&socket->in_port);
    list_append(is_listening ? &socket->port->receivers : &socket->port->others, &socket->in_port);
    return 0;
}

/* A client's ephemeral port is left out, since Linux lets the next loopback connection have it. */
void ports_start_time_wait(const struct inet_socket *socket)
{
    struct port *port = socket->port;
    if (!port || socket->requested.port == 0)
        return;
    port->time_wait.end = clock_uptime(socket->file.kernel) + (uint64_t)TIME_WAIT_SECONDS * NANOSECONDS_PER_SECOND;
    port->time_wait.local = socket->local;
    port->time_wait.allows_reuse = socket->options.of[SO_REUSEADDR] || socket->options.of[SO_REUSEPORT];
}

bool ports_has_connection(const struct inet_socket *socket, const struct endpoint *remote)
{
    for (struct list_link *link = socket->port->others.first; link; link = link->next) {
        const struct inet_socket *other = inet_socket_in_port(link);
        if (other != socket && endpoint_equals(&other->remote, remote) &&
            endpoint_equals(&other->local, &socket->local))
            return true;
    }
    return false;
}

/* 0 if the socket does not match. A connection counts most, then an exact address, then a socket of IPv4 alone. */
static unsigned score(const struct inet_socket *socket, const struct endpoint *source,
                      const struct endpoint *destination)
{
    bool is_connected = socket->remote.port != 0;
    if (!covers(socket, &socket->local, destination) || (is_connected && !endpoint_equals(&socket->remote, source)))
        return 0;
    return 1 + 4 * is_connected + 2 * !endpoint_is_wildcard(&socket->local) + (socket->family == AF_INET);
}

/*
 * Among equal sockets with SO_REUSEPORT, Linux chooses by a hash of the sender, so that one sender keeps to one socket.
 * Here each socket draws a number from the sender's port and its own identity, and the highest wins.
 */
static uint64_t lot_of(const struct inet_socket *socket, const struct endpoint *source)
{
    if (!socket->options.of[SO_REUSEPORT])
        return 0;
    return random_next(&(uint64_t){ socket->file.inode->number << 16 | source->port });
}

struct inet_socket *ports_find_receiver(struct kernel *kernel, int type, const struct endpoint *source,
                                        const struct endpoint *destination)
{
    const struct port *port = ports_find(kernel, type, destination->port);
    struct inet_socket *best = NULL;
    unsigned best_score = 1;

    for (struct list_link *link = port ? port->receivers.first : NULL; link; link = link->next) {
        struct inet_socket *socket = inet_socket_in_port(link);
        unsigned points = score(socket, source, destination);
        if (points > best_score ||
            (points == best_score && (!best || lot_of(socket, source) >= lot_of(best, source)))) {
            best = socket;
            best_score = points;
        }
    }
    return best;
}
