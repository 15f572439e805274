/* Converts and classifies IP addresses. */
#include "sim/posix/inet/endpoint.h"

#include <arpa/inet.h>

enum {
    MAPPED_OFFSET = 12, /* Of an IPv4 address in an IPv6 one. */
    LOOPBACK_BROADCAST = 0x7fffffff,
};

const struct in6_addr loopback_link_address = { .s6_addr = { 0xfe, 0x80, [15] = 1 } };

struct in6_addr address_from_ipv4(struct in_addr address)
{
    struct in6_addr mapped = { .s6_addr = { [MAPPED_OFFSET - 2] = 0xff, 0xff } };
    memcpy(mapped.s6_addr + MAPPED_OFFSET, &address, sizeof address);
    return mapped;
}

struct in_addr address_to_ipv4(const struct in6_addr *address)
{
    struct in_addr plain;
    memcpy(&plain, address->s6_addr + MAPPED_OFFSET, sizeof plain);
    return plain;
}

struct endpoint endpoint_wildcard(int family)
{
    return (struct endpoint){ .address = family == AF_INET ? address_from_ipv4((struct in_addr){ 0 }) : in6addr_any };
}

int endpoint_from_address(const struct socket_address *address, struct endpoint *endpoint)
{
    if (address->any.sa_family != AF_INET6) {
        *endpoint = (struct endpoint){ address_from_ipv4(address->ipv4.sin_addr), ntohs(address->ipv4.sin_port), 0 };
        return address->size < sizeof address->ipv4 ? -EINVAL : 0;
    }
    *endpoint = (struct endpoint){ address->ipv6.sin6_addr, ntohs(address->ipv6.sin6_port), 0 };
    if (IN6_IS_ADDR_LINKLOCAL(&endpoint->address) || IN6_IS_ADDR_MC_LINKLOCAL(&endpoint->address))
        endpoint->interface = address->ipv6.sin6_scope_id;
    /* RFC 2133's structure ended before the scope. */
    return address->size < offsetof(struct sockaddr_in6, sin6_scope_id) ? -EINVAL : 0;
}

struct socket_address endpoint_to_address(const struct endpoint *endpoint, int family)
{
    struct socket_address address = { .storage.ss_family = family };

    if (family == AF_INET) {
        address.size = sizeof address.ipv4;
        address.ipv4.sin_port = htons(endpoint->port);
        address.ipv4.sin_addr = address_to_ipv4(&endpoint->address);
    } else {
        address.size = sizeof address.ipv6;
        address.ipv6.sin6_port = htons(endpoint->port);
        address.ipv6.sin6_addr = endpoint->address;
        address.ipv6.sin6_scope_id = endpoint->interface;
    }
    return address;
}

const char *endpoint_to_text(const struct endpoint *endpoint, char *text)
{
    char host[INET6_ADDRSTRLEN];

    if (endpoint_is_ipv4(endpoint)) {
        inet_ntop(AF_INET, endpoint->address.s6_addr + MAPPED_OFFSET, host, sizeof host);
        snprintf(text, ENDPOINT_TEXT_SIZE, "%s:%u", host, endpoint->port);
    } else {
        inet_ntop(AF_INET6, &endpoint->address, host, sizeof host);
        snprintf(text, ENDPOINT_TEXT_SIZE, "[%s]:%u", host, endpoint->port);
    }
    return text;
}

bool endpoint_is_wildcard(const struct endpoint *endpoint)
{
    if (endpoint_is_ipv4(endpoint))
        return address_to_ipv4(&endpoint->address).s_addr == INADDR_ANY;
    return IN6_IS_ADDR_UNSPECIFIED(&endpoint->address);
}

bool endpoint_is_loopback(const struct endpoint *endpoint)
{
    uint32_t ipv4 = ntohl(address_to_ipv4(&endpoint->address).s_addr);

    if (endpoint_is_ipv4(endpoint))
        return ipv4 >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET && ipv4 != LOOPBACK_BROADCAST;
    return IN6_IS_ADDR_LOOPBACK(&endpoint->address) ||
           (IN6_ARE_ADDR_EQUAL(&endpoint->address, &loopback_link_address) &&
            endpoint->interface == LOOPBACK_INTERFACE);
}

bool endpoint_is_localhost(const struct endpoint *endpoint)
{
    if (endpoint_is_ipv4(endpoint))
        return address_to_ipv4(&endpoint->address).s_addr == htonl(INADDR_LOOPBACK);
    return IN6_IS_ADDR_LOOPBACK(&endpoint->address);
}

struct endpoint endpoint_source_for(const struct endpoint *destination)
{
    if (endpoint_is_ipv4(destination))
        return (struct endpoint){ .address = address_from_ipv4((struct in_addr){ htonl(INADDR_LOOPBACK) }) };
    if (endpoint_is_wildcard(destination))
        return (struct endpoint){ .address = in6addr_loopback };
    return (struct endpoint){ .address = destination->address, .interface = destination->interface };
}
