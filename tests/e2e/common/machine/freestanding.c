/* Needs no C library, so it runs the same instructions under any emulator. With -DCRASH it ends on a bad store. */
#include <asm/unistd.h>

#define NOINLINE __attribute__((noinline))

static unsigned char sieve[3000];
static volatile int seed = 17;

static void leave(long status)
{
#if defined(__aarch64__)
    register long x0 __asm__("x0") = status;
    __asm__ volatile("mov x8, %1\n svc 0" : : "r"(x0), "i"(__NR_exit));
#elif defined(__arm__)
    register long r0 __asm__("r0") = status;
    __asm__ volatile(".syntax unified\n movs r7, %1\n svc 0" : : "r"(r0), "i"(__NR_exit));
#else
    register long r3 __asm__("r3") = status;
    __asm__ volatile("li 0, %1\n sc" : : "r"(r3), "i"(__NR_exit));
#endif
}

/* ARM's division routines in libgcc refer to it. */
int raise(int signal)
{
    return signal;
}

static NOINLINE int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static NOINLINE int count_primes(int limit)
{
    int count = 0;
    for (int n = 2; n < limit; n++) {
        if (sieve[n])
            continue;
        count++;
        for (int multiple = 2 * n; multiple < limit; multiple += n)
            sieve[multiple] = 1;
    }
    return count;
}

static NOINLINE int common_divisor(int a, int b)
{
    return b ? common_divisor(b, a % b) : a;
}

static NOINLINE int scale(int a, int b)
{
    return (int)(a * 1.5 / (b + 0.25));
}

static NOINLINE int step(int value, int i)
{
    static int (*const volatile operations[])(int, int) = { common_divisor, scale };

    switch (i % 6) {
    case 0:
        return value + 7;
    case 1:
        return value > 500 ? value - 500 : value * 3;
    case 2:
        return value ^ (value << 3);
    case 3:
        return (int)((long long)value * 0x12345679 >> 24);
    default:
        return operations[i & 1](value, i);
    }
}

/* The loop is hot by the time that it faults, so the fault comes from compiled code. */
static NOINLINE void store_through(int *volatile *pointers, int count)
{
    for (int i = 0; i < count; i++)
        *pointers[i / 5000] += i;
}

void _start(void)
{
    static int target;
    static int *volatile pointers[2] = { &target };
    int value = seed;

    for (int i = 1; i < 3000; i++)
        value = step(value & 0xffff, i);
#ifdef CRASH
    store_through(pointers, 5001);
#else
    store_through(pointers, 5000);
#endif
    leave(fibonacci(seed) == 1597 && count_primes(sizeof sieve) == 430 && value != -1 ? 0 : 1);
}
