/* Calls `work` ten times, then does what its first argument says. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#define ROUTINE __attribute__((noipa))

extern char **environ;
static volatile int sink;

ROUTINE void work(void)
{
    sink++;
}

ROUTINE void finish(void)
{
    puts("finished");
}

ROUTINE void store_to(int *address)
{
    *address = 1;
}

ROUTINE void recurse(void)
{
    volatile char frame[200];
    frame[0] = 1;
    if (frame[0])
        recurse();
    sink = frame[0];
}

#if defined(__aarch64__)
#define UNDEFINED ".inst 0x0000dead"
#define TRAP "brk 0"
#elif defined(__thumb__)
#define UNDEFINED ".inst.n 0xde42"
#define TRAP ".inst.n 0xbe00"
#elif defined(__arm__)
#define UNDEFINED ".inst 0xe7f123f4"
#define TRAP ".inst 0xe1200070"
#else
#define UNDEFINED ".long 0x00001234"
#define TRAP "trap"
#endif

ROUTINE void undefined(void)
{
    __asm__ volatile(UNDEFINED);
}

ROUTINE void trap(void)
{
    __asm__ volatile(TRAP);
}

static void print_all(char **list)
{
    for (; *list; list++)
        puts(*list);
}

ROUTINE void act(const char *action, char **rest)
{
    unsigned long long bytes;

    if (strcmp(action, "arguments") == 0)
        print_all(rest);
    if (strcmp(action, "environment") == 0)
        print_all(environ);
    if (strcmp(action, "random") == 0 && getrandom(&bytes, sizeof bytes, 0) > 0)
        printf("%llx\n", bytes);
    if (strcmp(action, "finish") == 0)
        finish();
    if (strcmp(action, "_exit") == 0)
        _exit(atoi(rest[0]));
    if (strcmp(action, "abort") == 0)
        abort();
    if (strcmp(action, "store") == 0)
        store_to((int *)strtoul(rest[0], NULL, 0));
    if (strcmp(action, "jump") == 0)
        ((void (*)(void))strtoul(rest[0], NULL, 0))();
    if (strcmp(action, "recurse") == 0)
        recurse();
    if (strcmp(action, "undefined") == 0)
        undefined();
    if (strcmp(action, "trap") == 0)
        trap();
    if (strcmp(action, "read") == 0 && write(STDOUT_FILENO, "ready\n", 6) > 0)
        sink = read(STDIN_FILENO, &bytes, sizeof bytes);
    if (strcmp(action, "spin") == 0 && write(STDOUT_FILENO, "ready\n", 6) > 0) {
        for (;;)
            sink++;
    }
    while (strcmp(action, "yes") == 0)
        puts("y");
    sink++;
}

int main(int argc, char **argv)
{
    for (int i = 0; i < 10; i++)
        work();
    if (argc > 1)
        act(argv[1], argv + 2);
    return sink == -1;
}
