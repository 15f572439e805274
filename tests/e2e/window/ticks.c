/* Cortex-M firmware that sets up for a while, and then sleeps between ticks that come every 10,000 cycles. */
#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define SEPARATE __attribute__((noipa))

#define SYST_CSR REGISTER(0xe000e010)
#define SYST_RVR REGISTER(0xe000e014)
#define ITM_PORT (*(volatile uint8_t *)0xe0000000)
#define SINK REGISTER(0x20000000)

SEPARATE void SysTick_Handler(void)
{
    SINK++;
}

SEPARATE void set_up(void)
{
    for (unsigned i = 0; i < 1000; i++)
        SINK++;
    ITM_PORT = '!';
}

SEPARATE void serve(void)
{
    SYST_RVR = 9999;
    SYST_CSR = 7;
    for (;;)
        __asm__ volatile("wfi");
}

SEPARATE int main(void)
{
    set_up();
    serve();
    return 0;
}

__attribute__((section(".vectors"), used)) static const void *const vectors[16] = {
    (void *)0x20001000,
    main,
    [15] = SysTick_Handler,
};
