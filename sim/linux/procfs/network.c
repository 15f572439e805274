/* Prints the tables of /proc/net in the formats of Linux 6.1. Under `exec` they are the host's. */
#include "sim/linux/procfs/network.h"

#include <inttypes.h>
#include <linux/rtnetlink.h>

#include "sim/linux/abi/state.h"
#include "sim/linux/netlink/interfaces.h"
#include "sim/linux/procfs/format.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/inet/name_server.h"
#include "sim/posix/inet/ports.h"
#include "sim/posix/net/unix_socket.h"
#include "sim/posix/tcp/tcp_stream.h"

#define LO "/sys/devices/virtual/net/lo"

enum {
    /* In the column of flags or of states in /proc/net/unix. */
    UNIX_LISTENS = 0x10000,
    UNIX_UNCONNECTED = 1,
    UNIX_CONNECTED = 3,

    /* In the column of scopes in /proc/net/if_inet6. */
    IPV6_SCOPE_HOST = 0x10,
    IPV6_SCOPE_LINK = 0x20,
};

/* Under `exec`, copies the host's file of this name, and returns whether it has that. */
static bool print_hosts(FILE *out, const struct subject *subject, const char *name)
{
    char path[64];
    if (kernel_of(subject->reader)->repeatable)
        return false;
    snprintf(path, sizeof path, "/proc/self/net/%s", name);
    return procfs_print_host_file(out, path);
}

/* An address is shown as 32-bit numbers, read in the guest's byte order. */
static void print_endpoint(FILE *out, const struct subject *subject, const struct endpoint *endpoint, int family)
{
    const uint8_t *end = endpoint->address.s6_addr + sizeof endpoint->address;

    for (const uint8_t *word = family == AF_INET ? end - 4 : endpoint->address.s6_addr; word < end; word += 4)
        fprintf(out, "%08" PRIX64, read_uint(word, 4, subject->reader->process->guest->big_endian));
    fprintf(out, ":%04X ", endpoint->port);
}

static void print_ip_socket(FILE *out, const struct subject *subject, struct inet_socket *socket, unsigned slot)
{
    int state = socket->remote.port ? TCP_ESTABLISHED : TCP_CLOSE;
    size_t unsent = 0, unread = socket->queue.size;

    if (socket->type == SOCK_STREAM) {
        const struct tcp_socket *tcp = as_tcp_socket(&socket->file);
        state = tcp->state;
        unsent = tcp_stream_unsent_size(tcp);
        unread = state == TCP_LISTEN ? tcp->pending.count : tcp_stream_readable_size(tcp);
    }
    fprintf(out, "%4u: ", slot);
    print_endpoint(out, subject, &socket->local, socket->family);
    print_endpoint(out, subject, &socket->remote, socket->family);
    fprintf(out, "%02X %08zX:%08zX 00:00000000 00000000 %5d        0 %" PRIu64 " 1 0000000000000000 %s\n", state,
            unsent, unread, VIRTUAL_USER_ID, socket->file.inode->number,
            socket->type == SOCK_STREAM ? "100 0 0 10 0" : "0");
}

static void print_ip_sockets(FILE *out, const struct subject *subject, const char *name, int family, int type)
{
    unsigned slot = 0;
    if (print_hosts(out, subject, name))
        return;

    fputs(family == AF_INET ? "  sl  local_address rem_address   "
                            : "  sl  local_address                         remote_address                        ",
          out);
    fprintf(out, "st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode%s\n",
            type == SOCK_STREAM ? "" : " ref pointer drops");
    for (struct file *file = posix_kernel(kernel_of(subject->reader))->open_files; file; file = file->next) {
        struct inet_socket *socket = as_inet_socket(file);
        if (file_is_socket_of_kind(file, SOCKET_INET) && socket->family == family && socket->type == type &&
            socket->port && (type == SOCK_DGRAM || as_tcp_socket(file)->state != TCP_CLOSE))
            print_ip_socket(out, subject, socket, slot++);
    }
}

static void print_tcp(FILE *out, const struct subject *subject)
{
    print_ip_sockets(out, subject, "tcp", AF_INET, SOCK_STREAM);
}

static void print_tcp6(FILE *out, const struct subject *subject)
{
    print_ip_sockets(out, subject, "tcp6", AF_INET6, SOCK_STREAM);
}

static void print_udp(FILE *out, const struct subject *subject)
{
    print_ip_sockets(out, subject, "udp", AF_INET, SOCK_DGRAM);
}

static void print_udp6(FILE *out, const struct subject *subject)
{
    print_ip_sockets(out, subject, "udp6", AF_INET6, SOCK_DGRAM);
}

/* The zeros in an abstract name show as @. */
static void print_unix_name(FILE *out, const struct socket_address *address)
{
    const char *name = address->local.sun_path;
    size_t size = address->size - offsetof(struct sockaddr_un, sun_path);

    fputc(' ', out);
    for (size_t i = 0; i < (name[0] ? strnlen(name, size) : size); i++)
        fputc(name[i] ? name[i] : '@', out);
}

