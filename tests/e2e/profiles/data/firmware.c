/* Firmware that reads a table in flash at both of its addresses, an array, its stack and its heap. */
#include <stdint.h>
#include <stdlib.h>

#include "walk.h"

#define FLASH_ALIAS 0x08000000

const char constants[2 * PAGE] PAGE_ALIGNED = { 1 };
char samples[3 * PAGE] PAGE_ALIGNED;

int main(void)
{
    char buffer[4 * PAGE] __attribute__((aligned(LINE)));
    char *block = malloc(6 * PAGE);

    walk_pages(samples, 3);
    walk_pages(constants, 2);
    walk_pages((const char *)((uintptr_t)constants + FLASH_ALIAS), 1);
    walk_pages(buffer, 4);
    walk_pages(block, 5);
    return 0;
}
