/* Answers RTM_GETLINK, RTM_GETADDR and RTM_GETROUTE from the guest's interfaces. */
#include "sim/linux/netlink/rtnetlink.h"

#include "sim/linux/netlink/interfaces.h"

#include <limits.h>
#include <linux/if.h>
#include <linux/rtnetlink.h>

#include "support/bytes/writer.h"

enum {
    /* Programs read into a page. A packet ends with the message that takes it past this size, and none is over 1 KiB.
     */
    PACKET_SIZE = 2048,
    OPERATION_MASK = 3, /* The types come in fours: new, delete, get and set. */
    MAX_QUEUED_SIZE = 1 << 20,
};

/* One request, and the reply to it as that is written. */
struct exchange {
    bool big_endian;
    const struct interfaces *interfaces;

    const uint8_t *request; /* With its header. */
    size_t size;
    unsigned type, flags;
    uint32_t sequence, port_id;

    struct packet_queue *replies;
    byte_list packet;
    size_t message_start;
};

/* ---- Reading ---- */

/* A field of the request's body. One that the request is too short for is 0. */
static uint32_t body_field(const struct exchange *exchange, size_t offset, unsigned size)
{
    offset += NLMSG_HDRLEN;
    return offset + size <= exchange->size ? read_uint(exchange->request + offset, size, exchange->big_endian) : 0;
}

static int family_asked(const struct exchange *exchange)
{
    return (int)body_field(exchange, offsetof(struct rtgenmsg, rtgen_family), 1);
}

/* Copies as much as fits of the request's attribute of this type, if it has one. `start` is where they begin. */
static void read_attribute(const struct exchange *exchange, size_t start, unsigned type, void *value, size_t room)
{
    for (size_t offset = start, length;; offset += RTA_ALIGN(length)) {
        length = body_field(exchange, offset + offsetof(struct rtattr, rta_len), sizeof(short));
        if (length < RTA_LENGTH(0) || NLMSG_HDRLEN + offset + length > exchange->size)
            return;
        if (body_field(exchange, offset + offsetof(struct rtattr, rta_type), sizeof(short)) == type)
            memcpy(value, exchange->request + NLMSG_HDRLEN + offset + RTA_LENGTH(0), MIN(room, length - RTA_LENGTH(0)));
    }
}

/* ---- Writing ---- */

static void put(struct exchange *exchange, unsigned size, uint32_t number)
{
    uint8_t bytes[sizeof number];
    write_uint(bytes, size, exchange->big_endian, number);
    writer_bytes(&exchange->packet, bytes, size);
}

static void put_padded(struct exchange *exchange, const void *bytes, size_t size)
{
    writer_bytes(&exchange->packet, bytes, size);
    while (exchange->packet.count % NLMSG_ALIGNTO != 0)
        put(exchange, 1, 0);
}

static void put_attribute(struct exchange *exchange, unsigned type, const void *value, size_t size)
{
    put(exchange, 2, RTA_LENGTH(size));
    put(exchange, 2, type);
    put_padded(exchange, value, size);
}

static void put_number_attribute(struct exchange *exchange, unsigned type, unsigned size, uint32_t number)
{
    uint8_t bytes[sizeof number];
    write_uint(bytes, size, exchange->big_endian, number);
    put_attribute(exchange, type, bytes, size);
}

static void put_text_attribute(struct exchange *exchange, unsigned type, const char *text)
{
    put_attribute(exchange, type, text, strlen(text) + 1);
}

/* Puts nothing if there is no address. */
static void put_address_attribute(struct exchange *exchange, unsigned type, const struct ip_address *address)
{
    if (address->family != AF_UNSPEC)
        put_attribute(exchange, type, address->bytes, ip_address_size(address));
}

static void end_packet(struct exchange *exchange)
{
    if (exchange->packet.count > 0)
        packets_add(exchange->replies, exchange->packet.items, exchange->packet.count);
    exchange->packet.count = 0;
}

static bool is_dump(const struct exchange *exchange)
{
    return exchange->flags & NLM_F_DUMP;
}

/* A struct nlmsghdr, whose length end_message fills in. */
static void begin_message(struct exchange *exchange, unsigned type)
{
    exchange->message_start = exchange->packet.count;
    put(exchange, 4, 0);
    put(exchange, 2, type);
    put(exchange, 2, is_dump(exchange) && type != NLMSG_ERROR ? NLM_F_MULTI : 0);
    put(exchange, 4, exchange->sequence);
    put(exchange, 4, exchange->port_id);
}

static void end_message(struct exchange *exchange)
{
    write_uint(exchange->packet.items + exchange->message_start, 4, exchange->big_endian,
               exchange->packet.count - exchange->message_start);
    if (exchange->packet.count > PACKET_SIZE)
        end_packet(exchange);
}

/* ---- Links ---- */

