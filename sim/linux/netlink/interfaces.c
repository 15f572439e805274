/* Describes the simulated loopback interface, or asks the host for its own. */
#include "sim/linux/netlink/interfaces.h"

#include <ifaddrs.h>
#include <limits.h>
#include <linux/rtnetlink.h>
#include <net/if_arp.h>
#include <net/route.h>
#include <netpacket/packet.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "sim/posix/inet/endpoint.h"

enum {
    LINK_IS_UP = 1 << 16, /* IFF_LOWER_UP, which the C library does not name. */
    MAC_ADDRESS_SIZE = 6,
    LOOPBACK_QUEUE_LENGTH = 1000,
    ROUTE_IS_LOCAL = INT32_MIN, /* RTF_LOCAL. */
};

struct ip_address ip_address_prefix(struct ip_address address, unsigned length)
{
    for (unsigned i = length; i < CHAR_BIT * sizeof address.bytes; i++)
        address.bytes[i / CHAR_BIT] &= ~(0x80 >> i % CHAR_BIT);
    return address;
}

static bool is_ipv4_loopback(const struct ip_address *address)
{
    return address->family == AF_INET && address->bytes[0] == IN_LOOPBACKNET;
}

unsigned interface_address_scope(const struct interface_address *address)
{
    struct in6_addr ipv6;
    memcpy(&ipv6, address->local.bytes, sizeof ipv6);

    if (address->local.family == AF_INET)
        return is_ipv4_loopback(&address->local) ? RT_SCOPE_HOST : RT_SCOPE_UNIVERSE;
    if (IN6_IS_ADDR_LOOPBACK(&ipv6))
        return RT_SCOPE_HOST;
    return IN6_IS_ADDR_LINKLOCAL(&ipv6) ? RT_SCOPE_LINK : RT_SCOPE_UNIVERSE;
}

/*
 * With only 127.0.0.1 and ::1, glibc takes a machine to have no network, and AI_ADDRCONFIG then fails any lookup in one
 * family, even that of localhost. So `lo` has a second address in each.
 */
static void add_loopback(struct interfaces *interfaces)
{
    static const struct interface_address addresses[] = {
        { LOOPBACK_INTERFACE, "lo", { AF_INET, { 127, 0, 0, 1 } }, .prefix_length = 8 },
        { LOOPBACK_INTERFACE, "lo", { AF_INET, { 127, 0, 1, 1 } }, .prefix_length = 32 },
        { LOOPBACK_INTERFACE, "lo", { AF_INET6, { [15] = 1 } }, .prefix_length = 128 },
        { LOOPBACK_INTERFACE, "lo", { AF_INET6, { 0xfe, 0x80, [15] = 1 } }, .prefix_length = 64 },
    };

    *ARRAY_PUSH(&interfaces->links) = (struct interface){
        .name = "lo",
        .index = LOOPBACK_INTERFACE,
        .mtu = LOOPBACK_MTU,
        .queue_length = LOOPBACK_QUEUE_LENGTH,
        .flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING | LINK_IS_UP,
        .type = ARPHRD_LOOPBACK,
        .address_size = MAC_ADDRESS_SIZE,
    };
    for (size_t i = 0; i < COUNT(addresses); i++)
        *ARRAY_PUSH(&interfaces->addresses) = addresses[i];
}

/* ---- The host's ---- */

static int ask_host(const char *name, unsigned long question)
{
    struct ifreq request = { 0 };
    int host_fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

    snprintf(request.ifr_name, sizeof request.ifr_name, "%s", name);
    ioctl(host_fd, question, &request);
    close(host_fd);
    return request.ifr_ifru.ifru_ivalue;
}

