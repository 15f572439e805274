/* Signal-driven I/O, by fcntl(2) and socket(7). */
#pragma once

#include "../linux/processes/common.h"

#include <arpa/inet.h>
#include <pty.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

/* Takes a blocked signal. Its number in the result is 0 if none comes in time. */
static siginfo_t take_signal(int signal, int seconds)
{
    sigset_t set = block(signal);
    siginfo_t info = { 0 };
    sigtimedwait(&set, &info, &(struct timespec){ seconds });
    return info;
}

static int signals_with(int fd, int code)
{
    siginfo_t info = take_signal(SIGRTMIN, 20);
    if (info.si_fd != fd || info.si_code != code)
        fprintf(stderr, "signal %d has descriptor %d and code %d\n", info.si_signo, info.si_fd, info.si_code);
    return info.si_signo == SIGRTMIN && info.si_fd == fd && info.si_code == code;
}

static int is_silent(int signal)
{
    return take_signal(signal, 0).si_signo == 0;
}

static void ask_for_signals(int fd)
{
    block(SIGRTMIN);
    CHECK(fcntl(fd, F_SETOWN, getpid()) == 0 && fcntl(fd, F_SETSIG, SIGRTMIN) == 0);
    CHECK(fcntl(fd, F_SETFL, O_ASYNC | O_NONBLOCK) == 0 && (fcntl(fd, F_GETFL) & O_ASYNC));
}

static void check_owners(void)
{
    int pair[2], id = 0, on = 1;
    struct f_owner_ex owner;
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0);
    CHECK(fcntl(pair[0], F_GETOWN) == 0 && fcntl(pair[0], F_GETSIG) == 0);
    CHECK(ioctl(pair[0], FIOSETOWN, &(int){ getpid() }) == 0 && fcntl(pair[0], F_GETOWN) == getpid());
    CHECK(fcntl(pair[0], F_SETOWN_EX, &(struct f_owner_ex){ F_OWNER_TID, gettid() }) == 0);
    CHECK(fcntl(pair[0], F_GETOWN_EX, &owner) == 0 && owner.type == F_OWNER_TID && owner.pid == gettid());
    CHECK(status_of(CHILD({
              setpgid(0, 0);
              CHECK(fcntl(pair[0], F_SETOWN, -getpid()) == 0 && fcntl(pair[0], F_GETOWN) == -getpid());
              CHECK(ioctl(pair[0], SIOCGPGRP, &id) == 0 && id == -getpid());
          })) == 0);
    CHECK(fcntl(pair[0], F_GETOWN) == 0);
    CHECK_FAILS(fcntl(pair[0], F_SETOWN, INT32_MAX), ESRCH);
    CHECK_FAILS(fcntl(pair[0], F_SETOWN_EX, &(struct f_owner_ex){ 7 }), EINVAL);
    CHECK_FAILS(fcntl(pair[0], F_SETSIG, 65), EINVAL);
    close_both(pair);

    int counter = eventfd(0, 0);
    CHECK_FAILS(ioctl(counter, FIOASYNC, &on), ENOTTY);
    CHECK(fcntl(counter, F_SETFL, O_ASYNC) == 0 && !(fcntl(counter, F_GETFL) & O_ASYNC));
    close(counter);
}

static void check_pipe_signals(int reader, int writer)
{
    ask_for_signals(reader);
    ask_for_signals(writer);
    CHECK(is_silent(SIGRTMIN) && sends(writer, "a"));
    siginfo_t info = take_signal(SIGRTMIN, 20);
    CHECK(info.si_code == POLL_IN && info.si_fd == reader && info.si_band == (POLLIN | POLLRDNORM));
    CHECK(sends(writer, "b") && signals_with(reader, POLL_IN));
    CHECK(yields(reader, "ab") && signals_with(writer, POLL_OUT) && is_silent(SIGRTMIN));
    close(writer);
    CHECK(signals_with(reader, POLL_IN) && is_silent(SIGRTMIN));
    close(reader);
}