static unsigned operational_state(const struct interface *link)
{
    if (!(link->flags & IFF_RUNNING))
        return IF_OPER_DOWN;
    return link->flags & IFF_LOOPBACK ? IF_OPER_UNKNOWN : IF_OPER_UP;
}

/* A struct ifinfomsg, and attributes. */
static void put_link(struct exchange *exchange, const struct interface *link)
{
    static const struct rtnl_link_stats no_traffic;

    begin_message(exchange, RTM_NEWLINK);
    put(exchange, 2, AF_UNSPEC);
    put(exchange, 2, link->type);
    put(exchange, 4, link->index);
    put(exchange, 4, link->flags);
    put(exchange, 4, 0);
    put_text_attribute(exchange, IFLA_IFNAME, link->name);
    put_number_attribute(exchange, IFLA_TXQLEN, 4, link->queue_length);
    put_number_attribute(exchange, IFLA_OPERSTATE, 1, operational_state(link));
    put_number_attribute(exchange, IFLA_LINKMODE, 1, IF_LINK_MODE_DEFAULT);
    put_number_attribute(exchange, IFLA_MTU, 4, link->mtu);
    put_number_attribute(exchange, IFLA_GROUP, 4, 0);
    if (link->flags & IFF_LOOPBACK)
        put_text_attribute(exchange, IFLA_QDISC, "noqueue");
    if (link->address_size > 0) {
        put_attribute(exchange, IFLA_ADDRESS, link->address, link->address_size);
        put_attribute(exchange, IFLA_BROADCAST, link->broadcast, link->address_size);
    }
    put_attribute(exchange, IFLA_STATS, &no_traffic, offsetof(struct rtnl_link_stats, rx_nohandler) + 4);
    end_message(exchange);
}

static int get_link(struct exchange *exchange)
{
    int index = (int)body_field(exchange, offsetof(struct ifinfomsg, ifi_index), sizeof(int));
    char name[IFNAMSIZ] = "";

    read_attribute(exchange, sizeof(struct ifinfomsg), IFLA_IFNAME, name, sizeof name - 1);
    const struct interface *link = index > 0 ? interfaces_find_by_index(exchange->interfaces, index)
                                             : interfaces_find_by_name(exchange->interfaces, name);
    if (!link)
        return index > 0 || name[0] ? -ENODEV : -EINVAL;
    put_link(exchange, link);
    return 0;
}

/* ---- Addresses ---- */

/* A struct ifaddrmsg, and attributes. */
static void put_address(struct exchange *exchange, const struct interface_address *address)
{
    const struct interface *link = interfaces_find_by_index(exchange->interfaces, address->index);
    bool has_far_end = link && (link->flags & IFF_POINTOPOINT) && address->other.family != AF_UNSPEC;
    const struct ifa_cacheinfo for_ever = { .ifa_prefered = UINT32_MAX, .ifa_valid = UINT32_MAX };

    begin_message(exchange, RTM_NEWADDR);
    put(exchange, 1, address->local.family);
    put(exchange, 1, address->prefix_length);
    put(exchange, 1, IFA_F_PERMANENT);
    put(exchange, 1, interface_address_scope(address));
    put(exchange, 4, address->index);
    put_address_attribute(exchange, IFA_ADDRESS, has_far_end ? &address->other : &address->local);
    if (address->local.family == AF_INET || has_far_end)
        put_address_attribute(exchange, IFA_LOCAL, &address->local);
    if (!has_far_end)
        put_address_attribute(exchange, IFA_BROADCAST, &address->other);
    if (address->local.family == AF_INET)
        put_text_attribute(exchange, IFA_LABEL, address->label);
    put_number_attribute(exchange, IFA_FLAGS, 4, IFA_F_PERMANENT);
    put_attribute(exchange, IFA_CACHEINFO, &for_ever, sizeof for_ever);
    end_message(exchange);
}

/* ---- Routes ---- */

static unsigned route_scope(const struct route *route)
{
    if (route->destination.family == AF_INET6 || route->gateway.family != AF_UNSPEC)
        return RT_SCOPE_UNIVERSE;
    return route->is_local ? RT_SCOPE_HOST : RT_SCOPE_LINK;
}

/* A struct rtmsg, and attributes. */
static void put_route(struct exchange *exchange, const struct route *route)
{
    unsigned table = route->is_local ? RT_TABLE_LOCAL : RT_TABLE_MAIN;

    begin_message(exchange, RTM_NEWROUTE);
    put(exchange, 1, route->destination.family);
    put(exchange, 1, route->prefix_length);
    put(exchange, 2, 0); /* The length of a source's prefix, and the type of service. */
    put(exchange, 1, table);
    put(exchange, 1, route->gateway.family != AF_UNSPEC ? RTPROT_BOOT : RTPROT_KERNEL);
    put(exchange, 1, route_scope(route));
    put(exchange, 1, route->is_local ? RTN_LOCAL : RTN_UNICAST);
    put(exchange, 4, 0);
    put_number_attribute(exchange, RTA_TABLE, 4, table);
    if (route->prefix_length > 0)
        put_address_attribute(exchange, RTA_DST, &route->destination);
    if (route->metric > 0)
        put_number_attribute(exchange, RTA_PRIORITY, 4, route->metric);
    put_address_attribute(exchange, RTA_PREFSRC, &route->source);
    put_address_attribute(exchange, RTA_GATEWAY, &route->gateway);
    put_number_attribute(exchange, RTA_OIF, 4, route->index);
    end_message(exchange);
}

