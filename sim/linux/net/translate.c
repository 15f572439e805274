/* The socket options and control messages that we know, and the byte order of each. */
#include "sim/linux/net/translate.h"

#include <linux/errqueue.h>
#include <linux/netlink.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>

#include "sim/linux/abi/abi.h"
#include "sim/os/abi/marshal.h"
#include "sim/posix/file/descriptors.h"

enum {
    INT_SIZE = 4,
};

/* clang-format off */
/* An option that has the host's number in every ABI. */
#define SHARED(name) { #name, name, { EVERYWHERE(name) }, NULL }
/* An option that the guest's headers and the host's name differently. */
#define TIMEOUT(name, host, ...) { #name, host, { __VA_ARGS__ }, NULL }

const struct socket_option socket_options[] = {
    { SHARED(SO_DEBUG),                                           SOL_SOCKET,   FORM_INT },
    { SHARED(SO_REUSEADDR),                                       SOL_SOCKET,   FORM_INT },
    { SHARED(SO_TYPE),                                            SOL_SOCKET,   FORM_INT },
    { SHARED(SO_ERROR),                                           SOL_SOCKET,   FORM_INT },
    { SHARED(SO_DONTROUTE),                                       SOL_SOCKET,   FORM_INT },
    { SHARED(SO_BROADCAST),                                       SOL_SOCKET,   FORM_INT },
    { SHARED(SO_SNDBUF),                                          SOL_SOCKET,   FORM_INT },
    { SHARED(SO_RCVBUF),                                          SOL_SOCKET,   FORM_INT },
    { SHARED(SO_KEEPALIVE),                                       SOL_SOCKET,   FORM_INT },
    { SHARED(SO_OOBINLINE),                                       SOL_SOCKET,   FORM_INT },
    { SHARED(SO_PRIORITY),                                        SOL_SOCKET,   FORM_INT },
    { SHARED(SO_LINGER),                                          SOL_SOCKET,   FORM_TWO_INTS },
    { SHARED(SO_REUSEPORT),                                       SOL_SOCKET,   FORM_INT },
    { SHARED(SO_BINDTODEVICE),                                    SOL_SOCKET,   FORM_BYTES },
    { SHARED(SO_ACCEPTCONN),                                      SOL_SOCKET,   FORM_INT },
    { SHARED(SO_MARK),                                            SOL_SOCKET,   FORM_INT },
    { SHARED(SO_PROTOCOL),                                        SOL_SOCKET,   FORM_INT },
    { SHARED(SO_DOMAIN),                                          SOL_SOCKET,   FORM_INT },
    { SHARED(SO_NO_CHECK),                                        SOL_SOCKET,   FORM_INT },
    { SHARED(SO_SNDBUFFORCE),                                     SOL_SOCKET,   FORM_INT },
    { SHARED(SO_RCVBUFFORCE),                                     SOL_SOCKET,   FORM_INT },
    { SHARED(SO_BUSY_POLL),                                       SOL_SOCKET,   FORM_INT },
    { SHARED(SO_INCOMING_CPU),                                    SOL_SOCKET,   FORM_INT },
    { SHARED(SO_INCOMING_NAPI_ID),                                SOL_SOCKET,   FORM_INT },
    { SHARED(SO_TIMESTAMP_OLD),                                   SOL_SOCKET,   FORM_INT },
    { SHARED(SO_TIMESTAMPNS_OLD),                                 SOL_SOCKET,   FORM_INT },
    { SHARED(SO_TIMESTAMP_NEW),                                   SOL_SOCKET,   FORM_INT },
    { SHARED(SO_TIMESTAMPNS_NEW),                                 SOL_SOCKET,   FORM_INT },
    { FLAG(SO_PASSCRED, BY_FAMILY(16, 20)),                       SOL_SOCKET,   FORM_INT },
    { FLAG(SO_PEERCRED, BY_FAMILY(17, 21)),                       SOL_SOCKET,   FORM_THREE_INTS },
    { FLAG(SO_RCVLOWAT, BY_FAMILY(18, 16)),                       SOL_SOCKET,   FORM_INT },
    { FLAG(SO_SNDLOWAT, BY_FAMILY(19, 17)),                       SOL_SOCKET,   FORM_INT },
    { TIMEOUT(SO_RCVTIMEO_OLD, SO_RCVTIMEO, BY_FAMILY(20, 18)),   SOL_SOCKET,   FORM_TIME },
    { TIMEOUT(SO_SNDTIMEO_OLD, SO_SNDTIMEO, BY_FAMILY(21, 19)),   SOL_SOCKET,   FORM_TIME },
    { TIMEOUT(SO_RCVTIMEO_NEW, SO_RCVTIMEO, EVERYWHERE(66)),      SOL_SOCKET,   FORM_TIME64 },
    { TIMEOUT(SO_SNDTIMEO_NEW, SO_SNDTIMEO, EVERYWHERE(67)),      SOL_SOCKET,   FORM_TIME64 },
    { SHARED(IP_TOS),                                             IPPROTO_IP,   FORM_INT },
    { SHARED(IP_TTL),                                             IPPROTO_IP,   FORM_INT },
    { SHARED(IP_HDRINCL),                                         IPPROTO_IP,   FORM_INT },
    { SHARED(IP_OPTIONS),                                         IPPROTO_IP,   FORM_BYTES },
    { SHARED(IP_PKTINFO),                                         IPPROTO_IP,   FORM_INT },
    { SHARED(IP_MTU_DISCOVER),                                    IPPROTO_IP,   FORM_INT },
    { SHARED(IP_RECVERR),                                         IPPROTO_IP,   FORM_INT },
    { SHARED(IP_RECVTTL),                                         IPPROTO_IP,   FORM_INT },
    { SHARED(IP_RECVTOS),                                         IPPROTO_IP,   FORM_INT },
    { SHARED(IP_MTU),                                             IPPROTO_IP,   FORM_INT },
    { SHARED(IP_FREEBIND),                                        IPPROTO_IP,   FORM_INT },
    { SHARED(IP_BIND_ADDRESS_NO_PORT),                            IPPROTO_IP,   FORM_INT },
    { SHARED(IP_MINTTL),                                          IPPROTO_IP,   FORM_INT },
    { SHARED(IP_RECVOPTS),                                        IPPROTO_IP,   FORM_INT },
    { SHARED(IP_MULTICAST_ALL),                                   IPPROTO_IP,   FORM_INT },
    { SHARED(IP_MULTICAST_IF),                                    IPPROTO_IP,   FORM_IP_GROUP },
    { SHARED(IP_MULTICAST_TTL),                                   IPPROTO_IP,   FORM_INT },
    { SHARED(IP_MULTICAST_LOOP),                                  IPPROTO_IP,   FORM_INT },
    { SHARED(IP_ADD_MEMBERSHIP),                                  IPPROTO_IP,   FORM_IP_GROUP },
    { SHARED(IP_DROP_MEMBERSHIP),                                 IPPROTO_IP,   FORM_IP_GROUP },
    { SHARED(IP_ADD_SOURCE_MEMBERSHIP),                           IPPROTO_IP,   FORM_BYTES },
    { SHARED(IP_DROP_SOURCE_MEMBERSHIP),                          IPPROTO_IP,   FORM_BYTES },
    { SHARED(IPV6_UNICAST_HOPS),                                  IPPROTO_IPV6, FORM_INT },
    { SHARED(IPV6_MULTICAST_IF),                                  IPPROTO_IPV6, FORM_INT },
    { SHARED(IPV6_MULTICAST_HOPS),                                IPPROTO_IPV6, FORM_INT },
    { SHARED(IPV6_MULTICAST_LOOP),                                IPPROTO_IPV6, FORM_INT },
    { SHARED(IPV6_ADD_MEMBERSHIP),                                IPPROTO_IPV6, FORM_IPV6_AND_INT },
    { SHARED(IPV6_DROP_MEMBERSHIP),                               IPPROTO_IPV6, FORM_IPV6_AND_INT },
    { SHARED(IPV6_MTU_DISCOVER),                                  IPPROTO_IPV6, FORM_INT },
    { SHARED(IPV6_MTU),                                           IPPROTO_IPV6, FORM_INT },
    { SHARED(IPV6_RECVERR),                                       IPPROTO_IPV6, FORM_INT },
    { SHARED(IPV6_V6ONLY),                                        IPPROTO_IPV6, FORM_INT },
    { SHARED(IPV6_RECVPKTINFO),                                   IPPROTO_IPV6, FORM_INT },
    { SHARED(IPV6_RECVHOPLIMIT),                                  IPPROTO_IPV6, FORM_INT },
    { SHARED(IPV6_DONTFRAG),                                      IPPROTO_IPV6, FORM_INT },
    { SHARED(IPV6_RECVTCLASS),                                    IPPROTO_IPV6, FORM_INT },
    { SHARED(IPV6_TCLASS),                                        IPPROTO_IPV6, FORM_INT },
    { SHARED(IPV6_FREEBIND),                                      IPPROTO_IPV6, FORM_INT },
    { SHARED(IPV6_MULTICAST_ALL),                                 IPPROTO_IPV6, FORM_INT },
    { SHARED(TCP_NODELAY),                                        IPPROTO_TCP,  FORM_INT },
    { SHARED(TCP_MAXSEG),                                         IPPROTO_TCP,  FORM_INT },
    { SHARED(TCP_CORK),                                           IPPROTO_TCP,  FORM_INT },
    { SHARED(TCP_KEEPIDLE),                                       IPPROTO_TCP,  FORM_INT },
    { SHARED(TCP_KEEPINTVL),                                      IPPROTO_TCP,  FORM_INT },
    { SHARED(TCP_KEEPCNT),                                        IPPROTO_TCP,  FORM_INT },
    { SHARED(TCP_SYNCNT),                                         IPPROTO_TCP,  FORM_INT },
    { SHARED(TCP_LINGER2),                                        IPPROTO_TCP,  FORM_INT },
    { SHARED(TCP_DEFER_ACCEPT),                                   IPPROTO_TCP,  FORM_INT },
    { SHARED(TCP_WINDOW_CLAMP),                                   IPPROTO_TCP,  FORM_INT },
    { SHARED(TCP_INFO),                                           IPPROTO_TCP,  FORM_TCP_INFO },
    { SHARED(TCP_QUICKACK),                                       IPPROTO_TCP,  FORM_INT },
    { SHARED(TCP_CONGESTION),                                     IPPROTO_TCP,  FORM_BYTES },
    { SHARED(TCP_USER_TIMEOUT),                                   IPPROTO_TCP,  FORM_INT },
    { SHARED(TCP_FASTOPEN),                                       IPPROTO_TCP,  FORM_INT },
    { SHARED(TCP_NOTSENT_LOWAT),                                  IPPROTO_TCP,  FORM_INT },
    { SHARED(TCP_FASTOPEN_CONNECT),                               IPPROTO_TCP,  FORM_INT },
    { SHARED(TCP_THIN_LINEAR_TIMEOUTS),                           IPPROTO_TCP,  FORM_INT },
    { SHARED(UDP_CORK),                                           IPPROTO_UDP,  FORM_INT },
    { SHARED(NETLINK_ADD_MEMBERSHIP),                             SOL_NETLINK,  FORM_INT },
    { SHARED(NETLINK_DROP_MEMBERSHIP),                            SOL_NETLINK,  FORM_INT },
    { SHARED(NETLINK_BROADCAST_ERROR),                            SOL_NETLINK,  FORM_INT },
    { SHARED(NETLINK_NO_ENOBUFS),                                 SOL_NETLINK,  FORM_INT },
    { SHARED(NETLINK_CAP_ACK),                                    SOL_NETLINK,  FORM_INT },
    { SHARED(NETLINK_EXT_ACK),                                    SOL_NETLINK,  FORM_INT },
    { SHARED(NETLINK_GET_STRICT_CHK),                             SOL_NETLINK,  FORM_INT },
    { .level = 0 },
};

