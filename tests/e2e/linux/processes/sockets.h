/* Unix sockets, and IP on the loopback interface, to servers that are part of this program. */
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stddef.h>
#include <sys/socket.h>
#include <sys/un.h>

static int option(int fd, int level, int name)
{
    int value = -1;
    return getsockopt(fd, level, name, &value, &(socklen_t){ sizeof value }) == 0 ? value : -1;
}

static int set_option(int fd, int level, int name, int value)
{
    return setsockopt(fd, level, name, &value, sizeof value);
}

union control {
    struct cmsghdr header;
    char bytes[128];
};

static int send_descriptor(int socket, int fd)
{
    union control control = { { .cmsg_len = CMSG_LEN(sizeof fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS } };
    memcpy(CMSG_DATA(&control.header), &fd, sizeof fd);
    struct msghdr message = { .msg_iov = &(struct iovec){ "f", 1 }, .msg_iovlen = 1 };
    message.msg_control = &control;
    message.msg_controllen = CMSG_SPACE(sizeof fd);
    return sendmsg(socket, &message, 0) == 1;
}

/* Takes one byte, and copies out the first control message, which must be of this type. */
static int receive_control(int socket, int type, void *data, size_t size)
{
    union control control;
    struct msghdr message = { .msg_iov = &(struct iovec){ &(char){ 0 }, 1 }, .msg_iovlen = 1 };
    message.msg_control = &control;
    message.msg_controllen = sizeof control;
    if (recvmsg(socket, &message, 0) != 1 || message.msg_controllen != CMSG_SPACE(size))
        return 0;
    memcpy(data, CMSG_DATA(&control.header), size);
    return control.header.cmsg_type == type && control.header.cmsg_len == CMSG_LEN(size) && message.msg_flags == 0;
}

/* For two connected stream sockets of any family. It closes them. */
static void check_stream(int near, int far)
{
    char bytes[16];
    struct stat status;
    CHECK(fstat(near, &status) == 0 && S_ISSOCK(status.st_mode) && option(near, SOL_SOCKET, SO_TYPE) == SOCK_STREAM);
    CHECK_FAILS(recv(near, bytes, 1, MSG_DONTWAIT), EAGAIN);
    CHECK(send(far, "ab", 2, 0) == 2 && recv(near, bytes, 9, MSG_PEEK) == 2);
    pid_t id = CHILD(nap(), sends(far, "cd"));
    CHECK(recv(near, bytes, 4, MSG_WAITALL) == 4 && memcmp(bytes, "abcd", 4) == 0 && status_of(id) == 0);
    check_bulk_transfer(near, far);
    check_edges(near, far);

    struct timeval timeout = { 0, 20000 };
    CHECK(setsockopt(far, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) == 0);
    timeout.tv_usec = 0;
    CHECK(getsockopt(far, SOL_SOCKET, SO_RCVTIMEO, &timeout, &(socklen_t){ sizeof timeout }) == 0);
    CHECK(timeout.tv_usec == 20000);
    CHECK_FAILS(read(far, bytes, 1), EAGAIN);

    CHECK(shutdown(far, SHUT_WR) == 0 && is_at_end(near) && events_of(near, 0) == (POLLIN | POLLOUT | POLLRDHUP));
    CHECK_FAILS(send(far, "x", 1, MSG_NOSIGNAL), EPIPE);
    close(near), close(far);
}

static void stream_pairs(void)
{
    int pair[2], ends[2], passed;
    char bytes[8];
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0);
    check_stream(pair[0], pair[1]);

    CHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) == 0);
    pid_t id = CHILD(CHECK(pipe(ends) == 0 && sends(ends[1], "passed") && send_descriptor(pair[1], ends[0])));
    CHECK(status_of(id) == 0 && receive_control(pair[0], SCM_RIGHTS, &passed, sizeof passed));
    CHECK(yields(passed, "passed") && is_at_end(passed) && close(passed) == 0 && !send_descriptor(pair[1], passed));
    struct ucred sender;
    CHECK(set_option(pair[0], SOL_SOCKET, SO_PASSCRED, 1) == 0 && sends(pair[1], "x"));
    CHECK(receive_control(pair[0], SCM_CREDENTIALS, &sender, sizeof sender) && sender.pid == getpid());
    CHECK(sends(pair[0], "unread") && close(pair[1]) == 0);
    CHECK_FAILS(read(pair[0], bytes, 1), ECONNRESET);
    CHECK(is_at_end(pair[0]) && (events_of(pair[0], 0) & POLLHUP) && close(pair[0]) == 0);
}

