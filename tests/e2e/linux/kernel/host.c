/* Meets the host in the way that its first argument names. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __powerpc__
#include <sys/platform/ppc.h>
#endif

static void measure_input(void)
{
    struct stat status;

    fstat(STDIN_FILENO, &status);
    fseek(stdin, -2, SEEK_END);
    printf("%ld %c\n", (long)status.st_size, getchar());
}

static void answer_lines(void)
{
    for (char line[80]; fgets(line, sizeof line, stdin); fflush(stdout))
        printf("got %s", line);
}

static void copy_out(int fd)
{
    char text[80];

    printf("%.*s", (int)read(fd, text, sizeof text), text);
}

static void use_up_descriptors(void)
{
    int last = -1;

    for (int fd; (fd = open("/dev/null", O_RDONLY)) >= 0;)
        last = fd;
    printf("%ld %d\n", sysconf(_SC_OPEN_MAX), last);
}

static void list_signals(void)
{
    sigset_t blocked;

    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number <= SIGSYS; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            printf("ignored %d\n", number);
        if (sigismember(&blocked, number))
            printf("blocked %d\n", number);
    }
}

static double by_counter(void)
{
#if defined __aarch64__
    uint64_t count, frequency;
    __asm__ volatile("mrs %0, cntvct_el0; mrs %1, cntfrq_el0" : "=r"(count), "=r"(frequency));
#elif defined __arm__
    uint64_t count;
    uint32_t frequency;
    __asm__ volatile("mrrc p15, 1, %Q0, %R0, c14; mrc p15, 0, %1, c14, c0, 0" : "=r"(count), "=r"(frequency));
#else
    uint64_t count = __ppc_get_timebase(), frequency = __ppc_get_timebase_freq();
#endif
    return (double)count / frequency;
}

static double by_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

/* Prints the least time that can have passed between two readings of the counter, what it says, and the most. */
static void compare_counter(void)
{
    double before_first = by_clock(), first = by_counter(), after_first = by_clock();

    while (by_clock() < after_first + 0.05)
        continue;

    double before_second = by_clock(), second = by_counter(), after_second = by_clock();
    printf("%f %f %f\n", before_second - after_first, second - first, after_second - before_first);
}

/* One process waits in open while the other opens the far end, closes it and removes the name, all in one turn. */
static int outlast_fifo(int waiting_flags)
{
    int status;

    mkfifo("fifo", 0600);
    pid_t child = fork();
    if (child == 0)
        _exit(open("fifo", waiting_flags) < 0);
    for (int i = 0; i < 100; i++)
        sched_yield();
    rename("fifo", "moved");
    for (double start = by_clock(); by_clock() < start + 0.02;) /* The waiting open is tried again meanwhile. */
        continue;
    close(open("moved", O_RDWR));
    unlink("moved");
    waitpid(child, &status, 0);
    return status;
}

static void leave_on_signal(int number)
{
    _exit(number);
}

int main(int argc, char **argv)
{
    const char *action = argv[1];

    if (strcmp(action, "measure") == 0) {
        measure_input();
    } else if (strcmp(action, "answer") == 0) {
        answer_lines();
    } else if (strcmp(action, "ask") == 0) {
        printf("name? ");
        answer_lines();
    } else if (strcmp(action, "inherited") == 0) {
        copy_out(atoi(argv[2]));
        copy_out(open(argv[3], O_RDONLY));
    } else if (strcmp(action, "descriptors") == 0) {
        use_up_descriptors();
    } else if (strcmp(action, "signals") == 0) {
        list_signals();
    } else if (strcmp(action, "counter") == 0) {
        compare_counter();
    } else if (strcmp(action, "fifo") == 0) {
        return outlast_fifo(O_RDONLY) != 0 || outlast_fifo(O_WRONLY) != 0;
    } else if (strcmp(action, "spin") == 0) {
        if (argc > 2)
            signal(atoi(argv[2]), leave_on_signal);
        puts("ready");
        fflush(stdout);
        for (;;)
            continue;
    } else {
        puts("so far");
        if (strcmp(action, "crash") == 0)
            *(volatile int *)8 = 0;
        else if (strcmp(action, "abort") == 0)
            abort();
        else if (strcmp(action, "leave") == 0)
            _exit(3);
        while (strcmp(action, "hang") == 0)
            continue;
    }
    return 0;
}
