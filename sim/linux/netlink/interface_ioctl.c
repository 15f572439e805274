/* Answers SIOCGIFCONF and its kin in a struct ifreq of the guest's: a name, and then a union of all the answers. */
#include "sim/linux/netlink/interface_ioctl.h"

#include <linux/sockios.h>

#include "sim/linux/netlink/interfaces.h"
#include "sim/os/abi/marshal.h"

enum {
    NARROW_REQUEST_SIZE = 32,
    WIDE_REQUEST_SIZE = 40,
    IPV4_ADDRESS_OFFSET = offsetof(struct sockaddr_in, sin_addr),
};

struct request {
    char name[IFNAMSIZ];
    uint8_t answer[WIDE_REQUEST_SIZE - IFNAMSIZ];
};

static bool is_question(uint32_t request)
{
    static const uint32_t questions[] = {
        SIOCGIFCONF, SIOCGIFNAME,    SIOCGIFINDEX,   SIOCGIFFLAGS,   SIOCGIFMTU,    SIOCGIFHWADDR, SIOCGIFTXQLEN,
        SIOCGIFADDR, SIOCGIFDSTADDR, SIOCGIFBRDADDR, SIOCGIFNETMASK, SIOCGIFMETRIC, SIOCGIFMAP,    SIOCETHTOOL,
    };
    for (size_t i = 0; i < COUNT(questions); i++)
        if (questions[i] == request)
            return true;
    return false;
}

static bool is_change(uint32_t request)
{
    static const uint32_t changes[] = {
        SIOCSIFNAME,    SIOCSIFFLAGS,   SIOCSIFMTU,    SIOCSIFHWADDR, SIOCSIFTXQLEN, SIOCSIFADDR, SIOCSIFDSTADDR,
        SIOCSIFBRDADDR, SIOCSIFNETMASK, SIOCSIFMETRIC, SIOCSIFMAP,    SIOCADDRT,     SIOCDELRT,
    };
    for (size_t i = 0; i < COUNT(changes); i++)
        if (changes[i] == request)
            return true;
    return false;
}

bool interface_ioctl_handles(const struct file *file, uint32_t request)
{
    return file->operations->socket && (is_question(request) || is_change(request));
}

static size_t request_size(const struct thread *thread)
{
    return word_size_of(thread) == 8 ? WIDE_REQUEST_SIZE : NARROW_REQUEST_SIZE;
}

static int answer_number(const struct thread *thread, struct request *request, unsigned size, uint64_t number)
{
    write_uint(request->answer, size, thread->process->guest->big_endian, number);
    return 0;
}

static int answer_address(const struct thread *thread, struct request *request, struct ip_address address)
{
    memset(request->answer, 0, sizeof(struct sockaddr_in));
    memcpy(request->answer + IPV4_ADDRESS_OFFSET, address.bytes, sizeof(struct in_addr));
    return answer_number(thread, request, sizeof(sa_family_t), AF_INET);
}

/* A struct ifconf is a length, and a pointer in the next word. With a null pointer, it asks for the length needed. */
static int list_addresses(struct thread *thread, const struct interfaces *interfaces, uint64_t argument)
{
    uint64_t room, buffer, used = 0, size = request_size(thread);
    if (guest_read_uint(thread, argument, sizeof(int), &room) < 0 ||
        guest_read_word(thread, argument + word_size_of(thread), &buffer) < 0)
        return -EFAULT;

    ARRAY_FOR_EACH (address, &interfaces->addresses) {
        struct request request = { 0 };
        if (address->local.family != AF_INET || (buffer && (int64_t)(used + size) > (int32_t)room))
            continue;
        memcpy(request.name, address->label, sizeof request.name);
        answer_address(thread, &request, address->local);
        if (buffer && guest_write(thread, buffer + used, &request, size) < 0)
            return -EFAULT;
        used += size;
    }
    return guest_write_uint(thread, argument, sizeof(int), used);
}

