/* The operations of a netlink socket, whose only peer is the kernel. Groups may be joined, but nothing is announced. */
#include "sim/linux/netlink/netlink.h"

#include <linux/netlink.h>

#include "sim/linux/netlink/rtnetlink.h"
#include "sim/os/base/messages.h"
#include "sim/posix/base/state.h"
#include "sim/posix/net/socket_options.h"

enum {
    FIRST_SPARE_ID = -4097, /* Linux gives a process's second socket an ID from here down. */
};

struct netlink_socket {
    struct file file;
    struct socket_options options;
    uint32_t port_id, groups;
    uint32_t switches; /* Bit N is the option of SOL_NETLINK that has the number N. */
    struct packet_queue replies;
};

static struct netlink_socket *as_netlink_socket(struct file *file)
{
    return (struct netlink_socket *)file;
}

static struct socket_address make_address(uint32_t port_id, uint32_t groups)
{
    struct sockaddr_nl name = { .nl_family = AF_NETLINK, .nl_pid = port_id, .nl_groups = groups };
    struct socket_address address = { .size = sizeof name };

    memcpy(&address.storage, &name, sizeof name);
    return address;
}

static int read_address(const struct socket_address *address, struct sockaddr_nl *name)
{
    memcpy(name, &address->storage, sizeof *name);
    return address->size < sizeof *name || name->nl_family != AF_NETLINK ? -EINVAL : 0;
}

static bool is_taken(const struct netlink_socket *socket, uint32_t port_id)
{
    for (struct file *file = posix_kernel(socket->file.kernel)->open_files; file; file = file->next)
        if (file->operations == socket->file.operations && as_netlink_socket(file)->port_id == port_id)
            return true;
    return false;
}

static void ensure_id(const struct thread *thread, struct netlink_socket *socket)
{
    uint32_t port_id = thread->process->id;
    if (socket->port_id)
        return;
    for (uint32_t spare = FIRST_SPARE_ID; is_taken(socket, port_id); spare--)
        port_id = spare;
    socket->port_id = port_id;
}

static int netlink_bind(struct thread *thread, struct file *file, const struct socket_address *address)
{
    struct netlink_socket *socket = as_netlink_socket(file);
    struct sockaddr_nl name;

    if (read_address(address, &name) < 0 || (socket->port_id && name.nl_pid != socket->port_id))
        return -EINVAL;
    if (!socket->port_id && name.nl_pid && is_taken(socket, name.nl_pid))
        return -EADDRINUSE;
    socket->port_id = name.nl_pid;
    socket->groups = name.nl_groups;
    ensure_id(thread, socket);
    return 0;
}

/* Sending to another socket or to a group takes privileges. */
static int check_destination(const struct socket_address *address)
{
    struct sockaddr_nl name;
    int error = read_address(address, &name);
    return error == 0 && (name.nl_pid || name.nl_groups) ? -EPERM : error;
}

static int netlink_connect(struct thread *thread, struct file *file, const struct socket_address *address)
{
    int error = address->any.sa_family == AF_UNSPEC ? 0 : check_destination(address);
    if (error == 0)
        ensure_id(thread, as_netlink_socket(file));
    return error;
}

static int netlink_name(struct file *file, bool is_peer, struct socket_address *address)
{
    const struct netlink_socket *socket = as_netlink_socket(file);
    *address = is_peer ? make_address(0, 0) : make_address(socket->port_id, socket->groups);
    return 0;
}

/* What a full socket has no room for is lost, and its next read says so. */
static bool check_room(struct netlink_socket *socket)
{
    if (socket->replies.size <= (size_t)socket->options.of[SO_RCVBUF])
        return true;
    socket->options.of[SO_ERROR] = ENOBUFS;
    return false;
}

static int64_t netlink_send(struct thread *thread, struct file *file, const void *bytes, size_t size, int flags,
                            const struct socket_envelope *envelope)
{
    struct netlink_socket *socket = as_netlink_socket(file);
    int error = envelope->address.size > 0 ? check_destination(&envelope->address) : 0;
    if (error < 0 || (flags & MSG_OOB))
        return error < 0 ? error : -EOPNOTSUPP;
    if (size > (size_t)socket->options.of[SO_SNDBUF])
        return -EMSGSIZE;

    ensure_id(thread, socket);
    if (check_room(socket))
        rtnetlink_serve(thread, bytes, size, socket->port_id, &socket->replies);
    file_notify(file, POLLIN);
    return (int64_t)size;
}

static int64_t netlink_receive(struct thread *thread, struct file *file, void *bytes, size_t size, int flags,
                               struct socket_envelope *envelope)
{
    (void)thread;
    struct netlink_socket *socket = as_netlink_socket(file);
    if (socket->options.of[SO_ERROR])
        return socket_options_take_error(&socket->options);
    if (socket->replies.count == 0)
        return -EAGAIN;

    size_t count = packets_read_one(&socket->replies, &(struct packet_read){ bytes, size, flags, envelope, 0, false });
    envelope->address = make_address(0, 0);
    if (socket->options.of[SO_PASSCRED])
        socket_envelope_add_control(envelope, SOL_SOCKET, SCM_CREDENTIALS, &(struct ucred){ 0 }, sizeof(struct ucred));
    return (int64_t)count;
}

