/* Guests that meet host programs, or wait. test_network.py plays the host's part. */
#pragma once

#include "common.h"

#include <dirent.h>
#include <linux/netlink.h>
#include <net/if.h>
#include <netdb.h>

static void tell_port(int fd)
{
    printf("%d\n", port_of(fd));
    fflush(stdout);
}

static void echo_once(int fd)
{
    char bytes[64];
    struct address sender = { .size = sizeof sender.ipv6 };
    ssize_t count = recvfrom(fd, bytes, sizeof bytes, 0, &sender.any, &sender.size);
    CHECK(count > 0 && sendto(fd, bytes, count, 0, sender.size ? &sender.any : NULL, sender.size) == count);
}

/* A server that wakes ten times a second. It tells its port, serves one client, and tells how long it ran. */
static void serve(int type)
{
    double start = now(CLOCK_MONOTONIC);
    int fd = type == SOCK_STREAM ? listening("127.0.0.1") : bound(type, "127.0.0.1");
    tell_port(fd);
    while (poll(&(struct pollfd){ fd, POLLIN }, 1, 100) == 0)
        continue;
    echo_once(type == SOCK_STREAM ? accept(fd, NULL, NULL) : fd);
    printf("%.0f\n", now(CLOCK_MONOTONIC) - start);
}

/* As serve, but it waits in accept with no timer, or with O_NONBLOCK it looks and sleeps in turn. */
static void serve_by_accepting(int flags)
{
    double start = now(CLOCK_MONOTONIC);
    int listener = listening("127.0.0.1"), fd;
    tell_port(listener);
    fcntl(listener, F_SETFL, flags);
    while ((fd = accept(listener, NULL, NULL)) < 0)
        usleep(10000);
    echo_once(fd);
    printf("%.0f\n", now(CLOCK_MONOTONIC) - start);
}

static void end_sleep(int signal)
{
    (void)signal;
}

/* A server in a child, which its parent ends after a minute. */
static void serve_for_a_minute(void)
{
    signal(SIGALRM, end_sleep);
    pid_t server = CHILD(serve_by_accepting(0), fflush(stdout), kill(getppid(), SIGALRM));
    sleep(60);
    kill(server, SIGKILL);
}

static void call(int type, int port)
{
    int fd = connected(type, address("127.0.0.1", port));
    CHECK(sends(fd, "ping") && yields(fd, "pong"));
}

/* The client tries until the server, which has work to do first or else sleeps, listens. */
static void start_together(int port, int server_sleeps)
{
    struct address name = address("127.0.0.1", port);
    pid_t client = CHILD({
        int fd = socket(AF_INET, SOCK_STREAM, 0);
        while (connect_to(fd, name) != 0)
            usleep(10000);
        CHECK(sends(fd, "hello") && yields(fd, "hello"));
    });
    if (server_sleeps)
        sleep(1);
    for (volatile int i = 0; i < 300000; i++)
        continue;

    int listener = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(bind_to(listener, name) == 0 && listen(listener, 1) == 0);
    echo_once(accept(listener, NULL, NULL));
    CHECK(status_of(client) == 0);
    tell_port(listener);
    CHECK(is_at_end(0));
}

static void sleep_beside_server(void)
{
    int listener = listening("127.0.0.1");
    pid_t server = CHILD({
        while (poll(&(struct pollfd){ listener, POLLIN }, 1, 1000) == 0)
            continue;
        echo_once(accept(listener, NULL, NULL));
    });
    sleep(7200);
    int fd = connected(SOCK_STREAM, name_of(listener));
    CHECK(sends(fd, "late") && yields(fd, "late") && status_of(server) == 0);
}

