/* UDP over the loopback interface, by udp(7) and ip(7). */
#pragma once

#include "common.h"

#include <linux/errqueue.h>

static char datagram[65508];

static ssize_t send_to(int fd, const char *text, int flags, struct address name)
{
    return sendto(fd, text, strlen(text), flags, &name.any, name.size);
}

/* Receives a datagram, and gives the data of its control message of this type. */
static int control_of(int fd, int flags, int type, void *data, size_t size)
{
    union {
        struct cmsghdr alignment;
        char bytes[256];
    } control;
    struct msghdr header = { .msg_control = &control, .msg_controllen = sizeof control };
    CHECK(recvmsg(fd, &header, flags) == 0);
    for (struct cmsghdr *message = CMSG_FIRSTHDR(&header); message; message = CMSG_NXTHDR(&header, message))
        if (message->cmsg_type == type && message->cmsg_len == CMSG_LEN(size))
            return memcpy(data, CMSG_DATA(message), size) != NULL;
    return 0;
}

static void datagrams(void)
{
    int server = bound(SOCK_DGRAM, "127.0.0.1"), client = socket(AF_INET, SOCK_DGRAM, 0);
    struct address name = name_of(server), sender = { .size = sizeof sender.ipv6 };
    CHECK_FAILS(write(client, "x", 1), EDESTADDRREQ);
    CHECK_FAILS(sendto(client, datagram, 65508, 0, &name.any, name.size), EMSGSIZE);
    CHECK_FAILS(listen(server, 1), EOPNOTSUPP);
    CHECK_FAILS(bind_to(socket(AF_INET, SOCK_DGRAM, 0), name), EADDRINUSE);
    CHECK(send_to(client, "first", 0, name) == 5 && send_to(client, "", 0, name) == 0);
    CHECK(awaited(server, POLLIN) && count_of(server, FIONREAD) == 5);
    CHECK(recv(server, datagram, 1, MSG_PEEK | MSG_TRUNC) == 5);
    CHECK(recvfrom(server, datagram, 2, 0, &sender.any, &sender.size) == 2 && recv(server, datagram, 9, 0) == 0);
    CHECK(same_address(sender, address("127.0.0.1", port_of(client))));
    CHECK(send_to(client, "one ", MSG_MORE, name) == 4 && send_to(client, "piece", 0, name) == 5);
    CHECK(recv(server, datagram, 99, 0) == 9);

    /* A connected socket hears only its peer. */
    CHECK(connect_to(client, name) == 0 && send_to(bound(SOCK_DGRAM, "127.0.0.1"), "stranger", 0, sender) == 8);
    CHECK(send_to(server, "peer", 0, sender) == 4 && recv(client, datagram, 99, 0) == 4);

    struct iovec parts[3] = { { datagram, 1 }, { datagram, 2 }, { datagram, 3 } };
    struct mmsghdr many[3] = { 0 };
    for (int i = 0; i < 3; i++)
        many[i].msg_hdr = (struct msghdr){ .msg_iov = &parts[i], .msg_iovlen = 1 };
    CHECK(sendmmsg(client, many, 3, 0) == 3 && recvmmsg(server, many, 3, 0, NULL) == 3 && many[2].msg_len == 3);

    /* A full buffer loses datagrams, and the sender never knows. */
    int kept = 0;
    CHECK(set_option(server, SOL_SOCKET, SO_RCVBUF, 4096) == 0);
    for (int i = 0; i < 100; i++)
        CHECK(sends(client, "flood"));
    while (recv(server, datagram, 99, MSG_DONTWAIT) == 5)
        kept++;
    CHECK(kept > 0 && kept < 50);
}

static void refusals(void)
{
    /* A socket that is connected to itself holds a port, and is closed to all others. */
    int holder = bound(SOCK_DGRAM, "127.0.0.1"), client = socket(AF_INET, SOCK_DGRAM, 0);
    struct address closed = name_of(holder);
    CHECK(connect_to(holder, closed) == 0 && send_to(client, "x", 0, closed) == 1 && events_of(client, 0) == POLLOUT);
    CHECK(connect_to(client, closed) == 0 && sends(client, "x") && awaited(client, 0) == POLLERR);
    CHECK_FAILS(read(client, datagram, 1), ECONNREFUSED);
    CHECK(sends(client, "x") && awaited(client, 0) == POLLERR);
    CHECK_FAILS(write(client, "x", 1), ECONNREFUSED);

    struct {
        struct sock_extended_err error;
        struct sockaddr_in offender;
    } report;
    CHECK(set_option(client, IPPROTO_IP, IP_RECVERR, 1) == 0 && sends(client, "x") && awaited(client, 0) == POLLERR);
    CHECK(control_of(client, MSG_ERRQUEUE, IP_RECVERR, &report, sizeof report) && events_of(client, 0) == POLLOUT);
    CHECK(report.error.ee_errno == ECONNREFUSED && report.error.ee_origin == SO_EE_ORIGIN_ICMP);
    CHECK(report.offender.sin_family == AF_INET);

    CHECK(connect(client, &(struct sockaddr){ AF_UNSPEC }, sizeof(struct sockaddr)) == 0 && port_of(client) == 0);
}

static void details(void)
{
    int server = bound(SOCK_DGRAM, "127.0.0.7"), client = connected(SOCK_DGRAM, name_of(server)), hops = 0;
    struct in_pktinfo info;
    struct timeval time;
    CHECK(set_option(server, IPPROTO_IP, IP_PKTINFO, 1) == 0 && set_option(server, IPPROTO_IP, IP_RECVTTL, 1) == 0);
    CHECK(set_option(server, SOL_SOCKET, SO_TIMESTAMP, 1) == 0 && set_option(client, IPPROTO_IP, IP_TTL, 5) == 0);
    double before = now(CLOCK_REALTIME);
    CHECK(sends(client, "x") && control_of(server, MSG_PEEK, IP_PKTINFO, &info, sizeof info));
    CHECK(info.ipi_ifindex == 1 && info.ipi_addr.s_addr == inet_addr("127.0.0.7"));
    CHECK(control_of(server, MSG_PEEK, IP_TTL, &hops, sizeof hops) && hops == 5);
    CHECK(control_of(server, 0, SCM_TIMESTAMP, &time, sizeof time));
    CHECK(time.tv_sec + time.tv_usec / 1e6 > before - 1e-3 && time.tv_sec <= now(CLOCK_REALTIME));
}

static void ipv6_datagrams(void)
{
    int server = bound(SOCK_DGRAM, "::1"), client = socket(AF_INET6, SOCK_DGRAM, 0);
    struct in6_pktinfo info;
    CHECK(set_option(server, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1) == 0 && send_to(client, "x", 0, name_of(server)) == 1);
    CHECK(control_of(server, 0, IPV6_PKTINFO, &info, sizeof info) && IN6_IS_ADDR_LOOPBACK(&info.ipi6_addr));

    struct address sender = { .size = sizeof sender.ipv6 };
    server = bound(SOCK_DGRAM, "127.0.0.1");
    CHECK(send_to(client, "x", 0, name_of(server)) == 1 && yields(server, "x"));
    CHECK(send_to(server, "y", 0, address("127.0.0.1", port_of(client))) == 1);
    CHECK(recvfrom(client, datagram, 9, 0, &sender.any, &sender.size) == 1);
    CHECK(same_address(sender, address("::ffff:127.0.0.1", port_of(server))));
}

static void udp(void)
{
    datagrams();
    refusals();
    details();
    if (getenv("HAS_IPV6"))
        ipv6_datagrams();
}
