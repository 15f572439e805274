/* The vector table and the reset handler of a Cortex-M program that uses newlib. Link it with flash.ld. */
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#define CPACR (*(volatile uint32_t *)0xe000ed88)

extern char data_start[], data_end[], data_image[], stack_top[];
void _start(void); /* newlib's. It clears the rest of the data and calls main. */

void Reset_Handler(void)
{
#ifdef __ARM_FP
    CPACR = 0xf << 20; /* Full access to CP10 and CP11, which are the floating-point unit. */
    __asm__ volatile("dsb; isb");
#endif
    memcpy(data_start, data_image, (uintptr_t)data_end - (uintptr_t)data_start);
    _start();
}

void Default_Handler(void)
{
    _exit(1);
}

#define HANDLER(name) void name(void) __attribute__((weak, alias("Default_Handler")))

HANDLER(NMI_Handler);
HANDLER(HardFault_Handler);
HANDLER(MemManage_Handler);
HANDLER(BusFault_Handler);
HANDLER(UsageFault_Handler);
HANDLER(SVC_Handler);
HANDLER(PendSV_Handler);
HANDLER(SysTick_Handler);
HANDLER(IRQ0_Handler);
HANDLER(IRQ1_Handler);
HANDLER(IRQ2_Handler);

__attribute__((section(".vectors"), used)) static const struct {
    void *stack;
    void (*handlers[18])(void);
} vectors = {
    stack_top,
    { Reset_Handler, NMI_Handler, HardFault_Handler, MemManage_Handler, BusFault_Handler,
      UsageFault_Handler, [10] = SVC_Handler, [13] = PendSV_Handler, SysTick_Handler, IRQ0_Handler, IRQ1_Handler,
      IRQ2_Handler },
};