static const struct control_kind {
    int level, type;
    enum value_form form;
} control_kinds[] = {
    { SOL_SOCKET,   SCM_CREDENTIALS,    FORM_THREE_INTS },
    { SOL_SOCKET,   SO_TIMESTAMP_OLD,   FORM_TIME },
    { SOL_SOCKET,   SO_TIMESTAMPNS_OLD, FORM_TIME },
    { SOL_SOCKET,   SO_TIMESTAMP_NEW,   FORM_TIME64 },
    { SOL_SOCKET,   SO_TIMESTAMPNS_NEW, FORM_TIME64 },
    { IPPROTO_IP,   IP_RECVERR,         FORM_EXTENDED_ERROR },
    { IPPROTO_IPV6, IPV6_RECVERR,       FORM_EXTENDED_ERROR },
    { IPPROTO_IP,   IP_TOS,             FORM_INT },
    { IPPROTO_IP,   IP_TTL,             FORM_INT },
    { IPPROTO_IP,   IP_PKTINFO,         FORM_INT },
    { IPPROTO_IPV6, IPV6_PKTINFO,       FORM_IPV6_AND_INT },
    { IPPROTO_IPV6, IPV6_HOPLIMIT,      FORM_INT },
    { IPPROTO_IPV6, IPV6_TCLASS,        FORM_INT },
};
/* clang-format on */

