/*
 * The network interfaces that a guest sees, with their addresses and routes. A repeatable run has only `lo`. Under
 * `exec` they are a copy of the host's.
 */
#pragma once

#include <net/if.h>
#include <netinet/in.h>

#include "sim/os/base/kernel.h"

enum {
    MAX_HARDWARE_ADDRESS_SIZE = 8,
};

struct interface {
    char name[IFNAMSIZ];
    int index, mtu, queue_length;
    unsigned flags; /* IFF_UP and so on. */
    unsigned type;  /* ARPHRD_LOOPBACK and so on. */
    size_t address_size;
    uint8_t address[MAX_HARDWARE_ADDRESS_SIZE], broadcast[MAX_HARDWARE_ADDRESS_SIZE];
};

/* An address of either family. One of IPv4 takes the first four bytes. */
struct ip_address {
    int family; /* AF_UNSPEC if there is no address. */
    uint8_t bytes[sizeof(struct in6_addr)];
};

struct interface_address {
    int index;
    char label[IFNAMSIZ];
    struct ip_address local;
    struct ip_address other; /* The broadcast address, or the far end's on a point-to-point link. */
    unsigned prefix_length;
};

struct route {
    int index;
    bool is_local; /* It leads to this machine, and is in the table "local" and not in "main". */
    struct ip_address destination, gateway, source;
    unsigned prefix_length, metric;
};

struct interfaces {
    ARRAY(struct interface) links;
    ARRAY(struct interface_address) addresses;
    ARRAY(struct route) routes;
};

struct interfaces interfaces_read(const struct kernel *kernel);
void interfaces_free(struct interfaces *interfaces);

/* Null if there is none. */
const struct interface *interfaces_find_by_index(const struct interfaces *interfaces, int index);
const struct interface *interfaces_find_by_name(const struct interfaces *interfaces, const char *name);

/* The route with the longest prefix that matches, or null. */
const struct route *interfaces_find_route(const struct interfaces *interfaces, const struct ip_address *destination);

/* RT_SCOPE_HOST and so on. */
unsigned interface_address_scope(const struct interface_address *address);

static inline size_t ip_address_size(const struct ip_address *address)
{
    return address->family == AF_INET ? sizeof(struct in_addr) : sizeof(struct in6_addr);
}

/* Clears all but the first bits. */
struct ip_address ip_address_prefix(struct ip_address address, unsigned length);
