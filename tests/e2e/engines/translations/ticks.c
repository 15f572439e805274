/* Cortex-M firmware whose inlined calls are interrupted, at each of their instructions in turn. */
#include <stdint.h>
#include <stdio.h>

#define KEPT __attribute__((noinline, noipa))

#define SYST_CSR (*(volatile uint32_t *)0xe000e010)
#define SYST_RVR (*(volatile uint32_t *)0xe000e014)

enum {
    TURNS = 400000,
    PERIOD = 1009,
    RUN_WITH_INTERRUPTS = 7,
};

static volatile unsigned ticks;

KEPT unsigned leaf(unsigned n)
{
    return n % 2 ? n : 3 * n;
}

void SysTick_Handler(void)
{
    ticks++;
}

int main(void)
{
    unsigned sum = 0;

    SYST_RVR = PERIOD - 1;
    SYST_CSR = RUN_WITH_INTERRUPTS;
    for (unsigned n = 0; n < TURNS; n++)
        sum += leaf(n);
    SYST_CSR = 0;
    printf("%u %s\n", sum, ticks > 1000 ? "ticked" : "still");
    return 0;
}
