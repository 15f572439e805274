/* The ways of calling and returning that compilers, linkers and C libraries have. test_calls.py has the arcs. */
#include <alloca.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __clang__
#define WHOLE __attribute__((noinline))
#else
#define WHOLE __attribute__((noipa))
#endif

enum {
    ROUNDS = 100, /* Enough for the code to be compiled. */
    STACK_SIZE = 16384,
};

volatile int sink;

WHOLE void leaf(void)
{
    sink++;
}

WHOLE void tail_direct(void)
{
    leaf();
}

WHOLE void tail_conditional(int round)
{
    if (round % 4 == 0)
        leaf();
}

WHOLE void tail_indirect(void (*volatile *function)(void))
{
    (*function)();
}

void pong(int left);

WHOLE void ping(int left)
{
    if (left > 0)
        pong(left - 1);
    else
        sink++;
}

WHOLE void pong(int left)
{
    sink++;
    ping(left);
}

WHOLE void recurse(int depth)
{
    if (depth > 0)
        recurse(depth - 1);
    sink++;
}

WHOLE void choose(int round)
{
    switch (round % 10) {
    case 0:
        sink += 3;
        break;
    case 1:
        sink ^= 5;
        break;
    case 2:
        leaf();
        break;
    case 3:
        sink *= 7;
        break;
    case 4:
        sink <<= 1;
        break;
    case 5:
        sink |= 9;
        break;
    case 6:
        sink -= 11;
        break;
    }
    sink = 0;
}

/* At -Os, PowerPC saves and restores so many registers through helpers. */
WHOLE int keep_registers(void)
{
    int a = sink, b = sink, c = sink, d = sink, e = sink, f = sink, g = sink, h = sink, i = sink, j = sink;
    leaf();
    sink = a, sink = b, sink = c, sink = d, sink = e, sink = f, sink = g, sink = h, sink = i;
    return j;
}

/* Where these are software, the library's routines fall and branch into each other. */
WHOLE void use_arithmetic_helpers(int round)
{
    volatile double real = round;
    volatile long long wide = round;

    real = (real - 1.5) * real / (real + 1);
    sink = (int)real + round % (sink | 1) + (int)(wide / (wide + 1));
    leaf();
    sink = 0;
}

WHOLE __attribute__((cold)) void rare(void)
{
    sink--;
}

WHOLE void with_cold_part(int round)
{
    if (round % 50 == 0) {
        rare();
        rare();
    }
    leaf();
    sink++;
}

/* The linker puts this out of a branch's reach. */
WHOLE __attribute__((section(".far"))) void far_away(void)
{
    sink++;
}

WHOLE void chosen(void)
{
    sink++;
}

void (*resolve(void))(void)
{
    return chosen;
}

#ifndef indirect_function
void indirect_function(void) __attribute__((ifunc("resolve")));
#endif

static jmp_buf landing;

WHOLE void jump_back(void)
{
    longjmp(landing, 1);
}

WHOLE void jump_through(void)
{
    jump_back();
    sink++;
}

WHOLE void catch_jump(int room)
{
    if (setjmp(landing) == 0) {
        *(volatile char *)alloca(room + 1) = 0;
        jump_through();
    }
    leaf();
    sink++;
}

WHOLE int compare(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

WHOLE void use_library(void)
{
    int pair[] = { sink, sink };
    qsort(pair, 2, sizeof pair[0], compare);
    sink = getppid();
}

WHOLE void call_things(void)
{
    void (*volatile pointer)(void) = leaf;

    for (int round = 0; round < ROUNDS; round++) {
        tail_direct();
        tail_conditional(round);
        tail_indirect(&pointer);
        choose(round);
        sink = keep_registers();
        use_arithmetic_helpers(round);
        with_cold_part(round);
        far_away();
        indirect_function();
        catch_jump(round % 2 * 2000);
        use_library();
    }
    ping(1000);
    recurse(1000);
    sink++;
}

static sigjmp_buf escape;

WHOLE void handler(int number)
{
    leaf();
    if (number == SIGUSR2)
        siglongjmp(escape, 1);
}

WHOLE void take_signals(void)
{
    char stack[2 * STACK_SIZE]; /* It lies above the code that is interrupted. */
    sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL);
    sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = handler }, NULL);
    sigaction(SIGUSR2, &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_ONSTACK }, NULL);

    for (volatile int round = 0; round < ROUNDS; round++) {
        if (sigsetjmp(escape, 1) == 0)
            raise(round % 2 ? SIGUSR1 : SIGUSR2);
        leaf();
    }
    sigaltstack(&(stack_t){ .ss_flags = SS_DISABLE }, NULL);
}

/* The first two take turns, from one call site and on neighbouring stacks. The last is their maker's. */
static ucontext_t contexts[3];

WHOLE void yield_from(int self)
{
    swapcontext(&contexts[self], &contexts[1 - self]);
    sink++;
}

WHOLE void lower_work(void)
{
    yield_from(0);
    leaf();
    sink++;
}

WHOLE void upper_work(void)
{
    yield_from(1);
    rare();
    sink++;
}

WHOLE void lower_coroutine(void)
{
    for (int round = 0; round < ROUNDS; round++)
        lower_work();
    sink++;
}

WHOLE void upper_coroutine(void)
{
    for (;;)
        upper_work();
}

WHOLE void run_coroutines(void)
{
    static char stacks[2][STACK_SIZE];

    for (int i = 0; i < 2; i++) {
        getcontext(&contexts[i]);
        contexts[i].uc_stack = (stack_t){ .ss_sp = stacks[i], .ss_size = STACK_SIZE };
        contexts[i].uc_link = &contexts[2];
        makecontext(&contexts[i], i == 0 ? lower_coroutine : upper_coroutine, 0);
    }
    swapcontext(&contexts[2], &contexts[0]);
    leaf();
    sink++;
}

WHOLE void *in_thread(void *argument)
{
    leaf();
    sink++;
    return argument;
}

WHOLE void make_children(void)
{
    pthread_t thread;

    if (vfork() == 0) {
        leaf();
        _exit(0);
    }
    wait(NULL);
    pthread_create(&thread, NULL, in_thread, NULL);
    pthread_join(thread, NULL);
    leaf();
    sink++;
}

WHOLE _Noreturn void finish(void)
{
    exit(0);
}

/* Its last instruction is a call, so the return address lies in the next function. */
WHOLE void end_with_call(void)
{
    sink++;
    finish();
}

int main(void)
{
    call_things();
    take_signals();
    run_coroutines();
    make_children();
    end_with_call();
}
