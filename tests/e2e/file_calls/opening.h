/* openat2(2), and the newer commands and flags for open files. */
#pragma once

#include "../linux/processes/common.h"

#include <linux/openat2.h>
#include <linux/random.h>
#include <pty.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/uio.h>

enum {
    DUPFD_QUERY = 1027,
    CREATED_QUERY = 1028,
    NO_APPEND = 0x20,
};

/* 0, or the error. */
static int try_open(int directory, const char *name, uint64_t flags, uint64_t mode, uint64_t resolve)
{
    int fd = syscall(SYS_openat2, directory, name, &(struct open_how){ flags, mode, resolve }, sizeof(struct open_how));
    return fd < 0 ? errno : close(fd);
}

static void check_openat2(void)
{
    static const struct {
        const char *name;
        uint64_t resolve;
        int error;
    } cases[] = {
        { "sub/../inner", RESOLVE_BENEATH, 0 },
        { "sub/up/inner", RESOLVE_BENEATH, 0 },
        { "../top/inner", RESOLVE_BENEATH, EXDEV },
        { "sub/up/..", RESOLVE_BENEATH, EXDEV },
        { "/", RESOLVE_BENEATH, EXDEV },
        { "absolute", RESOLVE_BENEATH, EXDEV },
        { "absolute", 0, ENOENT },
        { "absolute", RESOLVE_IN_ROOT, 0 },
        { "/../../inner", RESOLVE_IN_ROOT, 0 },
        { "sub/up/../top", RESOLVE_IN_ROOT, ENOENT },
        { "sub/up/inner", RESOLVE_NO_SYMLINKS, ELOOP },
        { "sub/up/inner", RESOLVE_NO_MAGICLINKS | RESOLVE_NO_XDEV, 0 },
        { "/proc/self/status", RESOLVE_NO_MAGICLINKS, 0 },
        { "/proc/self/exe", RESOLVE_NO_MAGICLINKS, ELOOP },
        { "/proc/self/status", RESOLVE_NO_XDEV, EXDEV },
        { "/dev/null", RESOLVE_NO_XDEV, EXDEV },
        { "inner", RESOLVE_CACHED, 0 },
        { "inner", RESOLVE_BENEATH | RESOLVE_IN_ROOT, EINVAL },
        { "inner", 1ULL << 40, EINVAL },
    };
    CHECK(mkdir("top", 0700) == 0 && mkdir("top/sub", 0700) == 0);
    CHECK(symlink("..", "top/sub/up") == 0 && symlink("/sub/../inner", "top/absolute") == 0);
    int top = open("top", O_PATH);
    CHECK(try_open(top, "/inner", O_WRONLY | O_CREAT, 0600, RESOLVE_IN_ROOT) == 0 && access("top/inner", F_OK) == 0);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check(try_open(top, cases[i].name, O_RDONLY, 0, cases[i].resolve) == cases[i].error, cases[i].name, __LINE__);

    CHECK(try_open(top, "absolute", O_PATH | O_NOFOLLOW, 0, RESOLVE_NO_SYMLINKS) == 0);
    CHECK(try_open(top, "inner", O_RDONLY, 0600, 0) == EINVAL && try_open(top, "inner", 1ULL << 60, 0, 0) == EINVAL);
    CHECK(try_open(top, "inner", O_PATH | O_RDWR, 0, 0) == EINVAL);
    CHECK(try_open(top, "inner", O_WRONLY | O_TRUNC, 0, RESOLVE_CACHED) == EAGAIN);
    close(top);
}

static void check_newer_commands(void)
{
    int fd = open("queried", O_RDWR | O_CREAT, 0600), copy = dup(fd), again = open("queried", O_RDWR | O_CREAT, 0600);
    CHECK(fcntl(fd, DUPFD_QUERY, copy) == 1 && fcntl(fd, DUPFD_QUERY, again) == 0);
    CHECK(fcntl(fd, CREATED_QUERY, 0) == 1 && fcntl(again, CREATED_QUERY, 0) == 0);

    CHECK(sends(fd, "ab") && pwritev2(fd, &(struct iovec){ "c", 1 }, 1, 0, RWF_APPEND) == 1);
    CHECK(pwrite(fd, "A", 1, 0) == 1 && fcntl(fd, F_SETFL, O_APPEND) == 0);
    CHECK(pwritev2(fd, &(struct iovec){ "B", 1 }, 1, 1, NO_APPEND) == 1 && sends(fd, "d") && yields(again, "ABcd"));
    close(fd);
    close(copy);
    close(again);
}

static int is_described_as(int fd, const char *wanted)
{
    char path[64], text[256] = "";
    snprintf(path, sizeof path, "/proc/self/fdinfo/%d", fd);
    int info = open(path, O_RDONLY);
    return read(info, text, sizeof text - 1) > 0 && close(info) == 0 && strstr(text, wanted);
}

