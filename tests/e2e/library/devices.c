/* Firmware for an embedding program's devices and interrupts. */
#include <stdint.h>

#define NVIC_ISER (*(volatile uint32_t *)0xe000e100)
#define DEVICE 0x40001000
#define FUNCTION __attribute__((noipa, used))

volatile uint32_t interrupts;

void IRQ1_Handler(void)
{
    interrupts++;
}

FUNCTION uint32_t use_each_size(void)
{
    *(volatile uint8_t *)(DEVICE + 1) = 0xab;
    *(volatile uint16_t *)(DEVICE + 2) = 0xcdef;
    *(volatile uint64_t *)(DEVICE + 8) = 0x1122334455667788;
    return *(volatile int8_t *)(DEVICE + 3);
}

FUNCTION uint32_t read_device(uint32_t offset)
{
    return *(volatile uint32_t *)(DEVICE + offset);
}

FUNCTION void await_device(void)
{
    while (*(volatile uint32_t *)DEVICE == 0)
        continue;
}

/* Gives how many interrupts have come by the instruction after the store. */
FUNCTION uint32_t ring_device(void)
{
    *(volatile uint32_t *)DEVICE = 1;
    return interrupts;
}

FUNCTION uint32_t await_interrupt(void)
{
    while (interrupts == 0)
        __asm__ volatile("wfi");
    return interrupts;
}

int main(void)
{
    NVIC_ISER = 1 << 1;
    for (;;)
        __asm__ volatile("wfi");
}
