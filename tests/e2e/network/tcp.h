/* TCP over the loopback interface, by tcp(7) and socket(7). */
#pragma once

#include "common.h"

#include <sys/sendfile.h>

static char bulk[1 << 16];

static void connecting(void)
{
    int listener = bound(SOCK_STREAM, "127.0.0.1"), client = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    struct address name = name_of(listener), peer = { .size = sizeof peer.ipv6 };
    CHECK(events_of(client, 0) == (POLLOUT | POLLHUP) && port_of(client) == 0);
    CHECK_FAILS(read(client, bulk, 1), ENOTCONN);
    CHECK_FAILS(send(client, "x", 1, MSG_NOSIGNAL), EPIPE);
    CHECK_FAILS(accept(listener, NULL, NULL), EINVAL);
    CHECK_FAILS(connect_to(socket(AF_INET, SOCK_STREAM, 0), name), ECONNREFUSED);
    CHECK_FAILS(connect_to(client, name), EINPROGRESS);
    CHECK(awaited(client, POLLOUT) == (POLLOUT | POLLERR | POLLHUP));
    CHECK(option(client, SOL_SOCKET, SO_ERROR) == ECONNREFUSED && option(client, SOL_SOCKET, SO_ERROR) == 0);
    CHECK_FAILS(connect_to(client, name), ECONNABORTED);

    CHECK(listen(listener, 1) == 0 && option(listener, SOL_SOCKET, SO_ACCEPTCONN) == 1 && events_of(listener, 0) == 0);
    CHECK_FAILS(connect_to(client, name), EINPROGRESS);
    CHECK(awaited(client, POLLOUT) == POLLOUT && connect_to(client, name) == 0);
    CHECK_FAILS(connect_to(client, name), EISCONN);
    CHECK_FAILS(listen(client, 1), EINVAL);
    int server = accept(listener, &peer.any, &peer.size);
    CHECK(same_address(peer, name_of(client)) && same_address(name, name_of(server)));

    /* A backlog of 1 holds two connections. A third is not refused, but goes unanswered. */
    int first = connected(SOCK_STREAM, name), third = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    connected(SOCK_STREAM, name);
    CHECK_FAILS(connect_to(third, name), EINPROGRESS);
    CHECK(events_of(third, 5) == 0);
    CHECK_FAILS(connect_to(third, name), EALREADY);
    CHECK(close(third) == 0 && close(listener) == 0);
    CHECK_FAILS(read(first, bulk, 1), ECONNRESET);
}

static void closing(void)
{
    struct connection pair = connection();
    CHECK(sends(pair.client, "last") && shutdown(pair.client, SHUT_WR) == 0);
    CHECK(awaited(pair.server, POLLRDHUP) == POLLRDHUP && yields(pair.server, "last") && is_at_end(pair.server));
    CHECK_FAILS(send(pair.client, "x", 1, MSG_NOSIGNAL), EPIPE);
    CHECK(sends(pair.server, "reply") && close(pair.server) == 0 && awaited(pair.client, 0) == POLLHUP);
    CHECK(yields(pair.client, "reply") && is_at_end(pair.client));
    CHECK_FAILS(shutdown(pair.client, SHUT_RD), ENOTCONN);

    /* The first write to a closed peer succeeds, and draws a reset. */
    pair = connection();
    catch_signal(SIGPIPE, 0);
    CHECK(close(pair.server) == 0 && is_at_end(pair.client) && sends(pair.client, "x"));
    CHECK(awaited(pair.client, 0) == (POLLERR | POLLHUP) && signals_seen == 0);
    CHECK_FAILS(write(pair.client, "x", 1), EPIPE);
    CHECK(signals_seen == 1);

    pair = connection();
    CHECK(sends(pair.client, "unread") && sends(pair.server, "early") && awaited(pair.server, POLLIN));
    CHECK(close(pair.server) == 0 && awaited(pair.client, 0) == (POLLERR | POLLHUP) && yields(pair.client, "early"));
    CHECK_FAILS(read(pair.client, bulk, 1), ECONNRESET);
    CHECK(is_at_end(pair.client));
    CHECK_FAILS(getpeername(pair.client, (void *)bulk, &(socklen_t){ 16 }), ENOTCONN);

    pair = connection();
    CHECK(setsockopt(pair.server, SOL_SOCKET, SO_LINGER, &(struct linger){ 1, 0 }, sizeof(struct linger)) == 0);
    CHECK(close(pair.server) == 0 && awaited(pair.client, 0));
    CHECK_FAILS(write(pair.client, "x", 1), ECONNRESET);
    CHECK(signals_seen == 1);

    /* Shutting a listener down ends an accept. */
    int listener = listening("127.0.0.1");
    pid_t waiter = CHILD(CHECK_FAILS(accept(listener, NULL, NULL), EINVAL));
    nap();
    CHECK(shutdown(listener, SHUT_RD) == 0 && status_of(waiter) == 0);
}