/* The route to one address, with the first address of its interface as the source. */
static int get_route(struct exchange *exchange)
{
    struct ip_address destination = { .family = family_asked(exchange) };

    read_attribute(exchange, sizeof(struct rtmsg), RTA_DST, destination.bytes, ip_address_size(&destination));
    const struct route *found = interfaces_find_route(exchange->interfaces, &destination);
    if (!found)
        return -ENETUNREACH;

    struct route route = *found;
    route.destination = destination;
    route.prefix_length = CHAR_BIT * ip_address_size(&destination);
    ARRAY_FOR_EACH (address, &exchange->interfaces->addresses)
        if (!route.source.family && address->index == route.index && address->local.family == destination.family)
            route.source = address->local;
    put_route(exchange, &route);
    return 0;
}

/* ---- Requests ---- */

static bool wants_family(const struct exchange *exchange, int family)
{
    int asked = family_asked(exchange);
    return asked == family || (asked != AF_INET && asked != AF_INET6);
}

/* The other tables, such as those of neighbours and of rules, are empty. */
static void dump(struct exchange *exchange)
{
    const struct interfaces *interfaces = exchange->interfaces;

    if (exchange->type == RTM_GETLINK) {
        ARRAY_FOR_EACH (link, &interfaces->links)
            put_link(exchange, link);
    } else if (exchange->type == RTM_GETADDR) {
        ARRAY_FOR_EACH (address, &interfaces->addresses)
            if (wants_family(exchange, address->local.family))
                put_address(exchange, address);
    } else if (exchange->type == RTM_GETROUTE) {
        ARRAY_FOR_EACH (route, &interfaces->routes)
            if (wants_family(exchange, route->destination.family))
                put_route(exchange, route);
    }
    end_packet(exchange);
    begin_message(exchange, NLMSG_DONE);
    put(exchange, 4, 0);
    end_message(exchange);
}

/* An error repeats the whole request, and a success only its header. */
static void acknowledge(struct exchange *exchange, int error)
{
    begin_message(exchange, NLMSG_ERROR);
    put(exchange, 4, error);
    put_padded(exchange, exchange->request, error < 0 ? exchange->size : NLMSG_HDRLEN);
    end_message(exchange);
}

static void serve(struct exchange *exchange)
{
    int error;

    if (!(exchange->flags & NLM_F_REQUEST) || exchange->type < NLMSG_MIN_TYPE) {
        error = 0;
    } else if ((exchange->type & OPERATION_MASK) != (RTM_GETLINK & OPERATION_MASK)) {
        error = -EPERM;
    } else if (is_dump(exchange)) {
        dump(exchange);
        return;
    } else if (exchange->type == RTM_GETLINK) {
        error = get_link(exchange);
    } else {
        error = exchange->type == RTM_GETROUTE ? get_route(exchange) : -EOPNOTSUPP;
    }
    end_packet(exchange);
    if (error < 0 || (exchange->flags & NLM_F_ACK))
        acknowledge(exchange, error);
}

void rtnetlink_serve(const struct thread *thread, const uint8_t *bytes, size_t size, uint32_t port_id,
                     struct packet_queue *replies)
{
    bool big_endian = thread->process->guest->big_endian;
    struct interfaces interfaces = interfaces_read(kernel_of(thread));

    for (size_t offset = 0; offset + NLMSG_HDRLEN <= size && replies->size < MAX_QUEUED_SIZE;) {
        const uint8_t *header = bytes + offset;
        struct exchange exchange = {
            .big_endian = big_endian,
            .interfaces = &interfaces,
            .request = header,
            .size = read_uint(header + offsetof(struct nlmsghdr, nlmsg_len), 4, big_endian),
            .type = read_uint(header + offsetof(struct nlmsghdr, nlmsg_type), 2, big_endian),
            .flags = read_uint(header + offsetof(struct nlmsghdr, nlmsg_flags), 2, big_endian),
            .sequence = read_uint(header + offsetof(struct nlmsghdr, nlmsg_seq), 4, big_endian),
            .port_id = port_id,
            .replies = replies,
        };
        if (exchange.size < NLMSG_HDRLEN || exchange.size > size - offset)
            break;
        serve(&exchange);
        end_packet(&exchange);
        ARRAY_FREE(&exchange.packet);
        offset += NLMSG_ALIGN(exchange.size);
    }
    interfaces_free(&interfaces);
}
