/* Makes many call stacks, in the way that its first argument names. The second says how many. */
#include <callgrind.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define KEPT __attribute__((noinline, noipa))

static volatile long sink;

KEPT void work(long turns)
{
    while (turns-- > 0)
        sink++;
}

/* A walk of depth d from level0 makes 2^d stacks, and calls `leaf` once at the end of each. */
KEPT void leaf(void)
{
    sink++;
}

KEPT void level20(int depth)
{
    (void)depth;
    leaf();
}

#define LEVEL(this, next)            \
    KEPT void level##this(int depth) \
    {                                \
        if (depth == 0) {            \
            leaf();                  \
        } else {                     \
            level##next(depth - 1);  \
            level##next(depth - 1);  \
        }                            \
        sink++;                      \
    }

/* clang-format off */
LEVEL(19, 20) LEVEL(18, 19) LEVEL(17, 18) LEVEL(16, 17) LEVEL(15, 16) LEVEL(14, 15) LEVEL(13, 14) LEVEL(12, 13)
LEVEL(11, 12) LEVEL(10, 11) LEVEL(9, 10) LEVEL(8, 9) LEVEL(7, 8) LEVEL(6, 7) LEVEL(5, 6) LEVEL(4, 5) LEVEL(3, 4)
LEVEL(2, 3) LEVEL(1, 2) LEVEL(0, 1)

KEPT void parse(long turns)
/* clang-format on */
{
    work(turns);
    sink++;
}

/* `parse` comes late, in many small calls with other stacks between them. */
static void late(int depth)
{
    level0(depth);
    for (int i = 0; i < 100; i++) {
        parse(1000);
        level0(6);
    }
}

/* Functions that call each other as a fixed random sequence says, with a copy of one, and calls into libraries. */
static __thread unsigned seed = 1;

static unsigned draw(unsigned limit)
{
    seed = seed * 1103515245 + 12345;
    return (seed >> 16) % limit;
}

KEPT void wander(int depth);
KEPT void split_part(int depth) __asm__("split.part.0");

KEPT void split_part(int depth)
{
    wander(depth);
    sink++;
}

KEPT void split(int depth)
{
    if (draw(2))
        split_part(depth);
    wander(depth);
    sink++;
}

KEPT void ping(int depth)
{
    free(realloc(NULL, draw(3000)));
    wander(depth);
    sink++;
}

KEPT void pong(int depth)
{
    work(draw(20));
    wander(depth);
}

KEPT void wander(int depth)
{
    static void (*const choices[])(int) = { split, split_part, ping, pong, level18 };

    if (depth > 0) {
        choices[draw(5)](depth - 1);
        choices[draw(5)](depth - 1);
    }
    sink++;
}

static sigjmp_buf escape;
static ucontext_t home, coroutines[3];

static void on_signal(int number)
{
    wander(number == SIGUSR1 ? 3 : 0);
}

KEPT void run_coroutine(int index)
{
    for (;;) {
        wander(3);
        swapcontext(&coroutines[index], &home);
    }
}

KEPT void leave_by_longjmp(void)
{
    wander(3);
    siglongjmp(escape, 1);
}

KEPT void *in_thread(void *depth)
{
    seed = 7;
    wander((int)(long)depth);
    return NULL;
}

static void tangle(int depth)
{
    static char stacks[3][1 << 16];
    pthread_t thread;

    signal(SIGUSR1, on_signal);
    for (int i = 0; i < 3; i++) {
        getcontext(&coroutines[i]);
        coroutines[i].uc_stack = (stack_t){ .ss_sp = stacks[i], .ss_size = sizeof stacks[i] };
        makecontext(&coroutines[i], (void (*)(void))run_coroutine, 1, i);
    }
    pthread_create(&thread, NULL, in_thread, (void *)(long)depth);
    for (volatile int i = 0; i < 9; i++) {
        swapcontext(&home, &coroutines[i % 3]);
        raise(SIGUSR1);
        if (!sigsetjmp(escape, 0))
            leave_by_longjmp();
    }
    pthread_join(thread, NULL);
    if (fork() == 0) {
        swapcontext(&home, &coroutines[0]);
        wander(depth);
        _exit(0);
    }
    wait(NULL);
    wander(depth);
}

/* In each thread `parse` is light, and in all together it is heavy. */
KEPT void *in_crowd(void *unused)
{
    level0(7);
    parse(300);
    return unused;
}

static void run_threads(int count, void *(*start)(void *))
{
    for (int i = 0; i < count; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, start, NULL);
        pthread_join(thread, NULL);
    }
}

static void crowd(int count)
{
    run_threads(count, in_crowd);
}

#define TEN_TIMES(call) call, call, call, call, call, call, call, call, call, call

/* Each site is an arc of its own. */
KEPT void *in_throng(void *unused)
{
    TEN_TIMES((TEN_TIMES((TEN_TIMES(leaf())))));
    return unused;
}

static void throng(int count)
{
    run_threads(count, in_throng);
}

/* Below `focused`, only the first site of `two_sites` is heavy. */
KEPT void two_sites(long turns)
{
    work(turns);
    work(1);
    sink++;
}

KEPT void focused(void)
{
    two_sites(10000);
    sink++;
}

static void sites(int depth)
{
    focused();
    two_sites(10000);
    level0(depth);
}

KEPT void descend(int depth)
{
    if (depth > 0)
        descend(depth - 1);
    else
        level0(16);
    sink++;
}

/* The counts are dropped, paused and dumped while folded calls are open. */
static void in_parts(int depth)
{
    wander(depth);
    CALLGRIND_ZERO_STATS;
    wander(depth);
    CALLGRIND_TOGGLE_COLLECT;
    wander(depth);
    CALLGRIND_TOGGLE_COLLECT;
    crowd(3);
    CALLGRIND_DUMP_STATS;
    crowd(3);
    CALLGRIND_STOP_INSTRUMENTATION;
    wander(depth);
    CALLGRIND_START_INSTRUMENTATION;
    wander(depth);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(int);
    } ways[] = { { "late", late },   { "tangle", tangle }, { "crowd", crowd },   { "throng", throng },
                 { "sites", sites }, { "deep", descend },  { "parts", in_parts } };

    for (size_t i = 0; argc == 3 && i < sizeof ways / sizeof *ways; i++) {
        if (strcmp(argv[1], ways[i].name) == 0) {
            ways[i].run(atoi(argv[2]));
            return 0;
        }
    }
    return 1;
}