static void receiving(void)
{
    struct connection pair = connection();
    struct timeval moment = { .tv_usec = 8000 };
    CHECK(sends(pair.client, "abcdef") && recv(pair.server, bulk, 3, MSG_PEEK) == 3);
    CHECK(count_of(pair.server, FIONREAD) == 6 && recv(pair.server, bulk + 3, 2, MSG_TRUNC) == 2 && bulk[3] == 0);
    pid_t writer = CHILD(nap(), sends(pair.client, "gh"), nap(), sends(pair.client, "ij"));
    CHECK(recv(pair.server, bulk, 6, MSG_PEEK | MSG_WAITALL) == 6);
    CHECK(recv(pair.server, bulk, 8, MSG_WAITALL) == 8 && memcmp(bulk, "cdefghij", 8) == 0 && status_of(writer) == 0);
    CHECK_FAILS(recv(pair.server, bulk, 1, MSG_DONTWAIT), EAGAIN);
    CHECK(setsockopt(pair.server, SOL_SOCKET, SO_RCVTIMEO, &moment, sizeof moment) == 0);
    CHECK_FAILS(read(pair.server, bulk, 1), EAGAIN);

    CHECK(set_option(pair.client, SOL_SOCKET, SO_RCVLOWAT, 3) == 0 && sends(pair.server, "12"));
    CHECK(events_of(pair.client, 0) == POLLOUT && sends(pair.server, "3") && awaited(pair.client, POLLIN));
    hang_up(pair);
}

static void urgent_data(void)
{
    struct connection pair = connection();
    CHECK_FAILS(recv(pair.server, bulk, 1, MSG_OOB), EINVAL);
    CHECK(set_option(pair.client, IPPROTO_TCP, TCP_NODELAY, 1) == 0);
    CHECK(send(pair.client, "ab!", 3, MSG_OOB) == 3 && sends(pair.client, "cd"));
    CHECK(awaited(pair.server, POLLPRI) == POLLPRI && sockatmark(pair.server) == 0);
    CHECK(read(pair.server, bulk, 9) == 2 && sockatmark(pair.server) == 1);
    CHECK(recv(pair.server, bulk, 9, MSG_OOB) == 1 && bulk[0] == '!' && yields(pair.server, "cd"));
    CHECK(set_option(pair.server, SOL_SOCKET, SO_OOBINLINE, 1) == 0 && send(pair.client, "e?", 2, MSG_OOB) == 2);
    CHECK(yields(pair.server, "e?"));
    hang_up(pair);
}

static void corks_and_deferrals(void)
{
    int listener = listening("127.0.0.1");
    CHECK(set_option(listener, IPPROTO_TCP, TCP_DEFER_ACCEPT, 30) == 0);
    CHECK(option(listener, IPPROTO_TCP, TCP_DEFER_ACCEPT) == 31);
    int client = connected(SOCK_STREAM, name_of(listener));
    CHECK(events_of(listener, 2) == 0 && sends(client, "GET") && awaited(listener, POLLIN));
    int server = accept(listener, NULL, NULL);

    CHECK(yields(server, "GET") && send(server, "head", 4, MSG_MORE) == 4 && sends(server, "body"));
    CHECK(read(client, bulk, 99) == 8 && set_option(server, IPPROTO_TCP, TCP_CORK, 1) == 0);
    CHECK(sends(server, "a") && sends(server, "b") && set_option(server, IPPROTO_TCP, TCP_CORK, 0) == 0);
    CHECK(read(client, bulk, 99) == 2);

    struct address name = name_of(listener);
    client = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(sendto(client, "fast", 4, MSG_FASTOPEN, &name.any, name.size) == 4);
    CHECK(yields(accept(listener, NULL, NULL), "fast"));
}

