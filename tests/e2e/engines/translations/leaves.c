/* Calls small functions so often that they are inlined, and then makes them leave their usual paths. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#define KEPT __attribute__((noinline, noipa))

enum {
    TURNS = 400000,
    LATE = 390000, /* From this turn on, rare things happen. */
    PAGE = 4096,
};

static volatile unsigned sink, ticks;
static unsigned *page;

KEPT unsigned plain(unsigned n)
{
    return n * 3;
}

KEPT unsigned two_ways(unsigned n)
{
    if (n % 4 == 0)
        sink = n;
    return n + 1;
}

KEPT unsigned with_loop(unsigned n)
{
    for (unsigned left = n % 8 ? 1 : 5; left > 0; left--)
        sink++;
    return n;
}

KEPT unsigned rare(unsigned n)
{
    return n ^ 5;
}

KEPT unsigned ends_in_a_tail_call(unsigned n)
{
    return n < LATE ? n : rare(n);
}

KEPT unsigned may_fault(const unsigned *word)
{
    return *word + 1;
}

static void on_fault(int number)
{
    (void)number;
    mprotect(page, PAGE, PROT_READ);
}

static void on_tick(int number)
{
    (void)number;
    ticks++;
}

KEPT unsigned turn(unsigned n)
{
    unsigned sum = plain(n);

    sum += two_ways(n);
    sum += with_loop(n);
    sum += ends_in_a_tail_call(n);
    sum += may_fault(page);
    return sum + abs((int)n);
}

int main(void)
{
    unsigned sum = 0;

    page = mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    signal(SIGSEGV, on_fault);
    signal(SIGVTALRM, on_tick);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){ { 0, 1000 }, { 0, 1000 } }, NULL);
    for (unsigned n = 0; n < TURNS; n++) {
        if (n >= LATE && n % 100 == 0)
            mprotect(page, PAGE, PROT_NONE);
        sum += turn(n);
    }
    printf("%u %s\n", sum, ticks > 0 ? "ticked" : "still");
    return 0;
}
