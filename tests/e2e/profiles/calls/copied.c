/*
 * Coroutines that take turns on one stack, which is copied out and in. Two of them are twins, with the very same calls
 * open.
 */
#include <string.h>
#include <ucontext.h>

enum {
    TASKS = 5,
    ROUNDS = 1000,
    STACK_SIZE = 8192
};

static char shared[STACK_SIZE] __attribute__((aligned(16))), saved[TASKS][STACK_SIZE];
static ucontext_t scheduler, contexts[TASKS];
static int turn;
volatile int sink;

__attribute__((noipa)) void yield(void)
{
    swapcontext(&contexts[turn % TASKS], &scheduler);
    sink++;
}

__attribute__((noipa)) void wait_deeper(void)
{
    yield();
    sink++;
}

#define TASK(name, wait)                          \
    __attribute__((noipa)) void name##_work(void) \
    {                                             \
        sink++;                                   \
    }                                             \
    __attribute__((noipa)) void name(void)        \
    {                                             \
        for (;;) {                                \
            wait();                               \
            name##_work();                        \
        }                                         \
    }

TASK(red, yield)
TASK(twin, yield)
TASK(green, wait_deeper)
TASK(blue, wait_deeper)

int main(void)
{
    static void (*const ENTRIES[TASKS])(void) = { red, twin, green, twin, blue };

    for (; turn < TASKS * (ROUNDS + 1); turn++) {
        ucontext_t *context = &contexts[turn % TASKS];
        if (turn < TASKS) {
            getcontext(context);
            context->uc_stack = (stack_t){ .ss_sp = shared, .ss_size = STACK_SIZE };
            makecontext(context, ENTRIES[turn], 0);
        } else {
            memcpy(shared, saved[turn % TASKS], STACK_SIZE);
        }
        swapcontext(&scheduler, context);
        memcpy(saved[turn % TASKS], shared, STACK_SIZE);
    }
}