/* Asks for more than will come. */
static int waits_for_one_byte_from(int socket, pid_t id)
{
    union control control = { 0 };
    struct ucred sender;
    struct msghdr message = { .msg_iov = &(struct iovec){ (char[8]){ 0 }, 8 }, .msg_iovlen = 1 };
    message.msg_control = &control;
    message.msg_controllen = sizeof control;
    ssize_t count = recvmsg(socket, &message, MSG_WAITALL);
    memcpy(&sender, CMSG_DATA(&control.header), sizeof sender);
    return count == 1 && message.msg_controllen == CMSG_SPACE(sizeof sender) && sender.pid == id;
}

static void a_wait_that_is_cut_short_keeps_its_credentials(void)
{
    int pair[2];
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0 && set_option(pair[0], SOL_SOCKET, SO_PASSCRED, 1) == 0);
    CHECK(sends(pair[1], "a"));
    pid_t id = CHILD(sends(pair[1], "b"), nap());
    CHECK(close(pair[1]) == 0 && waits_for_one_byte_from(pair[0], getpid()));
    CHECK(waits_for_one_byte_from(pair[0], id) && status_of(id) == 0 && close(pair[0]) == 0);
}

static void priority_and_low_water(void)
{
    int pair[2];
    char bytes[8];
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0);
    CHECK(set_option(pair[0], SOL_SOCKET, SO_PRIORITY, 6) == 0 && option(pair[0], SOL_SOCKET, SO_PRIORITY) == 6);
    CHECK(set_option(pair[0], SOL_SOCKET, SO_RCVLOWAT, 0) == 0 && option(pair[0], SOL_SOCKET, SO_RCVLOWAT) == 1);
    CHECK(set_option(pair[0], SOL_SOCKET, SO_RCVLOWAT, 3) == 0 && option(pair[0], SOL_SOCKET, SO_RCVLOWAT) == 3);
    CHECK(sends(pair[1], "a") && recv(pair[0], bytes, sizeof bytes, MSG_DONTWAIT) == 1 && sends(pair[1], "b"));
    pid_t id = CHILD(nap(), sends(pair[1], "cde"));
    CHECK(read(pair[0], bytes, sizeof bytes) == 4 && status_of(id) == 0);
    close_both(pair);
}

/* For a type of socket that keeps messages apart. */
static void packet_pair(int type)
{
    int pair[2];
    char bytes[8];
    struct mmsghdr messages[2] = { { { .msg_iov = &(struct iovec){ "abcdef", 6 }, .msg_iovlen = 1 } } };
    CHECK(socketpair(AF_UNIX, type, 0, pair) == 0 && sendmmsg(pair[0], messages, 2, 0) == 2);
    CHECK(messages[0].msg_len == 6 && recv(pair[1], bytes, 1, MSG_PEEK | MSG_TRUNC) == 6);
    messages[0].msg_hdr.msg_iov = &(struct iovec){ bytes, 2 };
    CHECK(recvmmsg(pair[1], messages, 2, 0, NULL) == 2 && messages[0].msg_len == 2 && messages[1].msg_len == 0);
    CHECK(messages[0].msg_hdr.msg_flags == MSG_TRUNC && events_of(pair[1], 0) == POLLOUT);
    close_both(pair);
}