static bool is_membership(int name)
{
    return name == NETLINK_ADD_MEMBERSHIP || name == NETLINK_DROP_MEMBERSHIP;
}

static int netlink_get_option(struct file *file, int level, int name, void *value, socklen_t *size)
{
    struct netlink_socket *socket = as_netlink_socket(file);
    if (level == SOL_SOCKET)
        return socket_options_get(&socket->options, name, value, size);
    if (level != SOL_NETLINK || is_membership(name))
        return -ENOPROTOOPT;
    return socket_option_answer(value, size, &(int){ bit(socket->switches, name) }, sizeof(int));
}

static void set_bit(uint32_t *set, unsigned position, bool is_on)
{
    uint32_t mask = position < 32 ? 1U << position : 0;
    *set = is_on ? *set | mask : *set & ~mask;
}

static int netlink_set_option(struct file *file, int level, int name, const void *value, socklen_t size)
{
    struct netlink_socket *socket = as_netlink_socket(file);
    unsigned number = 0;
    if (level != SOL_NETLINK)
        return level == SOL_SOCKET ? socket_options_set(&socket->options, file, name, value, size) : -ENOPROTOOPT;

    memcpy(&number, value, size >= sizeof number ? sizeof number : 0);
    if (is_membership(name) && number == 0)
        return -EINVAL;
    if (is_membership(name))
        set_bit(&socket->groups, number - 1, name == NETLINK_ADD_MEMBERSHIP);
    else
        set_bit(&socket->switches, name, number != 0);
    return 0;
}

static int netlink_shutdown(struct file *file, int how)
{
    (void)file, (void)how;
    return -EOPNOTSUPP;
}

static unsigned netlink_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    (void)thread, (void)wanted;
    const struct netlink_socket *socket = as_netlink_socket(file);
    return POLLOUT | (socket->replies.count > 0 ? POLLIN : 0) | (socket->options.of[SO_ERROR] ? POLLERR : 0);
}

static void netlink_close(struct file *file)
{
    packets_drain(file->kernel, &as_netlink_socket(file)->replies, -1);
}

static const struct socket_operations netlink_calls = {
    .kind = SOCKET_OF_SYSTEM,
    .bind = netlink_bind,
    .listen = socket_cannot_listen,
    .connect = netlink_connect,
    .accept = socket_cannot_accept,
    .name = netlink_name,
    .shutdown = netlink_shutdown,
    .send = netlink_send,
    .receive = netlink_receive,
    .get_option = netlink_get_option,
    .set_option = netlink_set_option,
};

static const struct file_operations netlink_operations = {
    .read = socket_read,
    .write = socket_write,
    .stat = socket_stat,
    .poll = netlink_poll,
    .close = netlink_close,
    .socket = &netlink_calls,
};

bool netlink_is_socket(const struct file *file)
{
    return file->operations == &netlink_operations;
}

void netlink_post(struct file *file, const void *bytes, size_t size)
{
    if (check_room(as_netlink_socket(file)))
        packets_add(&as_netlink_socket(file)->replies, bytes, size);
    file_notify(file, POLLIN);
}

static int refuse_protocol(struct kernel *kernel, int protocol)
{
    /* clang-format off */
#define NAME(constant) [constant] = #constant
    static const char *const names[MAX_LINKS] = {
        NAME(NETLINK_USERSOCK), NAME(NETLINK_SOCK_DIAG), NAME(NETLINK_NFLOG), NAME(NETLINK_XFRM), NAME(NETLINK_SELINUX),
        NAME(NETLINK_ISCSI), NAME(NETLINK_AUDIT), NAME(NETLINK_FIB_LOOKUP), NAME(NETLINK_CONNECTOR),
        NAME(NETLINK_NETFILTER), NAME(NETLINK_KOBJECT_UEVENT), NAME(NETLINK_GENERIC), NAME(NETLINK_RDMA),
        NAME(NETLINK_CRYPTO),
    };
    /* clang-format on */

    if ((size_t)protocol < COUNT(names) && names[protocol])
        kernel_warn(kernel, "socket protocol %s is not implemented; the program gets EPROTONOSUPPORT", names[protocol]);
    else
        kernel_warn(kernel, "netlink protocol %d is not implemented; the program gets EPROTONOSUPPORT", protocol);
    return -EPROTONOSUPPORT;
}

int netlink_socket_create(struct kernel *kernel, int type, int protocol, struct file **file)
{
    if (type != SOCK_RAW && type != SOCK_DGRAM)
        return -ESOCKTNOSUPPORT;
    if (protocol != NETLINK_ROUTE)
        return refuse_protocol(kernel, protocol);

    *file = file_create_anonymous(kernel, &netlink_operations, sizeof(struct netlink_socket), O_RDWR);
    socket_options_init(&as_netlink_socket(*file)->options, AF_NETLINK, type, protocol);
    return 0;
}