const struct socket_option *translate_find_option(enum abi_id abi, int level, uint32_t name)
{
    for (const struct socket_option *option = socket_options; option->name.name; option++)
        if (option->level == level && option->name.guest[abi] == name)
            return option;
    return NULL;
}

/* Converts between the guest's byte order and the host's, in either direction. */
static void swap_integer(const struct thread *thread, void *bytes, size_t size)
{
    write_uint(bytes, size, HOST_IS_BIG_ENDIAN, read_uint(bytes, size, thread->process->guest->big_endian));
}

void translate_value(const struct thread *thread, enum value_form form, uint8_t *value, size_t size)
{
    for (size_t i = 0; i < size / INT_SIZE && form >> i; i++)
        if (bit(form, i))
            swap_integer(thread, value + i * INT_SIZE, INT_SIZE);
}

/* Converts all but the family, which must be in the host's byte order. */
static void swap_address(const struct thread *thread, struct socket_address *address)
{
    uint8_t *bytes = (uint8_t *)&address->storage;

    if (address->any.sa_family == AF_INET6)
        swap_integer(thread, &address->ipv6.sin6_scope_id, INT_SIZE);
    if (address->any.sa_family == AF_NETLINK)
        translate_value(thread, FORM_TWO_INTS, bytes + offsetof(struct sockaddr_nl, nl_pid), 2 * INT_SIZE);
}

