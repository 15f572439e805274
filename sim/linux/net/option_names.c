/* Finds an option's name among those that sim knows, or else in a list of those that it lacks. */
#include "sim/linux/net/option_names.h"

#include <linux/netlink.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>

#include "sim/linux/net/translate.h"

/* A list ends with a zeroed one. */
struct name {
    const char *text;
    uint32_t number;
};

/* clang-format off */
#define NAME(constant) { #constant, constant }

/* Each has the host's number in every ABI. */
static const struct name lacking_of_socket[] = {
    NAME(SO_ATTACH_FILTER), NAME(SO_DETACH_FILTER), NAME(SO_PEERNAME), NAME(SO_PEERSEC), NAME(SO_PASSSEC),
    NAME(SO_TIMESTAMPING_OLD), NAME(SO_TIMESTAMPING_NEW), NAME(SO_RXQ_OVFL), NAME(SO_PEEK_OFF), NAME(SO_LOCK_FILTER),
    NAME(SO_SELECT_ERR_QUEUE), NAME(SO_MAX_PACING_RATE), NAME(SO_ATTACH_BPF), NAME(SO_ATTACH_REUSEPORT_CBPF),
    NAME(SO_ATTACH_REUSEPORT_EBPF), NAME(SO_MEMINFO), NAME(SO_COOKIE), NAME(SO_PEERGROUPS), NAME(SO_ZEROCOPY),
    NAME(SO_TXTIME), NAME(SO_BINDTOIFINDEX), NAME(SO_PREFER_BUSY_POLL), NAME(SO_NETNS_COOKIE), { NULL },
};
static const struct name lacking_of_ipv4[] = {
    NAME(IP_RETOPTS), NAME(IP_TRANSPARENT), NAME(IP_RECVORIGDSTADDR), NAME(IP_NODEFRAG), NAME(IP_CHECKSUM),
    NAME(IP_RECVFRAGSIZE), NAME(IP_UNBLOCK_SOURCE), NAME(IP_BLOCK_SOURCE), NAME(IP_MSFILTER), NAME(MCAST_JOIN_GROUP),
    NAME(MCAST_LEAVE_GROUP), NAME(MCAST_JOIN_SOURCE_GROUP), NAME(MCAST_LEAVE_SOURCE_GROUP), NAME(IP_UNICAST_IF),
    { NULL },
};
static const struct name lacking_of_ipv6[] = {
    NAME(IPV6_ADDRFORM), NAME(IPV6_CHECKSUM), NAME(MCAST_JOIN_GROUP), NAME(MCAST_LEAVE_GROUP),
    NAME(MCAST_JOIN_SOURCE_GROUP), NAME(MCAST_LEAVE_SOURCE_GROUP), NAME(IPV6_PKTINFO), NAME(IPV6_RECVHOPOPTS),
    NAME(IPV6_RECVRTHDR), NAME(IPV6_RECVDSTOPTS), NAME(IPV6_RECVPATHMTU), NAME(IPV6_ADDR_PREFERENCES),
    NAME(IPV6_MINHOPCOUNT), NAME(IPV6_RECVORIGDSTADDR), NAME(IPV6_TRANSPARENT), NAME(IPV6_UNICAST_IF), { NULL },
};
static const struct name lacking_of_tcp[] = {
    NAME(TCP_MD5SIG), NAME(TCP_THIN_DUPACK), NAME(TCP_REPAIR), NAME(TCP_TIMESTAMP), NAME(TCP_CC_INFO),
    NAME(TCP_SAVE_SYN), NAME(TCP_SAVED_SYN), NAME(TCP_ULP), NAME(TCP_MD5SIG_EXT), NAME(TCP_FASTOPEN_KEY),
    NAME(TCP_FASTOPEN_NO_COOKIE), NAME(TCP_ZEROCOPY_RECEIVE), NAME(TCP_INQ), NAME(TCP_TX_DELAY), { NULL },
};
static const struct name lacking_of_udp[] = {
    NAME(UDP_ENCAP), NAME(UDP_NO_CHECK6_TX), NAME(UDP_NO_CHECK6_RX), NAME(UDP_SEGMENT), NAME(UDP_GRO), { NULL },
};
static const struct name lacking_of_netlink[] = {
    NAME(NETLINK_PKTINFO), NAME(NETLINK_LISTEN_ALL_NSID), NAME(NETLINK_LIST_MEMBERSHIPS), { NULL },
};

static const struct level {
    struct name name;
    const struct name *lacking;
} levels[] = {
    { NAME(SOL_SOCKET),   lacking_of_socket },
    { NAME(IPPROTO_IP),   lacking_of_ipv4 },
    { NAME(IPPROTO_IPV6), lacking_of_ipv6 },
    { NAME(IPPROTO_TCP),  lacking_of_tcp },
    { NAME(IPPROTO_UDP),  lacking_of_udp },
    { NAME(SOL_NETLINK),  lacking_of_netlink },
};
/* clang-format on */

static const struct level *find_level(int number)
{
    for (const struct level *level = levels; level < levels + COUNT(levels); level++)
        if (level->name.number == (uint32_t)number)
            return level;
    return NULL;
}

const char *socket_level_name(int level)
{
    return find_level(level) ? find_level(level)->name.text : NULL;
}

const char *socket_option_name(enum abi_id abi, int level, uint32_t number)
{
    const struct socket_option *known = translate_find_option(abi, level, number);
    if (known)
        return known->name.name;

    for (const struct name *name = find_level(level) ? find_level(level)->lacking : NULL; name && name->text; name++)
        if (name->number == number)
            return name->text;
    return NULL;
}
