/*
 * Coroutines that switch as Python's greenlets do, on AArch64. Each is started by a plain call on the thread's stack.
 * One function copies the stack out, moves the stack pointer, copies another stack in and returns on that.
 */
#include <stdlib.h>
#include <string.h>

enum {
    TASKS = 3,
    ROUNDS = 1000
};

static struct task {
    char *stack_pointer;
    char saved[4096];
} tasks[TASKS];
static char *stack_end;
static int current;
volatile int sink;

/* Gives the stack pointer of the next task, or null if that has yet to start. */
__attribute__((used)) char *copy_out(char *stack_pointer)
{
    tasks[current].stack_pointer = stack_pointer;
    memcpy(tasks[current].saved, stack_pointer, stack_end - stack_pointer);
    current = (current + 1) % TASKS;
    return tasks[current].stack_pointer;
}

__attribute__((used)) void copy_in(void)
{
    memcpy(tasks[current].stack_pointer, tasks[current].saved, stack_end - tasks[current].stack_pointer);
}

/* Gives 0 if the caller is to start the next task. Callers must be built with -O0, to keep no register. */
long switch_stack(void);
__asm__(".type switch_stack, %function\n"
        "switch_stack: stp x29, x30, [sp, #-16]!; mov x0, sp; bl copy_out; cbz x0, 1f\n"
        "              mov sp, x0; bl copy_in; mov x0, #1\n"
        "1:            ldp x29, x30, [sp], #16; ret\n"
        ".size switch_stack, . - switch_stack");

void green(void), blue(void);

/* The room in the frames takes the tasks too far apart for a switch to pass for a slide. */
__attribute__((noipa)) void yield(void)
{
    volatile char room[400] = { 0 };

    if (!switch_stack())
        (current == 1 ? green : blue)();
    sink += room[0];
}

#define TASK(name)                                     \
    __attribute__((noipa)) void name##_work(void)      \
    {                                                  \
        sink++;                                        \
    }                                                  \
    __attribute__((noipa)) void name(void)             \
    {                                                  \
        volatile char room[400] = { 0 };               \
        for (int round = 0; round < ROUNDS; round++) { \
            name##_work();                             \
            yield();                                   \
        }                                              \
        exit(0);                                       \
    }

TASK(red)
TASK(green)
TASK(blue)

int main(void)
{
    stack_end = __builtin_frame_address(0);
    red();
}
