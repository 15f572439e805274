/* Chooses the kind of socket for a family and a protocol, and warns of those that sim lacks. */
#include "sim/linux/net/families.h"

#include "sim/linux/netlink/netlink.h"
#include "sim/os/base/messages.h"
#include "sim/posix/inet/udp.h"
#include "sim/posix/net/host_socket.h"
#include "sim/posix/net/unix.h"
#include "sim/posix/tcp/tcp.h"

enum {
    TYPE_LIMIT = SOCK_PACKET + 1,
    PROTOCOL_LIMIT = IPPROTO_MPTCP + 1,
};

/* clang-format off */
#define NAME(constant) [constant] = #constant

static const char *const family_names[] = {
    NAME(AF_AX25), NAME(AF_IPX), NAME(AF_APPLETALK), NAME(AF_NETROM), NAME(AF_BRIDGE), NAME(AF_ATMPVC), NAME(AF_X25),
    NAME(AF_ROSE), NAME(AF_DECnet), NAME(AF_NETBEUI), NAME(AF_SECURITY), NAME(AF_KEY), NAME(AF_PACKET), NAME(AF_ASH),
    NAME(AF_ECONET), NAME(AF_ATMSVC), NAME(AF_RDS), NAME(AF_SNA), NAME(AF_IRDA), NAME(AF_PPPOX), NAME(AF_WANPIPE),
    NAME(AF_LLC), NAME(AF_IB), NAME(AF_MPLS), NAME(AF_CAN), NAME(AF_TIPC), NAME(AF_BLUETOOTH), NAME(AF_IUCV),
    NAME(AF_RXRPC), NAME(AF_ISDN), NAME(AF_PHONET), NAME(AF_IEEE802154), NAME(AF_CAIF), NAME(AF_ALG), NAME(AF_NFC),
    NAME(AF_VSOCK), NAME(AF_KCM), NAME(AF_QIPCRTR), NAME(AF_SMC), NAME(AF_XDP), NAME(AF_MCTP),
};

/* The protocols of IP that some kernels have and others lack, so that programs try them and fall back. */
static const char *const optional_protocols[PROTOCOL_LIMIT] = {
    NAME(IPPROTO_DCCP), NAME(IPPROTO_SCTP), NAME(IPPROTO_UDPLITE), NAME(IPPROTO_MPTCP),
};
/* clang-format on */

static int refuse_family(struct kernel *kernel, int domain)
{
    if ((size_t)domain < COUNT(family_names) && family_names[domain])
        kernel_warn(kernel, "socket family %s is not implemented; the program gets EAFNOSUPPORT", family_names[domain]);
    else if (domain != AF_UNSPEC)
        kernel_warn(kernel, "socket family %d is not implemented; the program gets EAFNOSUPPORT", domain);
    return -EAFNOSUPPORT;
}

/* The host gets all of them under `exec`, and otherwise those of other protocols than TCP and UDP. */
static int create_ip_socket(struct kernel *kernel, int domain, int type, int protocol, struct file **file)
{
    if (protocol < 0 || protocol >= PROTOCOL_LIMIT)
        return -EINVAL;
    if (kernel->repeatable && type == SOCK_STREAM && (protocol == 0 || protocol == IPPROTO_TCP)) {
        *file = tcp_socket_create(kernel, domain);
        return 0;
    }
    if (kernel->repeatable && type == SOCK_DGRAM && (protocol == 0 || protocol == IPPROTO_UDP)) {
        *file = udp_socket_create(kernel, domain);
        return 0;
    }
    /* Servers try Multipath TCP unasked, and then fall back to TCP, which repeats. */
    if (kernel->repeatable && protocol == IPPROTO_MPTCP) {
        kernel_warn(kernel, "socket protocol IPPROTO_MPTCP is not simulated; the program gets EPROTONOSUPPORT");
        return -EPROTONOSUPPORT;
    }

    int error = host_socket_create(kernel, domain, type, protocol, file);
    if ((error == -EPROTONOSUPPORT || error == -ESOCKTNOSUPPORT) && optional_protocols[protocol])
        kernel_warn(kernel, "the host lacks socket protocol %s; the program gets %s", optional_protocols[protocol],
                    strerrorname_np(-error));
    return error;
}

int socket_create(struct thread *thread, int domain, int type, int protocol, struct file **file)
{
    struct kernel *kernel = kernel_of(thread);

    if (type >= TYPE_LIMIT)
        return -EINVAL;
    switch (domain) {
    case AF_UNIX:
        return unix_socket_create(kernel, type, protocol, file);
    case AF_INET:
    case AF_INET6:
        return create_ip_socket(kernel, domain, type, protocol, file);
    case AF_NETLINK:
        return netlink_socket_create(kernel, type, protocol, file);
    default:
        return refuse_family(kernel, domain);
    }
}

int socket_create_pair(struct thread *thread, int domain, int type, int protocol, struct file *files[2])
{
    int error = socket_create(thread, domain, type, protocol, &files[0]);
    if (error != 0)
        return error;
    if (domain != AF_UNIX) {
        file_release(files[0]);
        return -EOPNOTSUPP;
    }
    socket_create(thread, domain, type, protocol, &files[1]);
    unix_socket_join(thread, files[0], files[1]);
    return 0;
}