static void named_sockets(void)
{
    struct sockaddr_un name = { AF_UNIX, "socket" }, seen;
    socklen_t size = sizeof seen;
    int listener = socket(AF_UNIX, SOCK_STREAM, 0), client = socket(AF_UNIX, SOCK_STREAM, 0);
    CHECK_FAILS(connect(client, (void *)&name, sizeof name), ENOENT);
    CHECK(bind(listener, (void *)&name, sizeof name) == 0);
    CHECK_FAILS(bind(client, (void *)&name, sizeof name), EADDRINUSE);
    CHECK_FAILS(connect(client, (void *)&name, sizeof name), ECONNREFUSED);
    CHECK(listen(listener, 1) == 0 && option(listener, SOL_SOCKET, SO_ACCEPTCONN) == 1 && events_of(listener, 0) == 0);

    pid_t id = CHILD(nap(), CHECK(connect(client, (void *)&name, sizeof name) == 0));
    int server = accept4(listener, (void *)&seen, &size, SOCK_CLOEXEC);
    struct ucred peer;
    CHECK(status_of(id) == 0 && size == sizeof(sa_family_t) && seen.sun_family == AF_UNIX);
    CHECK(getsockopt(server, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof peer }) == 0 && peer.pid == id);
    size = sizeof seen;
    CHECK(getpeername(client, (void *)&seen, &size) == 0 && size == 9 && strcmp(seen.sun_path, "socket") == 0);
    check_stream(server, client);
    client = socket(AF_UNIX, SOCK_STREAM, 0);
    CHECK(close(listener) == 0);
    CHECK_FAILS(connect(client, (void *)&name, sizeof name), ECONNREFUSED);
    CHECK(close(client) == 0 && unlink("socket") == 0);

    /* The sender gets an abstract name of the kernel's choosing. */
    server = socket(AF_UNIX, SOCK_DGRAM, 0), client = socket(AF_UNIX, SOCK_DGRAM, 0), size = sizeof seen;
    CHECK(bind(server, (void *)&name, sizeof name) == 0 && bind(client, (void *)&name, sizeof(sa_family_t)) == 0);
    CHECK(sendto(client, "?", 1, 0, (void *)&name, sizeof name) == 1);
    CHECK(recvfrom(server, &peer, 9, 0, (void *)&seen, &size) == 1 && size == 8 && seen.sun_path[0] == '\0');
    CHECK(sendto(server, "!", 1, 0, (void *)&seen, size) == 1 && yields(client, "!"));
    CHECK(connect(client, (void *)&name, sizeof name) == 0 && close(server) == 0);
    CHECK_FAILS(write(client, "?", 1), ECONNREFUSED);
    CHECK_FAILS(listen(open(SELF, O_RDONLY), 1), ENOTSOCK);
}

static void unix_sockets(void)
{
    stream_pairs();
    a_wait_that_is_cut_short_keeps_its_credentials();
    priority_and_low_water();
    packet_pair(SOCK_DGRAM);
    packet_pair(SOCK_SEQPACKET);
    named_sockets();
}

static void check_loopback(struct sockaddr *address, socklen_t size)
{
    struct sockaddr_storage own, peer;
    socklen_t peer_size = sizeof peer;
    int family = address->sa_family, listener = socket(family, SOCK_STREAM, 0), client = socket(family, SOCK_STREAM, 0);
    CHECK(set_option(listener, SOL_SOCKET, SO_REUSEADDR, 1) == 0 && bind(listener, address, size) == 0);
    CHECK(listen(listener, 1) == 0 && getsockname(listener, address, &size) == 0 && address->sa_family == family);

    pid_t id = CHILD(nap(), CHECK(connect(client, address, size) == 0));
    int server = accept(listener, (void *)&peer, &peer_size);
    CHECK(status_of(id) == 0 && getsockname(client, (void *)&own, &size) == 0);
    CHECK(peer_size == size && memcmp(&own, &peer, size) == 0 && option(client, SOL_SOCKET, SO_ERROR) == 0);
    CHECK(set_option(client, IPPROTO_TCP, TCP_KEEPIDLE, 300) == 0 && option(client, IPPROTO_TCP, TCP_KEEPIDLE) == 300);
    CHECK(set_option(client, IPPROTO_TCP, TCP_NODELAY, 1) == 0 && option(client, SOL_SOCKET, SO_RCVLOWAT) == 1);
    check_stream(server, client);
    close(listener);
}

static void network(void)
{
    struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
    struct in_pktinfo arrival;
    int server = socket(AF_INET, SOCK_DGRAM, 0), client = socket(AF_INET, SOCK_DGRAM, 0);
    CHECK(bind(server, (void *)&address, sizeof address) == 0 && set_option(server, IPPROTO_IP, IP_PKTINFO, 1) == 0);
    CHECK(getsockname(server, (void *)&address, &(socklen_t){ sizeof address }) == 0);
    CHECK(sendto(client, "x", 1, 0, (void *)&address, sizeof address) == 1);
    CHECK(receive_control(server, IP_PKTINFO, &arrival, sizeof arrival));
    CHECK(arrival.ipi_ifindex == 1 && arrival.ipi_addr.s_addr == htonl(INADDR_LOOPBACK));

    address.sin_port = 0;
    check_loopback((void *)&address, sizeof address);
    struct sockaddr_in6 address6 = { .sin6_family = AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT };
    if (getenv("HAS_IPV6"))
        check_loopback((void *)&address6, sizeof address6);
}
