/* Coroutines that start with a plain call on a new stack and then switch by longjmp, as many libraries' do. */
#include <setjmp.h>

enum {
    COROUTINES = 300,
    ROUNDS = 5,
    STACK_SIZE = 8192,
};

volatile int sink;
static jmp_buf scheduler, coroutines[COROUTINES];
static char stacks[COROUTINES][STACK_SIZE] __attribute__((aligned(16)));

__attribute__((noipa)) void leaf(void)
{
    sink++;
}

__attribute__((noipa)) void pass(jmp_buf from, jmp_buf to)
{
    if (_setjmp(from) == 0)
        _longjmp(to, 1);
    sink++;
}

__attribute__((noipa, used)) void coroutine(int self)
{
    for (;;) {
        pass(coroutines[self], scheduler);
        leaf();
    }
}

__attribute__((noipa)) void start(int self)
{
    if (_setjmp(scheduler) == 0)
        __asm__ volatile("mov sp, %1; mov w0, %w0; bl coroutine" : : "r"(self), "r"(stacks[self] + STACK_SIZE));
}

int main(void)
{
    for (int self = 0; self < COROUTINES; self++)
        start(self);
    for (int turn = 0; turn < ROUNDS * COROUTINES; turn++)
        pass(scheduler, coroutines[turn % COROUTINES]);
}
