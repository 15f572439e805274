/* Makes the same inlined calls from a thread, a coroutine and the main stack, and between Callgrind's requests. */
#include <callgrind.h>
#include <pthread.h>
#include <ucontext.h>

#define KEPT __attribute__((noinline, noipa))

enum {
    ROUNDS = 100,
    TURNS = 1000,
};

static volatile unsigned sink;
static ucontext_t main_context, coroutine_context;
static char coroutine_stack[1 << 16];

/* On ARM and PowerPC it has a conditional return. */
KEPT void leaf(unsigned n)
{
    if (n % 2)
        sink = n;
}

/* On ARM the call is conditional, and in Thumb code it ends an IT block. */
KEPT void round_of_calls(void)
{
    for (unsigned n = 0; n < TURNS; n++) {
        if (n % 5)
            leaf(n);
    }
}

KEPT void *in_thread(void *unused)
{
    for (int i = 0; i < ROUNDS; i++)
        round_of_calls();
    return unused;
}

KEPT void in_coroutine(void)
{
    for (;;) {
        round_of_calls();
        swapcontext(&coroutine_context, &main_context);
    }
}

int main(void)
{
    pthread_t thread;

    getcontext(&coroutine_context);
    coroutine_context.uc_stack = (stack_t){ .ss_sp = coroutine_stack, .ss_size = sizeof coroutine_stack };
    makecontext(&coroutine_context, in_coroutine, 0);
    for (int i = 0; i < 4; i++)
        in_thread(NULL);
    CALLGRIND_ZERO_STATS;

    pthread_create(&thread, NULL, in_thread, NULL);
    for (int i = 0; i < ROUNDS; i++) {
        swapcontext(&main_context, &coroutine_context);
        CALLGRIND_TOGGLE_COLLECT;
        round_of_calls();
        CALLGRIND_TOGGLE_COLLECT;
    }
    return pthread_join(thread, NULL);
}
