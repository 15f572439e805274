/* Waiting for any of several files, and the files that stand for events. */
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>

#define TAG 0x0102030405060708

static int64_t microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

static void polling(void)
{
    int ends[2];
    CHECK(pipe(ends) == 0 && dup2(ends[0], 70) == 70);
    struct pollfd entries[] = { { ends[0], POLLRDNORM }, { -1, POLLIN, POLLIN }, { 99, POLLIN } };
    CHECK(poll(entries, 3, -1) == 1 && entries[1].revents == 0 && entries[2].revents == POLLNVAL);
    int64_t start = microseconds();
    CHECK(poll(entries, 2, 3) == 0 && microseconds() - start >= 3000);

    fd_set readers, writers;
    struct timeval timeout = { 0, 2000 };
    FD_ZERO(&readers);
    FD_ZERO(&writers);
    FD_SET(70, &readers);
    CHECK(select(71, &readers, NULL, NULL, &timeout) == 0 && timeout.tv_usec == 0 && !FD_ISSET(70, &readers));
    pid_t id = CHILD(nap(), sends(ends[1], "x"));
    FD_SET(70, &readers);
    timeout.tv_sec = 100;
    CHECK(select(71, &readers, NULL, NULL, &timeout) == 1 && FD_ISSET(70, &readers) && timeout.tv_sec <= 99);
    FD_SET(ends[0], &readers), FD_SET(ends[1], &readers), FD_SET(ends[1], &writers);
    CHECK(select(71, &readers, &writers, NULL, NULL) == 3 && !FD_ISSET(ends[1], &readers));
    CHECK(poll(entries, 1, 0) == 1 && entries[0].revents == POLLRDNORM && status_of(id) == 0);
    FD_SET(69, &readers);
    CHECK_FAILS(select(71, &readers, NULL, NULL, NULL), EBADF);
    CHECK_FAILS(select(0, NULL, NULL, NULL, &(struct timeval){ -1 }), EINVAL);

    sigset_t none, set = block(SIGUSR1);
    sigemptyset(&none);
    catch_signal(SIGUSR1, SA_RESTART);
    raise(SIGUSR1);
    CHECK_FAILS(ppoll(NULL, 0, NULL, &none), EINTR);
    raise(SIGUSR1);
    CHECK(signals_seen == 1);
    CHECK_FAILS(pselect(0, NULL, NULL, NULL, NULL, &none), EINTR);
    CHECK(signals_seen == 2 && sigprocmask(SIG_UNBLOCK, &set, NULL) == 0);
    close_both(ends);
    close(70);
}

static int watch(int epoll, int operation, int fd, unsigned events)
{
    return epoll_ctl(epoll, operation, fd, &(struct epoll_event){ events, { .u64 = TAG + fd } });
}

/* The events of the one descriptor that is ready, or 0 if none is. */
static int reported(int epoll, int fd, int timeout)
{
    struct epoll_event events[2];
    int count = epoll_wait(epoll, events, 2, timeout);
    return count == 0 ? 0 : count == 1 && events[0].data.u64 == TAG + fd ? (int)events[0].events : -1;
}

/* For a pair of connected descriptors, with nothing in them. */
static void check_edges(int reader, int writer)
{
    int epoll = epoll_create1(0);
    CHECK(watch(epoll, EPOLL_CTL_ADD, reader, EPOLLIN | EPOLLET) == 0 && reported(epoll, reader, 1) == 0);
    for (int round = 0; round < 2; round++) {
        pid_t id = CHILD(nap(), sends(writer, "x"));
        CHECK(reported(epoll, reader, -1) == EPOLLIN && status_of(id) == 0 && reported(epoll, reader, 1) == 0);
        CHECK(yields(reader, "x"));
    }
    close(epoll);
}

