/* `parse` does some work and calls `leaf`. It has three call sites, and EARLY and LATE say which of them inline it. */

#ifndef TRIPS
#define TRIPS 1000
#endif
#ifndef EARLY
#define EARLY called
#endif
#ifndef LATE
#define LATE called
#endif

/* Two instructions for each trip, and one to set out. */
#define SPIN(trips) __asm__ volatile("mov x9, %0\n1: subs x9, x9, 1\nb.ne 1b" : : "i"(trips) : "x9", "cc")

__attribute__((noipa)) static void leaf(void)
{
    SPIN(500);
}

__attribute__((always_inline)) static inline void parse(void)
{
    SPIN(TRIPS);
    leaf();
    __asm__ volatile("nop");
}

/* A call through this is never inlined. */
static void (*volatile called)(void) = parse;

__attribute__((noipa)) static void early(void)
{
    SPIN(7000);
    EARLY();
    leaf();
    __asm__ volatile("nop");
}

__attribute__((noipa)) static void late(void)
{
    LATE();
    SPIN(9000);
}

int main(void)
{
    early();
    late();
    late();
    return 0;
}
