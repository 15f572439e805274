/*
 * Firmware that works out a CRC twice: in software, and with an accelerator that no chip has yet. The programs in
 * examples/embed call the first, and model the second.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define NVIC_ISER (*(volatile uint32_t *)0xe000e100)

/* The accelerator. Writing the length starts it, and it raises IRQ 0 when the result is ready. */
#define CRC_SOURCE (*(volatile uint32_t *)0x40023000)
#define CRC_LENGTH (*(volatile uint32_t *)0x40023004)
#define CRC_RESULT (*(volatile uint32_t *)0x40023008)

uint8_t message[1024];
static volatile bool is_done;

__attribute__((noinline)) uint32_t crc_in_software(const uint8_t *bytes, uint32_t length)
{
    uint32_t crc = UINT32_MAX;

    for (uint32_t i = 0; i < length; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
}

void IRQ0_Handler(void)
{
    is_done = true;
}

__attribute__((noinline)) uint32_t crc_in_hardware(const uint8_t *bytes, uint32_t length)
{
    is_done = false;
    CRC_SOURCE = (uintptr_t)bytes;
    CRC_LENGTH = length;
    while (!is_done)
        continue;
    return CRC_RESULT;
}

int main(void)
{
    for (size_t i = 0; i < sizeof message; i++)
        message[i] = (uint8_t)(i * 7);
    NVIC_ISER = 1 << 0;

    uint32_t software = crc_in_software(message, sizeof message);
    uint32_t hardware = crc_in_hardware(message, sizeof message);
    printf("software %08lx, hardware %08lx\n", (unsigned long)software, (unsigned long)hardware);
    return software != hardware;
}
