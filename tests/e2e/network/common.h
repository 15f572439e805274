/* main.c includes each group of checks. They follow the manual pages, and pass in a native build. */
#pragma once

#include "../linux/processes/common.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#define PATIENCE 20000 /* Milliseconds. */

struct address {
    union {
        struct sockaddr any;
        struct sockaddr_in ipv4;
        struct sockaddr_in6 ipv6;
    };
    socklen_t size;
};

struct connection {
    int client, server;
};

static struct address address(const char *text, int port)
{
    struct address made = { .ipv4 = { AF_INET, htons(port) }, .size = sizeof made.ipv4 };
    if (inet_pton(AF_INET, text, &made.ipv4.sin_addr) != 1) {
        made = (struct address){ .ipv6 = { AF_INET6, htons(port) }, .size = sizeof made.ipv6 };
        CHECK(inet_pton(AF_INET6, text, &made.ipv6.sin6_addr) == 1);
    }
    return made;
}

static int same_address(struct address a, struct address b)
{
    return a.size == b.size && memcmp(&a, &b, a.size) == 0;
}

static struct address name_of(int fd)
{
    struct address name = { .size = sizeof name.ipv6 };
    CHECK(getsockname(fd, &name.any, &name.size) == 0);
    return name;
}

static int port_of(int fd)
{
    return ntohs(name_of(fd).ipv4.sin_port);
}

static int bind_to(int fd, struct address name)
{
    return bind(fd, &name.any, name.size);
}

static int connect_to(int fd, struct address name)
{
    return connect(fd, &name.any, name.size);
}

static int set_option(int fd, int level, int name, int value)
{
    return setsockopt(fd, level, name, &value, sizeof value);
}

static int option(int fd, int level, int name)
{
    int value = -1;
    return getsockopt(fd, level, name, &value, &(socklen_t){ sizeof value }) == 0 ? value : -errno;
}

static int count_of(int fd, int request)
{
    int count = -1;
    return ioctl(fd, request, &count) == 0 ? count : -errno;
}

/* Waits for any of the events, an error or a hang-up, and gives those that hold. */
static int awaited(int fd, short events)
{
    struct pollfd entry = { fd, events };
    poll(&entry, 1, PATIENCE);
    return entry.revents;
}

static int bound(int type, const char *text)
{
    struct address name = address(text, 0);
    int fd = socket(name.any.sa_family, type, 0);
    CHECK(bind_to(fd, name) == 0);
    return fd;
}

static int listening(const char *text)
{
    int fd = bound(SOCK_STREAM, text);
    CHECK(listen(fd, 64) == 0);
    return fd;
}

static int connected(int type, struct address name)
{
    int fd = socket(name.any.sa_family, type, 0);
    CHECK(connect_to(fd, name) == 0);
    return fd;
}

static struct connection connection(void)
{
    int listener = listening("127.0.0.1"), client = connected(SOCK_STREAM, name_of(listener));
    struct connection made = { client, accept(listener, NULL, NULL) };
    close(listener);
    return made;
}

static void hang_up(struct connection pair)
{
    close(pair.client);
    close(pair.server);
}

static double now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}
