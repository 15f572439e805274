/* Processes run the same code, and one of them rewrites its own copy. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEPT __attribute__((noinline, noipa, aligned(64)))

enum {
    TURNS = 300000,
    PAGE = 4096,
    LEAF_SIZE = 16, /* Enough for either leaf on every target. */
};

KEPT int one(void)
{
    return 1;
}

KEPT int two(void)
{
    return 2;
}

KEPT long sum_of_ones(void)
{
    long sum = 0;

    for (int i = 0; i < TURNS; i++)
        sum += one();
    return sum;
}

static char *code_of(int (*function)(void))
{
#if defined(__powerpc64__) && _CALL_ELF == 1
    return *(char **)function;
#else
    return (char *)((uintptr_t)function & ~(uintptr_t)1);
#endif
}

static void make_one_into_two(void)
{
    char *code = code_of(one);

    mprotect((void *)((uintptr_t)code & -(uintptr_t)PAGE), PAGE, PROT_READ | PROT_WRITE | PROT_EXEC);
    memcpy(code, code_of(two), LEAF_SIZE);
    __builtin___clear_cache(code, code + LEAF_SIZE);
}

static void show(const char *who)
{
    printf("%s %ld\n", who, sum_of_ones() / TURNS);
    fflush(stdout);
}

/* The argument is how many children start the program again. */
int main(int argc, char **argv)
{
    show(argc > 1 ? "parent" : "again");
    if (argc == 1)
        return 0;

    if (fork() == 0) {
        show("child");
        make_one_into_two();
        show("rewritten");
        return 0;
    }
    wait(NULL);
    show("parent");
    for (int left = atoi(argv[1]); left > 0; left--) {
        if (fork() == 0)
            return execl(argv[0], argv[0], (char *)NULL);
        wait(NULL);
    }
    make_one_into_two();
    show("rewritten");
    return 0;
}