static void check_descriptions(void)
{
    char wanted[64];
    int fd = open("described", O_RDWR | O_CREAT | O_CLOEXEC, 0600), self = syscall(SYS_pidfd_open, getpid(), 0);

    snprintf(wanted, sizeof wanted, "pos:\t3\nflags:\t0%o\n", fcntl(fd, F_GETFL) | O_CLOEXEC);
    CHECK(sends(fd, "abc") && is_described_as(fd, wanted) && close(fd) == 0 && !is_described_as(999, "pos"));
    snprintf(wanted, sizeof wanted, "Pid:\t%d\n", getpid());
    CHECK(is_described_as(self, wanted));

    size_t page = getpagesize();
    char *pages = mmap(NULL, 2 * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct iovec ranges[] = { { pages, page }, { pages + page, page } };
    CHECK(munmap(pages + page, page) == 0 && syscall(SYS_process_madvise, self, ranges, 2, MADV_COLD, 0) == page);
    CHECK_FAILS(syscall(SYS_process_madvise, self, ranges + 1, 1, MADV_COLD, 0), ENOMEM);
    CHECK_FAILS(syscall(SYS_process_madvise, self, ranges, 1, MADV_COLD, 1), EINVAL);
    close(self);
}

/* TCSETA changes only what struct termio has. */
static void check_device_requests(void)
{
    struct termios settings;
    struct termio old;
    int master, slave, bits = 0, random = open("/dev/urandom", O_RDONLY);

    CHECK(ioctl(random, RNDGETENTCNT, &bits) == 0 && bits >= 256 && openpty(&master, &slave, NULL, NULL, NULL) == 0);
    CHECK(tcgetattr(slave, &settings) == 0);
    settings.c_cflag |= CRTSCTS;
    CHECK(tcsetattr(slave, TCSANOW, &settings) == 0 && ioctl(slave, TCGETA, &old) == 0);
    CHECK(old.c_lflag == (uint16_t)settings.c_lflag && old.c_cc[VINTR] == CINTR);
    old.c_lflag &= ~ICANON;
    old.c_cc[VMIN] = 5;
    CHECK(ioctl(slave, TCSETAW, &old) == 0 && tcgetattr(slave, &settings) == 0 && (settings.c_cflag & CRTSCTS));
    CHECK(!(settings.c_lflag & ICANON) && settings.c_cc[VMIN] == 5 && settings.c_cc[VSUSP] == CSUSP);
    close(random);
    close(slave);
    close(master);
}

/* Gives the number of events that it got in its time. */
static void *wait_exclusively(void *epoll)
{
    return (void *)(intptr_t)epoll_wait((intptr_t)epoll, &(struct epoll_event){ 0 }, 1, 1000);
}

static void check_exclusive_arguments(void)
{
    struct epoll_event event = { EPOLLIN | EPOLLEXCLUSIVE };
    int counter = eventfd(1, 0), epoll = epoll_create1(0), other = epoll_create1(0);
    CHECK_FAILS(epoll_ctl(epoll, EPOLL_CTL_ADD, other, &event), EINVAL);
    CHECK_FAILS(epoll_ctl(epoll, EPOLL_CTL_ADD, counter, &(struct epoll_event){ event.events | EPOLLONESHOT }), EINVAL);
    CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, counter, &event) == 0 && epoll_wait(epoll, &event, 1, 0) == 1);
    CHECK_FAILS(epoll_ctl(epoll, EPOLL_CTL_MOD, counter, &(struct epoll_event){ EPOLLIN }), EINVAL);
    close(counter);
    close(epoll);
    close(other);
}

/* It relies on all threads having blocked after a sleep, as they have on a simulated clock. */
static void check_exclusive_waking(void)
{
    pthread_t threads[3];
    int counter = eventfd(0, 0), woken = 0;
    for (int i = 0; i < 3; i++) {
        intptr_t epoll = epoll_create1(0);
        CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, counter, &(struct epoll_event){ EPOLLIN | EPOLLEXCLUSIVE }) == 0);
        pthread_create(&threads[i], NULL, wait_exclusively, (void *)epoll);
    }
    usleep(100000);
    CHECK(eventfd_write(counter, 1) == 0);
    for (int i = 0; i < 3; i++) {
        void *count;
        pthread_join(threads[i], &count);
        woken += (intptr_t)count;
    }
    CHECK(woken == 1);
}

static void check_old_select(void)
{
#if defined __powerpc__ && !defined __powerpc64__
    int counter = eventfd(1, 0);
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(counter, &readable);
    long arguments[] = { counter + 1, (long)&readable, 0, 0, 0 };
    CHECK(syscall(SYS_select, arguments) == 1 && FD_ISSET(counter, &readable));
    CHECK_FAILS(syscall(SYS_select, NULL), EFAULT);
    close(counter);
#endif
}

/* Only the last two kinds of request are not implemented for their files. */
static void make_ioctls(void)
{
    int ends[2], master, slave, value[16], fd = open("asked", O_RDWR | O_CREAT, 0600);
    CHECK(pipe(ends) == 0 && openpty(&master, &slave, NULL, NULL, NULL) == 0);
    CHECK(sends(slave, "a") && yields(master, "a"));
    CHECK_FAILS(ioctl(ends[0], TIOCGWINSZ, value), ENOTTY);
    CHECK_FAILS(ioctl(ends[0], TIOCGSERIAL, value), ENOTTY);
    CHECK_FAILS(ioctl(fd, BLKGETSIZE64, value), ENOTTY);
    CHECK_FAILS(ioctl(fd, FICLONE, fd), EOPNOTSUPP);
    for (int i = 0; i < 2; i++) {
        CHECK_FAILS(ioctl(slave, TIOCGICOUNT, value), ENOTTY);
        CHECK_FAILS(ioctl(fd, 0x7a05, value), ENOTTY);
    }
}