static void epolling(void)
{
    int ends[2], epoll = epoll_create(1), outer = epoll_create1(EPOLL_CLOEXEC), file = open(SELF, O_RDONLY);
    CHECK(pipe(ends) == 0 && watch(epoll, EPOLL_CTL_ADD, ends[0], EPOLLIN) == 0 && reported(epoll, ends[0], 0) == 0);
    CHECK_FAILS(watch(epoll, EPOLL_CTL_ADD, ends[0], EPOLLIN), EEXIST);
    CHECK_FAILS(watch(epoll, EPOLL_CTL_MOD, ends[1], EPOLLIN), ENOENT);
    CHECK_FAILS(watch(epoll, EPOLL_CTL_ADD, file, EPOLLIN), EPERM);
    CHECK(watch(outer, EPOLL_CTL_ADD, epoll, EPOLLIN) == 0);
    CHECK_FAILS(watch(epoll, EPOLL_CTL_ADD, outer, EPOLLIN), ELOOP);
    check_edges(ends[0], ends[1]);

    pid_t id = CHILD(nap(), sends(ends[1], "x"));
    CHECK(reported(outer, epoll, -1) == EPOLLIN && status_of(id) == 0);
    CHECK(reported(epoll, ends[0], 0) == EPOLLIN && reported(epoll, ends[0], 0) == EPOLLIN);
    CHECK(watch(epoll, EPOLL_CTL_MOD, ends[0], EPOLLIN | EPOLLONESHOT) == 0 && reported(epoll, ends[0], 0) == EPOLLIN);
    CHECK(sends(ends[1], "x") && reported(epoll, ends[0], 0) == 0 && events_of(epoll, 0) == 0);

    /* An array of one takes turns. */
    struct epoll_event first, second;
    CHECK(watch(epoll, EPOLL_CTL_MOD, ends[0], EPOLLIN) == 0 && watch(epoll, EPOLL_CTL_ADD, ends[1], EPOLLOUT) == 0);
    CHECK(epoll_wait(epoll, &first, 1, 0) + epoll_wait(epoll, &second, 1, 0) == 2 && first.events != second.events);
    CHECK(close(ends[1]) == 0 && reported(epoll, ends[0], 0) == (EPOLLIN | EPOLLHUP));
    CHECK(epoll_ctl(epoll, EPOLL_CTL_DEL, ends[0], NULL) == 0 && reported(epoll, ends[0], 0) == 0);
    close(ends[0]), close(epoll), close(outer), close(file);
}

static void event_files(void)
{
    uint64_t count;
    int fd = eventfd(2, EFD_SEMAPHORE | EFD_NONBLOCK);
    CHECK(eventfd_read(fd, &count) == 0 && count == 1 && eventfd_read(fd, &count) == 0);
    CHECK_FAILS(read(fd, &count, 8), EAGAIN);
    CHECK_FAILS(eventfd_write(fd, UINT64_MAX), EINVAL);
    CHECK(eventfd_write(fd, UINT64_MAX - 1) == 0 && events_of(fd, 0) == POLLIN && close(fd) == 0);
    fd = eventfd(0, 0);
    pid_t id = CHILD(nap(), eventfd_write(fd, TAG));
    CHECK(eventfd_read(fd, &count) == 0 && count == TAG && status_of(id) == 0 && close(fd) == 0);

    struct itimerspec setting = { .it_value = { 0, 1000000 }, .it_interval = { 0, 500000 } }, old;
    int64_t start = microseconds();
    fd = timerfd_create(CLOCK_MONOTONIC, 0);
    CHECK(timerfd_settime(fd, 0, &setting, NULL) == 0 && read(fd, &count, 8) == 8 && microseconds() - start >= 1000);
    nap();
    CHECK(events_of(fd, 0) == POLLIN && read(fd, &count, 8) == 8 && count >= 4);
    CHECK(count <= (uint64_t)(microseconds() - start) / 500);
    CHECK(timerfd_settime(fd, 0, &(struct itimerspec){ .it_value = { 100 } }, &old) == 0);
    CHECK(old.it_interval.tv_nsec == 500000 && events_of(fd, 0) == 0);
    CHECK(timerfd_gettime(fd, &old) == 0 && old.it_value.tv_sec < 100 && old.it_value.tv_sec > 10 && close(fd) == 0);
    fd = timerfd_create(CLOCK_REALTIME, 0);
    setting = (struct itimerspec){ .it_value = { 1 } };
    CHECK(timerfd_settime(fd, TFD_TIMER_ABSTIME, &setting, NULL) == 0 && read(fd, &count, 8) == 8 && count == 1);
    close(fd);

    struct signalfd_siginfo info;
    sigset_t set = block(SIGRTMAX);
    fd = signalfd(-1, &set, 0);
    id = CHILD(nap(), sigqueue(getppid(), SIGRTMAX, (union sigval){ .sival_int = 77 }));
    CHECK(events_of(fd, -1) == POLLIN && read(fd, &info, sizeof info) == sizeof info && status_of(id) == 0);
    CHECK(info.ssi_signo == SIGRTMAX && info.ssi_code == SI_QUEUE && info.ssi_pid == id && info.ssi_int == 77);
    CHECK(events_of(fd, 0) == 0);

    set = block(SIGALRM);
    CHECK(signalfd(fd, &set, 0) == fd && ualarm(100, 0) == 0 && read(fd, &info, sizeof info) == sizeof info);
    CHECK(info.ssi_signo == SIGALRM && info.ssi_code == SI_KERNEL && info.ssi_tid == 0);
    CHECK(close(fd) == 0 && sigprocmask(SIG_UNBLOCK, &set, NULL) == 0);
}

static void events(void)
{
    polling();
    epolling();
    event_files();
}
