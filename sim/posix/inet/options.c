/* Checks and keeps options by a table. The ranges and defaults are those of ip(7), ipv6(7), tcp(7) and udp(7). */
#include "sim/posix/inet/options.h"

#include <limits.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>

enum option_kind {
    SWITCH,     /* Any number, which is kept as 0 or 1. */
    RANGE,      /* A number from `min` to `max`. */
    OR_DEFAULT, /* As RANGE, or -1 for the default. */
    OR_ZERO,    /* As RANGE, or 0 for the default. */
    AT_LEAST,   /* Any number. A smaller one than `min` counts as that. */
    LOW_BYTE,   /* Any number, of which the low byte is kept. */
};

struct option_row {
    int level, name;
    enum option_kind kind;
    int initial, min, max;
};

enum {
    HOPS = INET_DEFAULT_HOP_LIMIT,
};

/* clang-format off */
static const struct option_row rows[] = {
    /* level        name                      kind      default, min      max */
    { IPPROTO_IP,   IP_TOS,                   LOW_BYTE,   .initial = 0 },
    { IPPROTO_IP,   IP_TTL,                   OR_DEFAULT, HOPS, 1,       255 },
    { IPPROTO_IP,   IP_MINTTL,                RANGE,      0,    0,       255 },
    { IPPROTO_IP,   IP_PKTINFO,               SWITCH,     .initial = 0 },
    { IPPROTO_IP,   IP_MTU_DISCOVER,          RANGE,      1,    0,       IP_PMTUDISC_OMIT },
    { IPPROTO_IP,   IP_RECVERR,               SWITCH,     .initial = 0 },
    { IPPROTO_IP,   IP_RECVTTL,               SWITCH,     .initial = 0 },
    { IPPROTO_IP,   IP_RECVTOS,               SWITCH,     .initial = 0 },
    { IPPROTO_IP,   IP_RECVOPTS,              SWITCH,     .initial = 0 },
    { IPPROTO_IP,   IP_FREEBIND,              SWITCH,     .initial = 0 },
    { IPPROTO_IP,   IP_BIND_ADDRESS_NO_PORT,  SWITCH,     .initial = 0 },
    { IPPROTO_IP,   IP_MULTICAST_TTL,         OR_DEFAULT, 1,    0,       255 },
    { IPPROTO_IP,   IP_MULTICAST_LOOP,        SWITCH,     .initial = 1 },
    { IPPROTO_IP,   IP_MULTICAST_ALL,         RANGE,      1,    0,       1 },
    { IPPROTO_IPV6, IPV6_V6ONLY,              SWITCH,     .initial = 0 },
    { IPPROTO_IPV6, IPV6_UNICAST_HOPS,        OR_DEFAULT, HOPS, 0,       255 },
    { IPPROTO_IPV6, IPV6_MULTICAST_HOPS,      OR_DEFAULT, 1,    0,       255 },
    { IPPROTO_IPV6, IPV6_MULTICAST_LOOP,      RANGE,      1,    0,       1 },
    { IPPROTO_IPV6, IPV6_MULTICAST_ALL,       SWITCH,     .initial = 1 },
    { IPPROTO_IPV6, IPV6_MTU_DISCOVER,        RANGE,      1,    0,       IPV6_PMTUDISC_OMIT },
    { IPPROTO_IPV6, IPV6_MTU,                 OR_ZERO,    0,    1280,    INT_MAX },
    { IPPROTO_IPV6, IPV6_RECVERR,             SWITCH,     .initial = 0 },
    { IPPROTO_IPV6, IPV6_RECVPKTINFO,         SWITCH,     .initial = 0 },
    { IPPROTO_IPV6, IPV6_RECVHOPLIMIT,        SWITCH,     .initial = 0 },
    { IPPROTO_IPV6, IPV6_RECVTCLASS,          SWITCH,     .initial = 0 },
    { IPPROTO_IPV6, IPV6_DONTFRAG,            SWITCH,     .initial = 0 },
    { IPPROTO_IPV6, IPV6_FREEBIND,            SWITCH,     .initial = 0 },
    { IPPROTO_IPV6, IPV6_TCLASS,              OR_DEFAULT, 0,    0,       255 },
    { IPPROTO_TCP,  TCP_NODELAY,              SWITCH,     .initial = 0 },
    { IPPROTO_TCP,  TCP_MAXSEG,               OR_ZERO,    536,  88,      32767 },
    { IPPROTO_TCP,  TCP_CORK,                 SWITCH,     .initial = 0 },
    { IPPROTO_TCP,  TCP_KEEPIDLE,             RANGE,      7200, 1,       32767 },
    { IPPROTO_TCP,  TCP_KEEPINTVL,            RANGE,      75,   1,       32767 },
    { IPPROTO_TCP,  TCP_KEEPCNT,              RANGE,      9,    1,       127 },
    { IPPROTO_TCP,  TCP_SYNCNT,               RANGE,      6,    1,       127 },
    { IPPROTO_TCP,  TCP_LINGER2,              AT_LEAST,   60,   -1,      INT_MAX },
    { IPPROTO_TCP,  TCP_DEFER_ACCEPT,         AT_LEAST,   0,    0,       INT_MAX },
    { IPPROTO_TCP,  TCP_WINDOW_CLAMP,         AT_LEAST,   0,    0,       INT_MAX },
    { IPPROTO_TCP,  TCP_QUICKACK,             SWITCH,     .initial = 1 },
    { IPPROTO_TCP,  TCP_USER_TIMEOUT,         RANGE,      0,    0,       INT_MAX },
    { IPPROTO_TCP,  TCP_FASTOPEN,             RANGE,      0,    0,       INT_MAX },
    { IPPROTO_TCP,  TCP_FASTOPEN_CONNECT,     RANGE,      0,    0,       1 },
    { IPPROTO_TCP,  TCP_NOTSENT_LOWAT,        AT_LEAST,   0,    INT_MIN, INT_MAX },
    { IPPROTO_TCP,  TCP_THIN_LINEAR_TIMEOUTS, RANGE,      0,    0,       1 },
    { IPPROTO_UDP,  UDP_CORK,                 SWITCH,     .initial = 0 },
};
/* clang-format on */