/* The guests' Unix sockets are simulated in both modes, so the host's table would lack them. */
static void print_unix(FILE *out, const struct subject *subject)
{
    const struct kernel *kernel = kernel_of(subject->reader);

    fputs("Num       RefCount Protocol Flags    Type St Inode Path\n", out);
    for (struct unix_socket *socket = unix_next(kernel, NULL); socket; socket = unix_next(kernel, &socket->file)) {
        fprintf(out, "0000000000000000: 00000002 00000000 %08X %04X %02X %5" PRIu64,
                socket->options.of[SO_ACCEPTCONN] ? UNIX_LISTENS : 0, socket->type,
                socket->is_connected ? UNIX_CONNECTED : UNIX_UNCONNECTED, socket->file.inode->number);
        if (socket->address.size > 0)
            print_unix_name(out, &socket->address);
        fputc('\n', out);
    }
}

static void print_ipv6_addresses(FILE *out, const struct subject *subject)
{
    if (print_hosts(out, subject, "if_inet6"))
        return;

    struct interfaces interfaces = interfaces_read(kernel_of(subject->reader));
    ARRAY_FOR_EACH (address, &interfaces.addresses) {
        if (address->local.family != AF_INET6)
            continue;
        for (size_t i = 0; i < sizeof address->local.bytes; i++)
            fprintf(out, "%02x", address->local.bytes[i]);
        fprintf(out, " %02x %02x %02x %02x %8s\n", address->index, address->prefix_length,
                interface_address_scope(address) == RT_SCOPE_HOST ? IPV6_SCOPE_HOST : IPV6_SCOPE_LINK, IFA_F_PERMANENT,
                address->label);
    }
    interfaces_free(&interfaces);
}

static void print_devices(FILE *out, const struct subject *subject)
{
    if (!print_hosts(out, subject, "dev"))
        fputs("Inter-|   Receive                                                |  Transmit\n"
              " face |bytes    packets errs drop fifo frame compressed multicast|"
              "bytes    packets errs drop fifo colls carrier compressed\n"
              "    lo:       0       0    0    0    0     0          0         0 "
              "       0       0    0    0    0     0       0          0\n",
              out);
}

static void print_routes(FILE *out, const struct subject *subject)
{
    if (!print_hosts(out, subject, "route"))
        fputs("Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT\n", out);
}

static void print_ipv6_routes(FILE *out, const struct subject *subject)
{
    if (!print_hosts(out, subject, "ipv6_route"))
        fprintf(out, "%032x 80 %032x 00 %032x 00000000 00000001 00000000 80200001       lo\n", 1, 0, 0);
}

static void print_neighbours(FILE *out, const struct subject *subject)
{
    if (!print_hosts(out, subject, "arp"))
        fputs("IP address       HW type     Flags       HW address            Mask     Device\n", out);
}

/* Every interface is in the groups of all nodes. */
static void print_groups(FILE *out, const struct subject *subject)
{
    static const uint8_t all_hosts[] = { 224, 0, 0, 1 };

    if (!print_hosts(out, subject, "igmp"))
        fprintf(out,
                "Idx\tDevice    : Count Querier\tGroup    Users Timer\tReporter\n"
                "1\tlo        :     1      V3\n\t\t\t\t%08" PRIX64 "     1 0:00000000\t\t0\n",
                read_uint(all_hosts, sizeof all_hosts, subject->reader->process->guest->big_endian));
}

static void print_ipv6_groups(FILE *out, const struct subject *subject)
{
    if (!print_hosts(out, subject, "igmp6"))
        fputs("1    lo              ff020000000000000000000000000001     1 0000000C 0\n"
              "1    lo              ff010000000000000000000000000001     1 00000008 0\n",
              out);
}

static void print_port_range(FILE *out, const struct subject *subject)
{
    (void)subject;
    fprintf(out, "%d\t%d\n", FIRST_EPHEMERAL_PORT, LAST_EPHEMERAL_PORT);
}

static void print_max_backlog(FILE *out, const struct subject *subject)
{
    (void)subject;
    fprintf(out, "%d\n", SOCKET_MAX_BACKLOG);
}

static void print_default_buffer_size(FILE *out, const struct subject *subject)
{
    (void)subject;
    fprintf(out, "%d\n", SOCKET_DEFAULT_BUFFER_SIZE);
}

static void print_max_buffer_size(FILE *out, const struct subject *subject)
{
    (void)subject;
    fprintf(out, "%d\n", SOCKET_MAX_BUFFER_REQUEST);
}