/* A client that a full queue has ignored gets in at its next try, and one that is ignored for good gives up. */
static void retry(void)
{
    int listener = listening("127.0.0.1");
    CHECK(listen(listener, 0) == 0);
    connected(SOCK_STREAM, name_of(listener));
    pid_t server = CHILD(nap(), accept(listener, NULL, NULL));
    double start = now(CLOCK_MONOTONIC);
    connected(SOCK_STREAM, name_of(listener));
    CHECK((int)(now(CLOCK_MONOTONIC) - start) == 1 && status_of(server) == 0);
    CHECK_FAILS(connect_to(socket(AF_INET, SOCK_STREAM, 0), name_of(listener)), ETIMEDOUT);
    CHECK((int)(now(CLOCK_MONOTONIC) - start) == 1 + 127);
}

/* A client comes after its server has ended, and after a host program has taken part in the run. */
static void call_too_late(int port)
{
    struct address name = address("127.0.0.1", port);
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(bind_to(listener, name) == 0 && listen(listener, 1) == 0 && close(listener) == 0);
    CHECK(status_of(CHILD(execl("/bin/true", "true", NULL))) == 0);
    CHECK_FAILS(connect_to(socket(AF_INET, SOCK_STREAM, 0), name), ECONNREFUSED);
}

static void open_file_after_many_ports(void)
{
    for (int i = 0; i < 100; i++)
        bound(SOCK_DGRAM, "127.0.0.1");
    CHECK(opendir(".") != NULL);
}

/* The host's cat takes over one end of a connection that has data in it. */
static void hand_over(void)
{
    struct connection pair = connection();
    CHECK(sends(pair.client, "before, "));
    pid_t cat = CHILD(dup2(pair.server, 0), dup2(pair.server, 1), hang_up(pair), execl("/bin/cat", "cat", NULL));
    CHECK(yields(pair.client, "before, ") && sends(pair.client, "after") && yields(pair.client, "after"));
    CHECK(shutdown(pair.client, SHUT_WR) == 0 && status_of(cat) == 0);
}

static void resolve(const char *name)
{
    static const int families[] = { AF_INET, AF_INET6 };
    for (int i = 0; i < 2; i++) {
        struct addrinfo hints = { AI_ADDRCONFIG, families[i], SOCK_STREAM }, *found;
        char text[INET6_ADDRSTRLEN];
        if (getaddrinfo(name, NULL, &hints, &found) == 0 &&
            getnameinfo(found->ai_addr, found->ai_addrlen, text, sizeof text, NULL, 0, NI_NUMERICHOST) == 0)
            puts(text);
    }
}

/* Asks the name server of /etc/resolv.conf for the IPv4 address of localhost, as RFC 1035 says. */
static void ask_name_server(void)
{
    static const char query[] = "\x12\x34\1\0\0\1\0\0\0\0\0\0\11localhost\0\0\1\0\1";
    char server[INET_ADDRSTRLEN], answer[512];
    CHECK(fscanf(fopen("/etc/resolv.conf", "r"), "nameserver %15s", server) == 1);

    int fd = connected(SOCK_DGRAM, address(server, 53));
    CHECK(write(fd, query, 13) == 13 && write(fd, query, sizeof query - 1) == sizeof query - 1);
    ssize_t size = read(fd, answer, sizeof answer);
    CHECK(size > 40 && memcmp(answer, "\x12\x34\x81\x80", 4) == 0 && memcmp(answer + size - 4, "\177\0\0\1", 4) == 0);
}

static void ask_for_what_is_lacking(void)
{
    for (int i = 0; i < 2; i++) {
        CHECK_FAILS(socket(AF_PACKET, SOCK_RAW, 0), EAFNOSUPPORT);
        CHECK_FAILS(socket(AF_INET, SOCK_STREAM, IPPROTO_MPTCP), EPROTONOSUPPORT);
        CHECK_FAILS(socket(AF_NETLINK, SOCK_RAW, NETLINK_AUDIT), EPROTONOSUPPORT);
        CHECK_FAILS(set_option(socket(AF_INET, SOCK_DGRAM, 0), IPPROTO_UDP, UDP_GRO, 1), ENOPROTOOPT);
    }
}

static void list_interfaces(void)
{
    for (struct if_nameindex *entry = if_nameindex(); entry && entry->if_name; entry++)
        printf("%u %s\n", entry->if_index, entry->if_name);
}
