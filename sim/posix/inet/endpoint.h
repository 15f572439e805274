/* An IP address and a port. IPv4 addresses are mapped into IPv6, as ::ffff:127.0.0.1, so one code serves both. */
#pragma once

#include "sim/posix/net/socket.h"

enum {
    LOOPBACK_INTERFACE = 1, /* Its index. */
    LOOPBACK_MTU = 65536,
    ENDPOINT_TEXT_SIZE = INET6_ADDRSTRLEN + sizeof "[]:65535",
};

/* The loopback interface's link-local address, fe80::1. */
extern const struct in6_addr loopback_link_address;

struct endpoint {
    struct in6_addr address;
    uint16_t port;      /* In the host's byte order. */
    uint32_t interface; /* Of a link-local address. */
};

struct in6_addr address_from_ipv4(struct in_addr address);
struct in_addr address_to_ipv4(const struct in6_addr *address);

/* 0.0.0.0 or ::, with no port. */
struct endpoint endpoint_wildcard(int family);

/* Takes an address of either family, and checks its size. */
int endpoint_from_address(const struct socket_address *address, struct endpoint *endpoint);
/* As a socket of this family shows it. */
struct socket_address endpoint_to_address(const struct endpoint *endpoint, int family);
/* `text` holds ENDPOINT_TEXT_SIZE bytes, and is returned. */
const char *endpoint_to_text(const struct endpoint *endpoint, char *text);

bool endpoint_is_wildcard(const struct endpoint *endpoint);
bool endpoint_is_loopback(const struct endpoint *endpoint);
/* Whether it is 127.0.0.1 or ::1, which a client of "localhost" tries in turn. */
bool endpoint_is_localhost(const struct endpoint *endpoint);

/* The address from which a socket that is bound to none reaches this one of the loopback interface. It has no port. */
struct endpoint endpoint_source_for(const struct endpoint *destination);

static inline bool endpoint_is_ipv4(const struct endpoint *endpoint)
{
    return IN6_IS_ADDR_V4MAPPED(&endpoint->address);
}

static inline bool endpoint_has_same_address(const struct endpoint *a, const struct endpoint *b)
{
    return IN6_ARE_ADDR_EQUAL(&a->address, &b->address);
}

static inline bool endpoint_equals(const struct endpoint *a, const struct endpoint *b)
{
    return a->port == b->port && endpoint_has_same_address(a, b);
}