/* The IPv4 address with the request's label: the one that the request holds, or else the first. */
static const struct interface_address *find_address(const struct interfaces *interfaces, const struct request *request)
{
    const struct interface_address *found = NULL;

    ARRAY_FOR_EACH (address, &interfaces->addresses)
        if (address->local.family == AF_INET && strcmp(address->label, request->name) == 0 &&
            (!found ||
             memcmp(address->local.bytes, request->answer + IPV4_ADDRESS_OFFSET, sizeof(struct in_addr)) == 0))
            found = address;
    return found;
}

static int tell_address(const struct thread *thread, const struct interface *link,
                        const struct interface_address *address, uint32_t question, struct request *request)
{
    const struct ip_address all_ones = { AF_INET, { 0xff, 0xff, 0xff, 0xff } };
    bool has_far_end = link->flags & IFF_POINTOPOINT;

    if (!address)
        return -EADDRNOTAVAIL;
    if (question == SIOCGIFNETMASK)
        return answer_address(thread, request, ip_address_prefix(all_ones, address->prefix_length));
    if (question == SIOCGIFBRDADDR)
        return answer_address(thread, request,
                              has_far_end || !address->other.family ? (struct ip_address){ 0 } : address->other);
    return answer_address(thread, request, question == SIOCGIFDSTADDR && has_far_end ? address->other : address->local);
}

static int tell(const struct thread *thread, const struct interfaces *interfaces, uint32_t question,
                struct request *request)
{
    char name[IFNAMSIZ];
    /* A label such as eth0:1 stands for its interface. */
    snprintf(name, sizeof name, "%.*s", (int)strcspn(request->name, ":"), request->name);
    int index = (int)read_uint(request->answer, sizeof(int), thread->process->guest->big_endian);
    const struct interface *link = question == SIOCGIFNAME ? interfaces_find_by_index(interfaces, index)
                                                           : interfaces_find_by_name(interfaces, name);
    if (!link)
        return -ENODEV;

    switch (question) {
    case SIOCGIFNAME:
        memcpy(request->name, link->name, sizeof request->name);
        return 0;
    case SIOCGIFINDEX:
        return answer_number(thread, request, sizeof(int), link->index);
    case SIOCGIFFLAGS:
        return answer_number(thread, request, sizeof(short), link->flags);
    case SIOCGIFMTU:
        return answer_number(thread, request, sizeof(int), link->mtu);
    case SIOCGIFTXQLEN:
        return answer_number(thread, request, sizeof(int), link->queue_length);
    case SIOCGIFHWADDR:
        memset(request->answer, 0, sizeof(struct sockaddr));
        memcpy(request->answer + sizeof(sa_family_t), link->address, link->address_size);
        return answer_number(thread, request, sizeof(sa_family_t), link->type);
    case SIOCGIFMETRIC:
    case SIOCGIFMAP:
        memset(request->answer, 0, sizeof request->answer);
        return 0;
    case SIOCETHTOOL:
        return -EOPNOTSUPP;
    default:
        return tell_address(thread, link, find_address(interfaces, request), question, request);
    }
}

static int answer_in_place(struct thread *thread, const struct interfaces *interfaces, uint32_t question,
                           uint64_t argument)
{
    struct request request = { 0 };
    int error = guest_read(thread, argument, &request, request_size(thread));

    request.name[IFNAMSIZ - 1] = '\0';
    if (error == 0)
        error = tell(thread, interfaces, question, &request);
    return error < 0 ? error : guest_write(thread, argument, &request, request_size(thread));
}

int interface_ioctl(struct thread *thread, uint32_t request, uint64_t argument)
{
    if (is_change(request))
        return memory_allows(memory_of(thread), argument, request_size(thread), MEMORY_READ) ? -EPERM : -EFAULT;

    struct interfaces interfaces = interfaces_read(kernel_of(thread));
    int error = request == SIOCGIFCONF ? list_addresses(thread, &interfaces, argument)
                                       : answer_in_place(thread, &interfaces, request, argument);
    interfaces_free(&interfaces);
    return error;
}