/* clang-format off */
static const struct virtual_file network_files[] = {
    FIXED("/etc/host.conf",                                "multi on\n"),
    FIXED("/etc/hosts",                                    "127.0.0.1\tlocalhost\n127.0.1.1\t" VIRTUAL_HOST "\n"
                                                           "::1\tlocalhost ip6-localhost ip6-loopback\n"),
    FIXED("/etc/resolv.conf",                              "nameserver " NAME_SERVER_ADDRESS "\n"),

    DIRECTORY("/net"),
    PRINTED("/net/arp",                                    print_neighbours),
    PRINTED("/net/dev",                                    print_devices),
    PRINTED("/net/if_inet6",                               print_ipv6_addresses),
    PRINTED("/net/igmp",                                   print_groups),
    PRINTED("/net/igmp6",                                  print_ipv6_groups),
    PRINTED("/net/ipv6_route",                             print_ipv6_routes),
    PRINTED("/net/route",                                  print_routes),
    PRINTED("/net/tcp",                                    print_tcp),
    PRINTED("/net/tcp6",                                   print_tcp6),
    PRINTED("/net/udp",                                    print_udp),
    PRINTED("/net/udp6",                                   print_udp6),
    PRINTED("/net/unix",                                   print_unix),

    DIRECTORY("/proc/sys/net"),
    DIRECTORY("/proc/sys/net/core"),
    PRINTED("/proc/sys/net/core/rmem_default",             print_default_buffer_size),
    PRINTED("/proc/sys/net/core/rmem_max",                 print_max_buffer_size),
    PRINTED("/proc/sys/net/core/somaxconn",                print_max_backlog),
    PRINTED("/proc/sys/net/core/wmem_default",             print_default_buffer_size),
    PRINTED("/proc/sys/net/core/wmem_max",                 print_max_buffer_size),
    DIRECTORY("/proc/sys/net/ipv4"),
    FIXED("/proc/sys/net/ipv4/ip_default_ttl",             "64\n"),
    FIXED("/proc/sys/net/ipv4/ip_forward",                 "0\n"),
    PRINTED("/proc/sys/net/ipv4/ip_local_port_range",      print_port_range),
    FIXED("/proc/sys/net/ipv4/ip_unprivileged_port_start", "0\n"),
    FIXED("/proc/sys/net/ipv4/tcp_congestion_control",     "cubic\n"),
    FIXED("/proc/sys/net/ipv4/tcp_fastopen",               "1\n"),
    FIXED("/proc/sys/net/ipv4/tcp_fin_timeout",            "60\n"),
    FIXED("/proc/sys/net/ipv4/tcp_keepalive_intvl",        "75\n"),
    FIXED("/proc/sys/net/ipv4/tcp_keepalive_probes",       "9\n"),
    FIXED("/proc/sys/net/ipv4/tcp_keepalive_time",         "7200\n"),
    PRINTED("/proc/sys/net/ipv4/tcp_max_syn_backlog",      print_max_backlog),
    FIXED("/proc/sys/net/ipv4/tcp_rmem",                   "4096\t131072\t6291456\n"),
    FIXED("/proc/sys/net/ipv4/tcp_syn_retries",            "6\n"),
    FIXED("/proc/sys/net/ipv4/tcp_tw_reuse",               "2\n"),
    FIXED("/proc/sys/net/ipv4/tcp_wmem",                   "4096\t16384\t4194304\n"),
    DIRECTORY("/proc/sys/net/ipv6"),
    FIXED("/proc/sys/net/ipv6/bindv6only",                 "0\n"),
    DIRECTORY("/proc/sys/net/ipv6/conf"),
    DIRECTORY("/proc/sys/net/ipv6/conf/all"),
    FIXED("/proc/sys/net/ipv6/conf/all/disable_ipv6",      "0\n"),
    DIRECTORY("/proc/sys/net/ipv6/conf/lo"),
    FIXED("/proc/sys/net/ipv6/conf/lo/disable_ipv6",       "0\n"),

    DIRECTORY("/sys/class/net"),
    { "/sys/class/net/lo",                                 VIRTUAL_LINK, .text = "../../devices/virtual/net/lo" },
    DIRECTORY("/sys/devices/virtual/net"),
    DIRECTORY(LO),
    FIXED(LO "/addr_len",                                  "6\n"),
    FIXED(LO "/address",                                   "00:00:00:00:00:00\n"),
    FIXED(LO "/broadcast",                                 "00:00:00:00:00:00\n"),
    FIXED(LO "/carrier",                                   "1\n"),
    FIXED(LO "/flags",                                     "0x9\n"),
    FIXED(LO "/ifindex",                                   "1\n"),
    FIXED(LO "/iflink",                                    "1\n"),
    FIXED(LO "/mtu",                                       "65536\n"),
    FIXED(LO "/operstate",                                 "unknown\n"),
    FIXED(LO "/tx_queue_len",                              "1000\n"),
    FIXED(LO "/type",                                      "772\n"),
    FIXED(LO "/uevent",                                    "INTERFACE=lo\nIFINDEX=1\n"),
    { NULL },
};
/* clang-format on */

const struct virtual_file *network_table_or(const char *path, const struct virtual_file *other)
{
    for (const struct virtual_file *row = network_files; row->name; row++)
        if (strcmp(row->name, path) == 0)
            return network_files;
    return other;
}
