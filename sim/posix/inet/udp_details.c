/* Converts between a packet's record of its arrival and the control messages of ip(7), ipv6(7) and socket(7). */
#include "sim/posix/inet/udp_details.h"

#include <linux/errqueue.h>
#include <netinet/icmp6.h>
#include <netinet/ip_icmp.h>

#include "sim/posix/inet/options.h"

/* IP_TOS may be a byte. */
static int number_in(const struct control_message *message)
{
    int number = message->data[0];
    if (message->size >= sizeof number)
        memcpy(&number, message->data, sizeof number);
    return number;
}

static bool is_message(const struct control_message *message, int level, int type)
{
    return message->level == level && message->type == type;
}

void udp_details_read(const struct socket_envelope *envelope, struct packet_arrival *arrival)
{
    for (size_t i = 0; i < envelope->control_count; i++) {
        const struct control_message *message = &envelope->controls[i];
        if (is_message(message, IPPROTO_IP, IP_TTL) || is_message(message, IPPROTO_IPV6, IPV6_HOPLIMIT)) {
            arrival->hop_limit = number_in(message) < 0 ? arrival->hop_limit : number_in(message);
        } else if (is_message(message, IPPROTO_IP, IP_TOS) || is_message(message, IPPROTO_IPV6, IPV6_TCLASS)) {
            arrival->traffic_class = MAX(number_in(message), 0);
        } else if (is_message(message, IPPROTO_IP, IP_PKTINFO)) {
            struct in_pktinfo info;
            memcpy(&info, message->data, sizeof info);
            arrival->destination = address_from_ipv4(info.ipi_spec_dst);
            arrival->interface = info.ipi_ifindex;
        } else if (is_message(message, IPPROTO_IPV6, IPV6_PKTINFO)) {
            struct in6_pktinfo info;
            memcpy(&info, message->data, sizeof info);
            arrival->destination = info.ipi6_addr;
            arrival->interface = (int)info.ipi6_ifindex;
        }
    }
}

void udp_details_write(const struct inet_socket *receiver, const struct packet_arrival *arrival,
                       struct socket_envelope *envelope)
{
    bool is_ipv4 = IN6_IS_ADDR_V4MAPPED(&arrival->destination);
    struct in_addr ipv4 = address_to_ipv4(&arrival->destination);
    struct in_pktinfo ipv4_info = { arrival->interface, ipv4, ipv4 };
    struct in6_pktinfo ipv6_info = { arrival->destination, arrival->interface };
    int hop_limit = arrival->hop_limit, traffic_class = arrival->traffic_class;
    /* clang-format off */
    const struct {
        bool applies;
        int level, option, type;
        const void *data;
        size_t size;
    } details[] = {
        { true,     IPPROTO_IPV6, IPV6_RECVPKTINFO,  IPV6_PKTINFO,  &ipv6_info,              sizeof ipv6_info },
        { !is_ipv4, IPPROTO_IPV6, IPV6_RECVHOPLIMIT, IPV6_HOPLIMIT, &hop_limit,              sizeof(int) },
        { !is_ipv4, IPPROTO_IPV6, IPV6_RECVTCLASS,   IPV6_TCLASS,   &traffic_class,          sizeof(int) },
        { is_ipv4,  IPPROTO_IP,   IP_PKTINFO,        IP_PKTINFO,    &ipv4_info,              sizeof ipv4_info },
        { is_ipv4,  IPPROTO_IP,   IP_RECVTTL,        IP_TTL,        &hop_limit,              sizeof(int) },
        { is_ipv4,  IPPROTO_IP,   IP_RECVTOS,        IP_TOS,        &arrival->traffic_class, 1 },
    };
    /* clang-format on */

    for (size_t i = 0; i < COUNT(details); i++)
        if (details[i].applies && inet_option_is_on(receiver, details[i].level, details[i].option))
            socket_envelope_add_control(envelope, details[i].level, details[i].type, details[i].data, details[i].size);
}

void udp_details_write_refusal(const struct inet_socket *sender, const struct packet_arrival *arrival,
                               struct socket_envelope *envelope)
{
    struct endpoint closed = { .address = arrival->destination };
    struct socket_address offender = endpoint_to_address(&closed, sender->family);
    bool is_ipv4 = endpoint_is_ipv4(&closed);
    struct {
        struct sock_extended_err error;
        struct sockaddr_in6 offender;
    } report = { .offender = offender.ipv6 };

    report.error.ee_errno = ECONNREFUSED;
    report.error.ee_origin = is_ipv4 ? SO_EE_ORIGIN_ICMP : SO_EE_ORIGIN_ICMP6;
    report.error.ee_type = is_ipv4 ? ICMP_DEST_UNREACH : ICMP6_DST_UNREACH;
    report.error.ee_code = is_ipv4 ? ICMP_PORT_UNREACH : ICMP6_DST_UNREACH_NOPORT;
    if (sender->family == AF_INET)
        socket_envelope_add_control(envelope, IPPROTO_IP, IP_RECVERR, &report, sizeof report.error + offender.size);
    else
        socket_envelope_add_control(envelope, IPPROTO_IPV6, IPV6_RECVERR, &report, sizeof report);
}
