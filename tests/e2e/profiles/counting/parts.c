/* Each step of the argument calls a function a known number of times, or makes one of Callgrind's requests. */
#include <callgrind.h>
#include <setjmp.h>
#include <stdio.h>

#define SEPARATE __attribute__((noipa))

static volatile unsigned sink;
static jmp_buf escape;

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

SEPARATE static void chosen(unsigned depth)
{
    if (depth > 0)
        chosen(depth - 1);
    calls_leaf(100);
    sink++;
}

SEPARATE static void chosen_to_escape(void)
{
    calls_leaf(7);
    longjmp(escape, 1);
}

SEPARATE static void take_step(char step)
{
    switch (step) {
    case 'c':
        for (unsigned i = 0; i < 200; i++) {
            chosen(2);
            calls_leaf(1000);
        }
        break;
    case 'e':
        if (setjmp(escape) == 0)
            chosen_to_escape();
        break;
    case '+':
        CALLGRIND_START_INSTRUMENTATION;
        break;
    case '-':
        CALLGRIND_STOP_INSTRUMENTATION;
        break;
    case 't':
        CALLGRIND_TOGGLE_COLLECT;
        break;
    case 'z':
        CALLGRIND_ZERO_STATS;
        break;
    case 'd':
        CALLGRIND_DUMP_STATS;
        break;
    case 'l':
        CALLGRIND_DUMP_STATS_AT("first\npart");
        break;
    case 'v':
        printf("%u\n", (unsigned)RUNNING_ON_VALGRIND);
        break;
    default:
        calls_leaf(1000U * (step - '0'));
        break;
    }
}

int main(int argc, char **argv)
{
    for (const char *step = argv[argc - 1]; *step; step++)
        take_step(*step);
    return 0;
}