/* An interface with no hardware address, such as a tunnel, has none in its entry either. */
static void add_host_link(struct interfaces *interfaces, const struct ifaddrs *entry)
{
    const struct sockaddr_ll *own = (const void *)entry->ifa_addr, *broadcast = (const void *)entry->ifa_broadaddr;
    struct interface *link = ARRAY_PUSH(&interfaces->links);

    snprintf(link->name, sizeof link->name, "%s", entry->ifa_name);
    link->index = (int)if_nametoindex(entry->ifa_name);
    link->mtu = ask_host(entry->ifa_name, SIOCGIFMTU);
    link->queue_length = ask_host(entry->ifa_name, SIOCGIFTXQLEN);
    link->flags = entry->ifa_flags;
    link->type = own ? own->sll_hatype : ARPHRD_NONE;
    link->address_size = own ? MIN(own->sll_halen, sizeof link->address) : 0;
    if (own)
        memcpy(link->address, own->sll_addr, link->address_size);
    if (broadcast)
        memcpy(link->broadcast, broadcast->sll_addr, link->address_size);
}

static struct ip_address ip_address_of(const struct sockaddr *given)
{
    struct ip_address address = { .family = given ? given->sa_family : AF_UNSPEC };

    if (address.family == AF_INET)
        memcpy(address.bytes, &((const struct sockaddr_in *)(const void *)given)->sin_addr, sizeof(struct in_addr));
    else if (address.family == AF_INET6)
        memcpy(address.bytes, &((const struct sockaddr_in6 *)(const void *)given)->sin6_addr, sizeof address.bytes);
    return address;
}

static void add_host_address(struct interfaces *interfaces, const struct ifaddrs *entry)
{
    struct interface_address *address = ARRAY_PUSH(&interfaces->addresses);
    struct ip_address mask = ip_address_of(entry->ifa_netmask);

    address->index = (int)if_nametoindex(entry->ifa_name);
    snprintf(address->label, sizeof address->label, "%s", entry->ifa_name);
    address->local = ip_address_of(entry->ifa_addr);
    address->other = ip_address_of(entry->ifa_broadaddr);
    if (memcmp(&address->other, &address->local, sizeof address->local) == 0) /* So getifaddrs shows the lack of one. */
        address->other.family = AF_UNSPEC;
    for (size_t i = 0; i < sizeof mask.bytes; i++)
        address->prefix_length += __builtin_popcount(mask.bytes[i]);
}

static void add_host_interfaces(struct interfaces *interfaces)
{
    struct ifaddrs *list;
    if (getifaddrs(&list) != 0)
        return;

    for (const struct ifaddrs *entry = list; entry; entry = entry->ifa_next) {
        if (!entry->ifa_addr || entry->ifa_addr->sa_family == AF_PACKET)
            add_host_link(interfaces, entry);
        else if (entry->ifa_addr->sa_family == AF_INET || entry->ifa_addr->sa_family == AF_INET6)
            add_host_address(interfaces, entry);
    }
    freeifaddrs(list);
}

/* Splits a line into words, and returns whether it has as many. */
static bool split(char *line, char **words, size_t count)
{
    char *rest = NULL;
    for (size_t i = 0; i < count; i++) {
        words[i] = strtok_r(i == 0 ? line : NULL, " \t\n", &rest);
        if (!words[i])
            return false;
    }
    return true;
}

static uint32_t hexadecimal(const char *text)
{
    return strtoul(text, NULL, 16);
}

/* /proc/net shows an IPv4 address as a number in the host's byte order, and an IPv6 one as its bytes. */
static struct ip_address parse_address(int family, const char *text)
{
    struct ip_address address = { .family = family };

    if (family == AF_INET)
        memcpy(address.bytes, &(uint32_t){ hexadecimal(text) }, sizeof(uint32_t));
    for (size_t i = 0; family == AF_INET6 && i < MIN(sizeof address.bytes, strlen(text) / 2); i++)
        address.bytes[i] = hexadecimal((char[]){ text[2 * i], text[2 * i + 1], '\0' });
    return address;
}

/* The columns of a table of routes in /proc/net. */
struct route_file {
    const char *path;
    int family;
    unsigned name, destination, prefix, gateway, flags, metric;
};