/* The algorithms of congestion control that a kernel has by default. The first is the one in use. */
static const char congestion_controls[][INET_MAX_OPTION_SIZE] = { "cubic", "reno" };

static const struct option_row *find_row(int level, int name)
{
    for (const struct option_row *row = rows; row < rows + COUNT(rows); row++)
        if (row->level == level && row->name == name)
            return row;
    return NULL;
}

static struct given_option *find_given(const struct inet_socket *socket, int level, int name)
{
    ARRAY_FOR_EACH (given, &socket->given)
        if (given->level == level && given->name == name)
            return given;
    return NULL;
}

static int keep(struct inet_socket *socket, int level, int name, const void *value, socklen_t size)
{
    struct given_option *given = find_given(socket, level, name);
    if (!given)
        given = ARRAY_PUSH(&socket->given);
    *given = (struct given_option){ .level = level, .name = name, .size = MIN(size, sizeof given->bytes) };
    memcpy(given->bytes, value, given->size);
    return 0;
}

int inet_option(const struct inet_socket *socket, int level, int name, int otherwise)
{
    const struct given_option *given = find_given(socket, level, name);
    return given ? given->number : otherwise;
}

static bool has_level(const struct inet_socket *socket, int level)
{
    return level == IPPROTO_IP || level == socket->options.of[SO_PROTOCOL] ||
           (level == IPPROTO_IPV6 && socket->family == AF_INET6);
}

static bool is_option(int level, int name, int wanted_level, int wanted_name)
{
    return level == wanted_level && name == wanted_name;
}

int inet_options_get(struct inet_socket *socket, int level, int name, void *value, socklen_t *size)
{
    if (level == SOL_SOCKET)
        return socket_options_get(&socket->options, name, value, size);
    if (!has_level(socket, level))
        return -ENOPROTOOPT;

    if (is_option(level, name, IPPROTO_IP, IP_MTU) || is_option(level, name, IPPROTO_IPV6, IPV6_MTU)) {
        int mtu = endpoint_is_ipv4(&socket->remote) ? UINT16_MAX : LOOPBACK_MTU;
        return socket->remote.port ? socket_option_answer(value, size, &mtu, sizeof mtu) : -ENOTCONN;
    }
    if (is_option(level, name, IPPROTO_TCP, TCP_CONGESTION)) {
        const struct given_option *given = find_given(socket, level, name);
        return socket_option_answer(value, size, given ? given->bytes : congestion_controls[0], INET_MAX_OPTION_SIZE);
    }
    if (is_option(level, name, IPPROTO_IP, IP_OPTIONS))
        return socket_option_answer(value, size, "", 0);
    if (is_option(level, name, IPPROTO_IP, IP_MULTICAST_IF) || is_option(level, name, IPPROTO_IPV6, IPV6_MULTICAST_IF))
        return socket_option_answer(value, size, &(int){ 0 }, sizeof(int));

    const struct option_row *row = find_row(level, name);
    if (!row)
        return -ENOPROTOOPT;
    int number = inet_option(socket, level, name, row->initial);
    /* With less room than an int, an option of IPv4 is given as one byte. */
    if (level == IPPROTO_IP && *size < sizeof number)
        return socket_option_answer(value, size, &(uint8_t){ number }, 1);
    return socket_option_answer(value, size, &number, sizeof number);
}

