/* Makes each read-only page writable for a moment. */
#include "sim/platform/poke.h"

static bool force_byte(struct guest_memory *memory, uint64_t address, uint8_t byte)
{
    const struct memory_region *region = memory_region_at(memory, address);
    uint64_t page = align_down(address, MEMORY_PAGE_SIZE);

    if (!region || region->is_shared || (region->access & MEMORY_WRITE))
        return memory_write(memory, address, &byte, 1);

    unsigned access = region->access;
    return memory_protect(memory, page, MEMORY_PAGE_SIZE, access | MEMORY_WRITE) &&
           memory_write(memory, address, &byte, 1) && memory_protect(memory, page, MEMORY_PAGE_SIZE, access);
}

bool poke_memory(struct guest_memory *memory, uint64_t address, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (!force_byte(memory, address + i, bytes[i]))
            return false;
    return true;
}