static int edges(int epoll, int timeout)
{
    struct epoll_event event = { 0 };
    epoll_wait(epoll, &event, 1, timeout);
    return event.events;
}

static void buffers_and_edges(void)
{
    struct connection pair = connection();
    int epoll = epoll_create1(0);
    struct epoll_event interest = { EPOLLIN | EPOLLOUT | EPOLLRDHUP | EPOLLET };
    CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, pair.client, &interest) == 0 && edges(epoll, 0) == EPOLLOUT);
    CHECK(edges(epoll, 0) == 0 && sends(pair.server, "a") && edges(epoll, PATIENCE) == (EPOLLIN | EPOLLOUT));
    CHECK(edges(epoll, 0) == 0 && yields(pair.client, "a"));

    long queued = 0;
    CHECK(set_option(pair.client, SOL_SOCKET, SO_SNDBUF, 50000) == 0);
    CHECK(option(pair.client, SOL_SOCKET, SO_SNDBUF) == 100000);
    for (long count = 0; count >= 0; count = send(pair.client, bulk, sizeof bulk, MSG_DONTWAIT))
        queued += count;
    CHECK(errno == EAGAIN && queued > 50000 && queued < 1000000 && count_of(pair.client, TIOCOUTQ) > 0);
    for (long count = 1; queued > 0 && count > 0; queued -= count)
        count = read(pair.server, bulk, sizeof bulk);
    CHECK(queued == 0 && edges(epoll, PATIENCE) == EPOLLOUT);
    CHECK(shutdown(pair.server, SHUT_WR) == 0 && edges(epoll, PATIENCE) == (EPOLLIN | EPOLLOUT | EPOLLRDHUP));
    hang_up(pair);
}

static void copying(void)
{
    struct connection pair = connection();
    int ends[2], file = memfd_create("text", 0);
    CHECK(sends(file, "0123456789") && pipe(ends) == 0 && sendfile(pair.client, file, &(off_t){ 2 }, 5) == 5);
    CHECK(splice(pair.server, NULL, ends[1], NULL, 99, 0) == 5 && splice(ends[0], NULL, pair.server, NULL, 99, 0) == 5);
    CHECK(yields(pair.client, "23456"));
    hang_up(pair);
}

static int with_option(int level, int name, int family)
{
    int fd = socket(family, SOCK_STREAM, 0);
    CHECK(set_option(fd, level, name, 1) == 0);
    return fd;
}

static void sharing_ports(void)
{
    int listener = with_option(SOL_SOCKET, SO_REUSEADDR, AF_INET), plain = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(bind_to(listener, address("127.0.0.1", 0)) == 0 && listen(listener, 1) == 0);
    struct address name = name_of(listener);
    CHECK_FAILS(bind_to(listener, name), EINVAL);
    CHECK_FAILS(bind_to(plain, address("0.0.0.0", port_of(listener))), EADDRINUSE);
    CHECK_FAILS(bind_to(with_option(SOL_SOCKET, SO_REUSEADDR, AF_INET), name), EADDRINUSE);
    CHECK(bind_to(socket(AF_INET, SOCK_STREAM, 0), address("127.0.0.2", port_of(listener))) == 0);

    /* The end that closes first keeps its port in TIME-WAIT. */
    int client = connected(SOCK_STREAM, name);
    CHECK(close(accept(listener, NULL, NULL)) == 0 && is_at_end(client) && close(client) == 0 && close(listener) == 0);
    CHECK_FAILS(bind_to(plain, name), EADDRINUSE);
    CHECK(bind_to(with_option(SOL_SOCKET, SO_REUSEADDR, AF_INET), name) == 0);

    int group[2];
    name = address("127.0.0.1", 0);
    for (int i = 0; i < 2; i++) {
        group[i] = with_option(SOL_SOCKET, SO_REUSEPORT, AF_INET);
        CHECK(bind_to(group[i], name) == 0 && listen(group[i], 64) == 0);
        name = name_of(group[i]);
    }
    for (int i = 0; i < 40; i++)
        close(connected(SOCK_STREAM, name));
    CHECK(events_of(group[0], 0) == POLLIN && events_of(group[1], 0) == POLLIN);
}

