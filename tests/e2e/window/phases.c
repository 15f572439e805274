/*
 * Takes each argument as a step. A number calls `leaf` that many times, `=TEXT` writes the text to /proc/sim, and the
 * other words are in take_step.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define SEPARATE __attribute__((noipa))

static volatile unsigned sink;
static char **arguments;
static int gate[2];
static pthread_t worker;

SEPARATE static void leaf(void)
{
    sink++;
}

SEPARATE static void calls_leaf(unsigned times)
{
    for (unsigned i = 0; i < times; i++)
        leaf();
    sink++;
}

SEPARATE static void steady(void)
{
    calls_leaf(7);
    sink++;
}

static inline __attribute__((always_inline)) void inlined_step(void)
{
    sink += 3;
    calls_leaf(5);
}

SEPARATE static void holds_inlined_step(void)
{
    calls_leaf(100);
    sink++;
    inlined_step();
    sink++;
}

/* Each of its few instructions brings a page fault, so the true clock runs far ahead of the static one. */
SEPARATE static void touch_pages(void)
{
    const size_t size = 16 << 20;
    volatile char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    for (size_t offset = 0; offset < size; offset += 4096)
        pages[offset] = 1;
}

SEPARATE static void *work(void *unused)
{
    char byte;

    prctl(PR_SET_NAME, "a-thread-with-a-long-name");
    if (read(gate[0], &byte, 1) == 1)
        calls_leaf(11);
    return unused;
}

SEPARATE static void start_worker(void)
{
    if (pipe(gate) != 0 || pthread_create(&worker, NULL, work, NULL) != 0)
        abort();
    usleep(100);
    sink++;
}

static void command(const char *text)
{
    int fd = open("/proc/sim", O_WRONLY | O_CREAT | O_TRUNC, 0666);

    if (write(fd, text, strlen(text)) < 0)
        puts(errno == EINVAL ? "invalid" : "failed");
    close(fd);
}

/* The child calls `leaf` as often as the text's number says, and takes the rest of the text as its title. */
static void run_child(const char *text)
{
    if (fork() == 0) {
        char *title;
        calls_leaf(strtoul(text, &title, 10));
        if (*title)
            memmove(arguments[0], title, strlen(title) + 1);
        _exit(0);
    }
    wait(NULL);
}

static void ignore(int signal)
{
    (void)signal;
}

SEPARATE static void take_step(char **step)
{
    if (**step == '=') {
        command(*step + 1);
    } else if (strncmp(*step, "child", 5) == 0) {
        run_child(*step + 5);
    } else if (strcmp(*step, "steady") == 0) {
        steady();
    } else if (strcmp(*step, "inlined") == 0) {
        holds_inlined_step();
    } else if (strcmp(*step, "touch") == 0) {
        touch_pages();
    } else if (strcmp(*step, "sleep") == 0) {
        sleep(10);
    } else if (strcmp(*step, "pause") == 0) {
        signal(SIGUSR1, ignore);
        pause();
    } else if (strcmp(*step, "serve") == 0) {
        for (;; usleep(10000))
            leaf();
    } else if (strcmp(*step, "busy") == 0) {
        for (int work = atoi(step[1]);; leaf())
            for (int i = 0; i < work; i++)
                sink++;
    } else if (strcmp(*step, "abandon") == 0) {
        if (fork() != 0)
            exit(3);
    } else if (strcmp(*step, "fail") == 0) {
        if (fork() == 0)
            _exit(1);
        wait(NULL);
    } else if (strcmp(*step, "thread") == 0) {
        start_worker();
    } else if (strcmp(*step, "join") == 0) {
        sink += write(gate[1], "", 1) + pthread_join(worker, NULL);
    } else if (strcmp(*step, "exec") == 0) {
        execv(step[1], step + 1);
        abort();
    } else {
        calls_leaf(atoi(*step));
    }
    sink++;
}

int main(int argc, char **argv)
{
    arguments = argv;
    for (int i = 1; i < argc; i++)
        take_step(&argv[i]);
    return 0;
}