static void add_host_routes(struct interfaces *interfaces, const struct route_file *columns)
{
    FILE *file = fopen(columns->path, "re");
    char line[256], *words[10];
    bool is_ipv4 = columns->family == AF_INET;

    while (file && fgets(line, sizeof line, file) && split(line, words, COUNT(words))) {
        const struct interface *link = interfaces_find_by_name(interfaces, words[columns->name]);
        uint32_t flags = hexadecimal(words[columns->flags]), prefix = hexadecimal(words[columns->prefix]);
        struct route route = {
            .destination = parse_address(columns->family, words[columns->destination]),
            .prefix_length = is_ipv4 ? (unsigned)__builtin_popcount(prefix) : prefix,
            .metric = strtoul(words[columns->metric], NULL, is_ipv4 ? 10 : 16),
        };
        bool is_multicast = !is_ipv4 && route.destination.bytes[0] == 0xff;
        if (!link || (flags & (RTF_REJECT | ROUTE_IS_LOCAL)) || is_multicast)
            continue;
        route.index = link->index;
        if (flags & RTF_GATEWAY)
            route.gateway = parse_address(columns->family, words[columns->gateway]);
        *ARRAY_PUSH(&interfaces->routes) = route;
    }
    if (file)
        fclose(file);
}

/* ---- Either ---- */

static void add_local_routes(struct interfaces *interfaces)
{
    ARRAY_FOR_EACH (address, &interfaces->addresses) {
        /* The whole of IPv4's loopback network is this machine. */
        unsigned length = CHAR_BIT * ip_address_size(&address->local);
        if (is_ipv4_loopback(&address->local))
            length = address->prefix_length;
        *ARRAY_PUSH(&interfaces->routes) = (struct route){
            .index = address->index,
            .is_local = true,
            .destination = ip_address_prefix(address->local, length),
            .source = address->local,
            .prefix_length = length,
        };
    }
}

struct interfaces interfaces_read(const struct kernel *kernel)
{
    static const struct route_file route_files[] = {
        { "/proc/self/net/route", AF_INET, .name = 0, .destination = 1, .gateway = 2, .flags = 3, .metric = 6,
          .prefix = 7 },
        { "/proc/self/net/ipv6_route", AF_INET6, .destination = 0, .prefix = 1, .gateway = 4, .metric = 5, .flags = 8,
          .name = 9 },
    };
    struct interfaces interfaces = { 0 };

    if (kernel->repeatable) {
        add_loopback(&interfaces);
    } else {
        add_host_interfaces(&interfaces);
        for (size_t i = 0; i < COUNT(route_files); i++)
            add_host_routes(&interfaces, &route_files[i]);
    }
    add_local_routes(&interfaces);
    return interfaces;
}

void interfaces_free(struct interfaces *interfaces)
{
    ARRAY_FREE(&interfaces->links);
    ARRAY_FREE(&interfaces->addresses);
    ARRAY_FREE(&interfaces->routes);
}

const struct interface *interfaces_find_by_index(const struct interfaces *interfaces, int index)
{
    ARRAY_FOR_EACH (link, &interfaces->links)
        if (link->index == index)
            return link;
    return NULL;
}

const struct interface *interfaces_find_by_name(const struct interfaces *interfaces, const char *name)
{
    ARRAY_FOR_EACH (link, &interfaces->links)
        if (strcmp(link->name, name) == 0)
            return link;
    return NULL;
}

const struct route *interfaces_find_route(const struct interfaces *interfaces, const struct ip_address *destination)
{
    const struct route *best = NULL;

    ARRAY_FOR_EACH (route, &interfaces->routes) {
        struct ip_address prefix = ip_address_prefix(*destination, route->prefix_length);
        if (memcmp(&prefix, &route->destination, sizeof prefix) == 0 &&
            (!best || route->prefix_length > best->prefix_length))
            best = route;
    }
    return best;
}