static int check_number(const struct option_row *row, int *number)
{
    if (row->kind == SWITCH)
        *number = *number != 0;
    else if (row->kind == AT_LEAST)
        *number = MAX(*number, row->min);
    else if (row->kind == LOW_BYTE)
        *number &= UINT8_MAX;
    else if ((row->kind == OR_DEFAULT && *number == -1) || (row->kind == OR_ZERO && *number == 0))
        *number = row->initial;
    else if (*number < row->min || *number > row->max)
        return -EINVAL;
    return 0;
}

static bool is_name(const char *name, const char *value, socklen_t size)
{
    return strnlen(value, size) == strlen(name) && memcmp(value, name, strlen(name)) == 0;
}

static int set_congestion_control(struct inet_socket *socket, const char *value, socklen_t size)
{
    for (size_t i = 0; i < COUNT(congestion_controls); i++)
        if (is_name(congestion_controls[i], value, size))
            return keep(socket, IPPROTO_TCP, TCP_CONGESTION, congestion_controls[i], INET_MAX_OPTION_SIZE);
    return size == 0 ? -EINVAL : -ENOENT;
}

static int set_socket_option(struct inet_socket *socket, int name, const void *value, socklen_t size)
{
    int error = 0;
    if (name == SO_BINDTODEVICE)
        socket->options.of[name] = is_name("lo", value, size);
    else
        error = socket_options_set(&socket->options, &socket->file, name, value, size);
    return error < 0 ? error : keep(socket, SOL_SOCKET, name, value, size);
}

int inet_options_set(struct inet_socket *socket, int level, int name, const void *value, socklen_t size)
{
    if (level == SOL_SOCKET)
        return set_socket_option(socket, name, value, size);
    if (!has_level(socket, level))
        return -ENOPROTOOPT;
    if (is_option(level, name, IPPROTO_TCP, TCP_CONGESTION))
        return set_congestion_control(socket, value, size);
    if (is_option(level, name, IPPROTO_IP, IP_OPTIONS) && size == 0)
        return 0;

    const struct option_row *row = find_row(level, name);
    int number = 0;
    if (!row)
        return -ENOPROTOOPT;
    if (size >= sizeof number)
        memcpy(&number, value, sizeof number);
    else if (level != IPPROTO_IP)
        return -EINVAL;
    else if (size > 0)
        number = *(const uint8_t *)value;

    if (is_option(level, name, IPPROTO_IPV6, IPV6_V6ONLY) && socket->port)
        return -EINVAL;
    int error = check_number(row, &number);
    return error < 0 ? error : keep(socket, level, name, &number, sizeof number);
}

bool inet_option_needs_host(int level, int name, const void *value, socklen_t size)
{
    switch (level) {
    case SOL_SOCKET:
        return name == SO_BINDTODEVICE && !is_name("", value, size) && !is_name("lo", value, size);
    case IPPROTO_IP:
        return name == IP_ADD_MEMBERSHIP || name == IP_DROP_MEMBERSHIP || name == IP_ADD_SOURCE_MEMBERSHIP ||
               name == IP_DROP_SOURCE_MEMBERSHIP || name == IP_MULTICAST_IF || (name == IP_OPTIONS && size > 0);
    case IPPROTO_IPV6:
        return name == IPV6_ADD_MEMBERSHIP || name == IPV6_DROP_MEMBERSHIP || name == IPV6_MULTICAST_IF;
    default:
        return false;
    }
}

void inet_options_inherit(struct inet_socket *socket, const struct inet_socket *listener)
{
    socket->options = listener->options;
    socket->options.of[SO_ACCEPTCONN] = false;
    socket_inherit_timeouts(&socket->file, &listener->file);
    socket->file.receive_low_water = listener->file.receive_low_water;
    ARRAY_FOR_EACH (given, &listener->given)
        if (!is_option(given->level, given->name, IPPROTO_TCP, TCP_DEFER_ACCEPT))
            *ARRAY_PUSH(&socket->given) = *given;
}

void inet_options_copy_to_host(const struct inet_socket *socket, int host_fd)
{
    /* The host's default is a setting of its own. */
    if (socket->family == AF_INET6)
        setsockopt(host_fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){ false }, sizeof(int));
    ARRAY_FOR_EACH (given, &socket->given)
        setsockopt(host_fd, given->level, given->name, given->bytes, given->size);
}
