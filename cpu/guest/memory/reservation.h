/* The host's addresses that are set aside for a guest's space, whatever the size of the host's pages. */
#pragma once

#include <string.h>
#include <sys/mman.h>

#include "cpu/guest/memory/types.h"

enum {
    RESERVATION_FLAGS = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
};

/* Makes whole host pages inaccessible zeros, and keeps the host from giving them to anyone else. */
static inline bool reservation_reset(struct guest_memory *memory, uint64_t address, uint64_t size)
{
    return mmap(memory->base + address, size, PROT_NONE, RESERVATION_FLAGS | MAP_FIXED, -1, 0) != MAP_FAILED;
}

/* The range must be whole pages of the guest, and readable on the host. */
static inline bool reservation_holds_zeros(const struct guest_memory *memory, uint64_t address, uint64_t size)
{
    static const uint8_t zeros[MEMORY_PAGE_SIZE];

    for (uint64_t page = address; page < address + size; page += MEMORY_PAGE_SIZE)
        if (memcmp(memory->base + page, zeros, MEMORY_PAGE_SIZE) != 0)
            return false;
    return true;
}