static void both_families(void)
{
    int dual = socket(AF_INET6, SOCK_STREAM, 0), single = with_option(IPPROTO_IPV6, IPV6_V6ONLY, AF_INET6);
    CHECK(set_option(dual, IPPROTO_IPV6, IPV6_V6ONLY, 0) == 0 && bind_to(dual, address("::", 0)) == 0);
    int port = port_of(dual);
    CHECK(listen(dual, 4) == 0);
    CHECK_FAILS(set_option(dual, IPPROTO_IPV6, IPV6_V6ONLY, 1), EINVAL);
    CHECK_FAILS(bind_to(socket(AF_INET, SOCK_STREAM, 0), address("127.0.0.1", port)), EADDRINUSE);
    int client = connected(SOCK_STREAM, address("127.0.0.9", port));
    CHECK(same_address(name_of(accept(dual, NULL, NULL)), address("::ffff:127.0.0.9", port)));
    CHECK(same_address(name_of(client), address("127.0.0.1", port_of(client))));
    connected(SOCK_STREAM, address("::", port));
    CHECK(same_address(name_of(accept(dual, NULL, NULL)), address("::1", port)));

    CHECK_FAILS(connect_to(single, address("::ffff:127.0.0.1", port)), ENETUNREACH);
    int ipv4 = bound(SOCK_STREAM, "127.0.0.1");
    CHECK(bind_to(single, address("::", port_of(ipv4))) == 0 && listen(single, 1) == 0);
    CHECK_FAILS(connect_to(socket(AF_INET, SOCK_STREAM, 0), name_of(ipv4)), ECONNREFUSED);
}

static void tcp_options(void)
{
    int listener = listening("127.0.0.1");
    struct tcp_info info;
    char name[16] = "";
    CHECK(option(listener, SOL_SOCKET, SO_PROTOCOL) == IPPROTO_TCP && option(listener, IPPROTO_TCP, TCP_MAXSEG) == 536);
    CHECK(set_option(listener, SOL_SOCKET, SO_KEEPALIVE, 7) == 0 && set_option(listener, IPPROTO_IP, IP_TTL, 9) == 0);
    CHECK(set_option(listener, IPPROTO_TCP, TCP_KEEPINTVL, 5) == 0);
    CHECK(set_option(listener, IPPROTO_TCP, TCP_FASTOPEN, 8) == 0 && option(listener, IPPROTO_TCP, TCP_FASTOPEN) == 8);
    CHECK_FAILS(set_option(listener, IPPROTO_TCP, TCP_KEEPCNT, 128), EINVAL);
    CHECK_FAILS(set_option(listener, IPPROTO_IP, IP_TTL, 256), EINVAL);
    CHECK_FAILS(set_option(listener, IPPROTO_IPV6, IPV6_V6ONLY, 1), ENOPROTOOPT);
    CHECK_FAILS(setsockopt(listener, IPPROTO_TCP, TCP_CONGESTION, "none", 4), ENOENT);
    CHECK(setsockopt(listener, IPPROTO_TCP, TCP_CONGESTION, "reno", 4) == 0);
    CHECK(getsockopt(listener, IPPROTO_TCP, TCP_CONGESTION, name, &(socklen_t){ 16 }) == 0 && !strcmp(name, "reno"));

    connected(SOCK_STREAM, name_of(listener));
    CHECK(awaited(listener, POLLIN) && count_of(listener, FIONREAD) == -EINVAL);
    CHECK(getsockopt(listener, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){ sizeof info }) == 0);
    CHECK(info.tcpi_state == TCP_LISTEN && info.tcpi_unacked == 1 && info.tcpi_sacked == 64);
    int server = accept(listener, NULL, NULL);
    CHECK(option(server, SOL_SOCKET, SO_KEEPALIVE) == 1 && option(server, IPPROTO_TCP, TCP_KEEPINTVL) == 5);
    CHECK(getsockopt(server, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){ sizeof info }) == 0);
    CHECK(info.tcpi_state == TCP_ESTABLISHED && info.tcpi_pmtu == 65535);
}

static void tcp(void)
{
    connecting();
    closing();
    receiving();
    urgent_data();
    corks_and_deferrals();
    buffers_and_edges();
    copying();
    sharing_ports();
    tcp_options();
    if (getenv("HAS_IPV6"))
        both_families();
}
