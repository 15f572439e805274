/* Functions for an embedding program to call, in a Linux program and in firmware alike. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTION __attribute__((noipa, used))

int32_t counter = 1000;
char text[16] = "before";

/* It needs the TOC pointer on 64-bit PowerPC. */
FUNCTION int32_t add_to_counter(int32_t amount)
{
    return counter += amount;
}

/* Each argument has a weight of its own, so that any two that are swapped change the result. */
FUNCTION long many_words(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j)
{
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j;
}

FUNCTION int64_t pairs(int a, int64_t b, int c, int64_t d, int e, int64_t f, int g, int h, int i, int64_t j)
{
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j;
}

/* On ARM with hard float, `c` fills the gap that `b` leaves after `a`. */
FUNCTION float mixed(float a, double b, float c, int d, double e)
{
    return (float)(a + 2 * b + 3 * c + 4 * d + 5 * e);
}

FUNCTION double many_reals(double a, double b, double c, double d, double e, double f, double g, double h, float i,
                           double j, double k, double l, double m, float n, double o, int p)
{
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l + 13 * m +
           14 * n + 15 * o + 16 * p;
}

FUNCTION uint32_t step(uint32_t state)
{
    return state * 1664525 + 1013904223;
}

FUNCTION uint32_t churn(uint32_t count)
{
    uint32_t state = 1;

    for (uint32_t i = 0; i < count; i++)
        state = step(state);
    return state;
}

FUNCTION void spin(void)
{
    for (volatile uint32_t state = 1;;)
        state = step(state);
}

FUNCTION int load_from(volatile int *address)
{
    return *address;
}

FUNCTION void leave(int status)
{
    exit(status);
}

int main(int argc, char **argv)
{
    uint32_t state = churn(20000);

    printf("%s %ld %08lx %s\n", text, (long)counter, (unsigned long)state, argc > 1 ? argv[argc - 1] : "-");
    return 3;
}
