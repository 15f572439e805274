/* main.c includes each group of checks. They follow the manual pages, and pass in a native build. */
#pragma once

#include "../../common/check.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PAGE 4096
#define SELF "/proc/self/exe"

/* Gives the child's ID. It runs the statements, and then exits with its own failures. */
#define CHILD(...)            \
    ({                        \
        pid_t child = fork(); \
        if (child == 0) {     \
            failures = 0;     \
            __VA_ARGS__;      \
            _exit(failures);  \
        }                     \
        child;                \
    })

static volatile sig_atomic_t signals_seen;

static void count_signal(int signal)
{
    signals_seen++;
}

static void catch_signal(int signal, int flags)
{
    signals_seen = 0;
    sigaction(signal, &(struct sigaction){ .sa_handler = count_signal, .sa_flags = flags }, NULL);
}

static sigset_t block(int signal)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal);
    sigprocmask(SIG_BLOCK, &set, NULL);
    return set;
}

static int status_of(pid_t child)
{
    int status = -1;
    CHECK(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child);
    return status;
}

/* Makes it likely that another process has blocked by now. No check depends on that. */
static void nap(void)
{
    usleep(2000);
}

static int sends(int fd, const char *text)
{
    return write(fd, text, strlen(text)) == (ssize_t)strlen(text);
}

static int yields(int fd, const char *text)
{
    char bytes[256];
    size_t done = 0, size = strlen(text);
    for (ssize_t count = 1; done < size && count > 0; done += count > 0 ? count : 0)
        count = read(fd, bytes + done, size - done);
    return done == size && memcmp(bytes, text, size) == 0;
}

static int is_at_end(int fd)
{
    return read(fd, &(char){ 0 }, 1) == 0;
}

static int events_of(int fd, int timeout)
{
    struct pollfd entry = { fd, POLLIN | POLLOUT | POLLRDHUP };
    return poll(&entry, 1, timeout) < 0 ? -1 : entry.revents;
}

static void close_both(const int *pair)
{
    close(pair[0]);
    close(pair[1]);
}

static void make_file(const char *name, const char *text, mode_t mode)
{
    int fd = open(name, O_WRONLY | O_CREAT | O_TRUNC, mode);
    CHECK(sends(fd, text));
    close(fd);
}

/* More than any buffer holds, in one blocking call at each end or in pieces at the reader's. */
static void check_bulk_transfer(int reader, int writer)
{
    enum {
        SIZE = 600000
    };
    static uint32_t sent[SIZE / 4], received[SIZE / 4];
    for (size_t i = 0; i < SIZE / 4; i += 97)
        sent[i] = i;
    pid_t writing = CHILD(CHECK(write(writer, sent, SIZE) == SIZE));
    ssize_t done = 0, count = 1;
    for (; done < SIZE && count > 0; done += count)
        count = read(reader, (char *)received + done, SIZE - done);
    CHECK(done == SIZE && memcmp(sent, received, SIZE) == 0 && status_of(writing) == 0);
}