int translate_read_address(struct thread *thread, uint64_t address, int64_t size, struct socket_address *host)
{
    *host = (struct socket_address){ .size = (socklen_t)size };
    if ((uint64_t)size > sizeof host->storage)
        return -EINVAL;
    if (guest_read(thread, address, &host->storage, size) < 0)
        return -EFAULT;
    swap_integer(thread, &host->any.sa_family, sizeof(sa_family_t));
    swap_address(thread, host);
    return 0;
}

int translate_write_address(struct thread *thread, uint64_t address, uint64_t size_address,
                            const struct socket_address *host)
{
    struct socket_address guest = *host;
    int room = 0;
    if (guest_read_struct(thread, size_address, &int_layout, &room) < 0)
        return -EFAULT;
    if (room < 0)
        return -EINVAL;
    swap_address(thread, &guest);
    swap_integer(thread, &guest.any.sa_family, sizeof(sa_family_t));
    int error = guest_write(thread, address, &guest.storage, MIN((socklen_t)room, guest.size));
    return error < 0 ? error : guest_write_uint(thread, size_address, INT_SIZE, guest.size);
}

static const struct control_kind *find_control_kind(int level, int type)
{
    for (const struct control_kind *kind = control_kinds; kind < control_kinds + COUNT(control_kinds); kind++)
        if (kind->level == level && kind->type == type)
            return kind;
    return NULL;
}

static bool is_time(enum value_form form)
{
    return form == FORM_TIME || form == FORM_TIME64;
}

/* A struct cmsghdr is a word for its length, which counts the header, and then its level and type. */
static unsigned header_size(const struct thread *thread)
{
    return word_size_of(thread) + 2 * INT_SIZE;
}

static int read_files(struct thread *thread, const uint8_t *numbers, size_t size, struct socket_envelope *envelope)
{
    if (envelope->files.count + size / INT_SIZE > SOCKET_MAX_FILES)
        return -EINVAL;
    for (size_t i = 0; i < size / INT_SIZE; i++) {
        uint64_t number = read_uint(numbers + i * INT_SIZE, INT_SIZE, thread->process->guest->big_endian);
        struct file *file = descriptor_file(thread->process, (int64_t)number);
        if (!file)
            return -EBADF;
        *ARRAY_PUSH(&envelope->files) = file_retain(file);
    }
    return 0;
}

static int read_control(struct thread *thread, int level, int type, const uint8_t *data, size_t size,
                        struct socket_envelope *envelope)
{
    const struct control_kind *kind = find_control_kind(level, type);
    if (!kind || is_time(kind->form) || size > SOCKET_MAX_CONTROL_SIZE ||
        envelope->control_count == SOCKET_MAX_CONTROLS)
        return -EINVAL;
    socket_envelope_add_control(envelope, level, type, data, size);
    translate_value(thread, kind->form, envelope->controls[envelope->control_count - 1].data, size);
    return 0;
}