static void check_socket_signals(void)
{
    static char bytes[1 << 16];
    int pair[2];
    CHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, pair) == 0);
    ask_for_signals(pair[0]);
    CHECK(sends(pair[1], "a") && signals_with(pair[0], POLL_IN) && yields(pair[0], "a"));
    CHECK(sends(pair[0], "b") && yields(pair[1], "b") && is_silent(SIGRTMIN));
    while (write(pair[0], bytes, sizeof bytes) > 0) {
    }
    while (read(pair[1], bytes, sizeof bytes) > 0) {
    }
    CHECK(signals_with(pair[0], POLL_OUT) && is_silent(SIGRTMIN));
    CHECK(ioctl(pair[0], FIOASYNC, &(int){ 0 }) == 0 && sends(pair[1], "c") && is_silent(SIGRTMIN));
    CHECK(ioctl(pair[0], FIOASYNC, &(int){ 1 }) == 0);
    close(pair[1]);
    CHECK(signals_with(pair[0], POLL_HUP));
    close(pair[0]);
}

/* A plain SIGIO reaches a handler while the program computes, and kills one that has none. */
static void check_plain_sigio(void)
{
    int ends[2];
    CHECK(pipe(ends) == 0 && fcntl(ends[0], F_SETOWN, getpid()) == 0 && fcntl(ends[0], F_SETFL, O_ASYNC) == 0);
    catch_signal(SIGIO, SA_RESTART);
    pid_t writer = CHILD(sends(ends[1], "a"));
    while (!signals_seen) {
    }
    CHECK(status_of(writer) == 0);
    signal(SIGIO, SIG_DFL);
    CHECK(status_of(CHILD(fcntl(ends[0], F_SETOWN, getpid()), sends(ends[1], "b"))) == SIGIO);
    close_both(ends);
}

static void check_tcp_signals(void)
{
    struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
    int listener = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(bind(listener, &address, sizeof address) == 0 && listen(listener, 1) == 0);
    CHECK(getsockname(listener, &address, &(socklen_t){ sizeof address }) == 0);
    ask_for_signals(listener);
    CHECK(connect(client, &address, sizeof address) == 0 && signals_with(listener, POLL_IN));
    CHECK(ioctl(listener, FIOASYNC, &(int){ 0 }) == 0);

    int server = accept(listener, NULL, NULL);
    ask_for_signals(server);
    CHECK(sends(client, "a") && signals_with(server, POLL_IN) && yields(server, "a"));

    int other = socket(AF_INET, SOCK_STREAM, 0);
    ask_for_signals(other);
    CHECK(connect(other, &address, sizeof address) == 0 || errno == EINPROGRESS);
    CHECK(signals_with(other, POLL_OUT) && is_silent(SIGRTMIN));
    close(other);

    block(SIGURG);
    CHECK(ioctl(server, FIOASYNC, &(int){ 0 }) == 0 && send(client, "!", 1, MSG_OOB) == 1);
    CHECK(take_signal(SIGURG, 20).si_signo == SIGURG);
    CHECK(recv(server, &(char){ 0 }, 1, MSG_OOB) == 1 && send(client, "?", 1, MSG_OOB) == 1);
    CHECK(take_signal(SIGURG, 20).si_signo == SIGURG);
    close(server);
    close(client);
    close(listener);
}

static void check_sigio(void)
{
    int ends[2];
    check_owners();
    CHECK(pipe(ends) == 0);
    check_pipe_signals(ends[0], ends[1]);
    CHECK(mkfifo("fifo", 0600) == 0);
    int reader = open("fifo", O_RDONLY | O_NONBLOCK);
    check_pipe_signals(reader, open("fifo", O_WRONLY));
    check_socket_signals();
    check_tcp_signals();
    check_plain_sigio();
}

static void check_sigio_from_host(void)
{
    int master, slave, ends[2];
    CHECK(openpty(&master, &slave, NULL, NULL, NULL) == 0);
    CHECK(fcntl(slave, F_SETSIG, SIGRTMIN) == 0 && fcntl(slave, F_SETFL, O_ASYNC) == 0);
    CHECK(fcntl(slave, F_GETOWN) == getpid());
    CHECK(sends(master, "line\n") && signals_with(slave, POLL_IN) && yields(slave, "line\n"));
    close(slave);
    close(master);
    while (!is_silent(SIGRTMIN)) {
    }

    CHECK(pipe(ends) == 0);
    ask_for_signals(ends[0]);
    pid_t writer = CHILD(dup2(ends[1], STDOUT_FILENO), execl("/bin/echo", "echo", "word", NULL));
    CHECK(signals_with(ends[0], POLL_IN) && yields(ends[0], "word\n") && status_of(writer) == 0);
    close_both(ends);
    while (!is_silent(SIGRTMIN)) {
    }
}
