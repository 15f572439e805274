/* Each function makes a known number of system calls of one kind. Standard output gets the bytes that are written. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SEPARATE __attribute__((noipa))

enum {
    TIMES = 10,
    RECORDS = 2000,
};

static char block[2048];
static int there[2], back[2];

SEPARATE static void enters(void)
{
    for (int i = 0; i < TIMES; i++)
        syscall(SYS_getppid);
}

SEPARATE static void makes_failing_call(void)
{
    syscall(SYS_rseq, 0, 0, 0, 0);
}

SEPARATE static void copies(int fd)
{
    for (int i = 0; i < TIMES; i++)
        syscall(SYS_write, fd, block, sizeof block);
}

SEPARATE static void passes_messages(const int ends[2])
{
    struct iovec part = { block, sizeof block };
    struct mmsghdr messages[2] = { { .msg_hdr = { .msg_iov = &part, .msg_iovlen = 1 } } };

    messages[1] = messages[0];
    syscall(SYS_sendmmsg, ends[0], messages, 2, 0);
    syscall(SYS_recvmmsg, ends[1], messages, 2, 0, NULL);
}

SEPARATE static void looks_up(void)
{
    for (int i = 0; i < TIMES; i++)
        syscall(SYS_faccessat, AT_FDCWD, "missing", F_OK);
}

SEPARATE static long read_clock(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

SEPARATE static void reads_time(void)
{
    read_clock(CLOCK_MONOTONIC);
}

SEPARATE static void reads_processor_time(void)
{
    read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

SEPARATE static void sleeps(void)
{
    for (int i = 0; i < TIMES; i++)
        usleep(1000);
}

SEPARATE static void *answers(void *unused)
{
    for (int i = 0; i < TIMES; i++) {
        syscall(SYS_read, there[0], block, 1024);
        usleep(100000); /* So that the other thread is sure to wait. */
        syscall(SYS_write, back[1], block, 1024);
    }
    return unused;
}

SEPARATE static void awaits_answer(void)
{
    syscall(SYS_read, back[0], block, 1024);
}

SEPARATE static void forks(void)
{
    if (fork() == 0)
        _exit(0);
}

/* Many light stacks, each with a call at its end. */
SEPARATE static void descend_left(int depth);

SEPARATE static void descend_right(int depth)
{
    syscall(SYS_getppid);
    if (depth > 0) {
        descend_left(depth - 1);
        descend_right(depth - 1);
    }
}

SEPARATE static void descend_left(int depth)
{
    descend_right(depth);
    syscall(SYS_getppid);
}

static void make_every_kind(void)
{
    pthread_t thread;
    int ends[2];

    enters();
    makes_failing_call();
    copies(open("/dev/null", O_WRONLY));
    if (socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) != 0)
        abort();
    passes_messages(ends);
    looks_up();
    reads_time();
    reads_processor_time();
    sleeps();
    if (pipe(there) != 0 || pipe(back) != 0 || pthread_create(&thread, NULL, answers, NULL) != 0)
        abort();
    for (int i = 0; i < TIMES; i++) {
        syscall(SYS_write, there[1], block, 1024);
        awaits_answer();
        descend_left(2);
    }
    pthread_join(thread, NULL);
    forks();
    wait(NULL);
}

static void print_times(void)
{
    long start = read_clock(CLOCK_MONOTONIC);
    struct rusage before, after;

    getrusage(RUSAGE_SELF, &before);
    enters();
    getrusage(RUSAGE_SELF, &after);
    printf("%ld %ld %ld\n", (read_clock(CLOCK_MONOTONIC) - start) / 1000000,
           (long)(after.ru_stime.tv_usec - before.ru_stime.tv_usec) / 1000,
           (long)(after.ru_utime.tv_usec - before.ru_utime.tv_usec) / 1000);
}

int main(int argc, char **argv)
{
    if (argc == 1)
        make_every_kind();
    else if (strcmp(argv[1], "times") == 0)
        print_times();
    for (int i = 0; i < RECORDS && argc > 1; i++) {
        if (strcmp(argv[1], "buffered") == 0)
            fwrite(block, 1, 64, stdout);
        else if (strcmp(argv[1], "raw") == 0)
            syscall(SYS_write, STDOUT_FILENO, block, 64);
    }
    return 0;
}