int translate_read_control(struct thread *thread, uint64_t address, uint64_t size, struct socket_envelope *envelope)
{
    const uint8_t *control = memory_host(memory_of(thread), address, size, MEMORY_READ);
    unsigned word = word_size_of(thread), header = header_size(thread);
    bool big_endian = thread->process->guest->big_endian;
    int error = control ? 0 : -EFAULT;

    for (uint64_t offset = 0, length; error == 0 && offset + header <= size; offset += align_up(length, word)) {
        const uint8_t *next = control + offset;
        int level = (int)read_uint(next + word, INT_SIZE, big_endian);
        int type = (int)read_uint(next + word + INT_SIZE, INT_SIZE, big_endian);
        length = read_uint(next, word, big_endian);
        if (length < header || length > size - offset)
            return -EINVAL;
        error = level == SOL_SOCKET && type == SCM_RIGHTS
                    ? read_files(thread, next + header, length - header, envelope)
                    : read_control(thread, level, type, next + header, length - header, envelope);
    }
    return error;
}

/* The part of the guest's buffer that is still free. */
struct control_buffer {
    uint64_t address, room;
};

/* Writes the header of a control message whose data is in place, and moves the buffer past both. */
static void finish_message(struct thread *thread, struct control_buffer *buffer, int level, int type, size_t size)
{
    unsigned word = word_size_of(thread);
    uint64_t length = header_size(thread) + size, used = MIN(align_up(length, word), buffer->room);
    guest_write_word(thread, buffer->address, length);
    guest_write_uint(thread, buffer->address + word, INT_SIZE, level);
    guest_write_uint(thread, buffer->address + word + INT_SIZE, INT_SIZE, type);
    buffer->address += used;
    buffer->room -= used;
}

/* Puts a control message's data in the guest's form, which for a time may be smaller. */
static void translate_control(const struct thread *thread, enum value_form form, struct control_message *message)
{
    if (is_time(form)) {
        unsigned size = translate_time_member_size(thread, form);
        int64_t parts[2];
        memcpy(parts, message->data, sizeof parts);
        for (size_t i = 0; i < COUNT(parts); i++)
            write_uint(message->data + i * size, size, thread->process->guest->big_endian, parts[i]);
        message->size = COUNT(parts) * size;
        return;
    }
    translate_value(thread, form, message->data, message->size);
    if (form == FORM_EXTENDED_ERROR) /* The address of the error's source follows. */
        swap_integer(thread, message->data + sizeof(struct sock_extended_err), sizeof(sa_family_t));
}

/* Adds one control message to the buffer. Returns whether all of it fitted. */
static bool write_control(struct thread *thread, struct control_buffer *buffer, struct control_message message)
{
    const struct control_kind *kind = find_control_kind(message.level, message.type);
    if (!kind || buffer->room < header_size(thread))
        return false;

    translate_control(thread, kind->form, &message);
    size_t size = MIN(message.size, buffer->room - header_size(thread));
    guest_write(thread, buffer->address + header_size(thread), message.data, size);
    finish_message(thread, buffer, message.level, message.type, size);
    return size == message.size;
}

/* Gives each file a descriptor, and lists those in an SCM_RIGHTS message. Returns whether all of them fitted. */
static bool write_files(struct thread *thread, struct control_buffer *buffer, const struct socket_envelope *envelope,
                        bool closes_on_exec)
{
    size_t count = 0;
    for (; count < envelope->files.count && header_size(thread) + (count + 1) * INT_SIZE <= buffer->room; count++) {
        int number = descriptor_add(thread->process, file_retain(envelope->files.items[count]), 0, closes_on_exec);
        if (number < 0)
            break;
        guest_write_uint(thread, buffer->address + header_size(thread) + count * INT_SIZE, INT_SIZE, number);
    }
    if (count > 0)
        finish_message(thread, buffer, SOL_SOCKET, SCM_RIGHTS, count * INT_SIZE);
    return count == envelope->files.count;
}

uint64_t translate_write_control(struct thread *thread, uint64_t address, uint64_t room, bool closes_on_exec,
                                 struct socket_envelope *envelope)
{
    struct control_buffer buffer = { address, memory_span(memory_of(thread), address, room, MEMORY_WRITE) };
    bool is_whole = true;
    for (size_t i = 0; i < envelope->control_count; i++)
        is_whole &= write_control(thread, &buffer, envelope->controls[i]);
    is_whole &= write_files(thread, &buffer, envelope, closes_on_exec);
    envelope->flags |= is_whole ? 0 : MSG_CTRUNC;
    return buffer.address - address;
}
