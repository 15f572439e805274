/* Makes the entries of a pagemap, and copies to and from a process's memory as a debugger may. */
#include "sim/linux/procfs/pages.h"

#include "cpu/guest/memory/reservation.h"
#include "sim/os/memory/space.h"
#include "sim/os/pages/residency.h"
#include "sim/os/pages/sharing.h"
#include "sim/platform/poke.h"
#include "support/base/alloc.h"

/* An entry's page frame number is 0, as it is for any reader without privilege. */
enum {
    ENTRY_SIZE = 8,
    ENTRY_IS_EXCLUSIVE = 56,
    ENTRY_IS_FILE_OR_SHARED = 61,
    ENTRY_IS_PRESENT = 63,
};

enum {
    LARGEST_WRITE = 16 << 20,
};

struct pagemap {
    const struct process *process;
    uint8_t *entries;
    uint64_t start;    /* The address that the first entry is for. */
    bool is_anonymous; /* Of the mapping that is being visited. */
};

static void mark_present(void *context, uint64_t start, uint64_t end, unsigned users)
{
    const struct pagemap *map = context;
    uint64_t page_size = map->process->space->page_size;
    uint64_t entry = 1ULL << ENTRY_IS_PRESENT | (uint64_t)!map->is_anonymous << ENTRY_IS_FILE_OR_SHARED |
                     (uint64_t)(users == 1) << ENTRY_IS_EXCLUSIVE;

    for (uint64_t page = start; page < end; page += page_size)
        write_uint(map->entries + (page - map->start) / page_size * ENTRY_SIZE, ENTRY_SIZE,
                   map->process->guest->big_endian, entry);
}

int64_t procfs_read_pagemap(const struct subject *subject, void *bytes, size_t size, uint64_t offset)
{
    struct address_space *space = subject->process->space;
    uint64_t first = offset / ENTRY_SIZE, total = space->user_top / space->page_size;

    if (offset % ENTRY_SIZE != 0 || size % ENTRY_SIZE != 0)
        return -EINVAL;
    if (first >= total)
        return 0;

    uint64_t count = MIN(size / ENTRY_SIZE, total - first), end = (first + count) * space->page_size;
    struct pagemap map = { subject->process, bytes, .start = first * space->page_size };
    memset(bytes, 0, count * ENTRY_SIZE);
    residency_update(subject->process->kernel, space, map.start, end);
    VMA_FOR_EACH_IN (vma, space, map.start, end) {
        map.is_anonymous = page_kind_of(&vma) == PAGE_ANONYMOUS;
        sharing_visit(subject->process->kernel, space, &vma, mark_present, &map);
    }
    return (int64_t)(count * ENTRY_SIZE);
}

/* ---- /proc/PID/mem, which passes over the access of any mapping but a shared one ---- */

/* Reads within one region, and gives the size that it has read. No home may move, since `bytes` may lie in one. */
static uint64_t read_in_region(struct address_space *space, uint64_t address, uint8_t *bytes, uint64_t size)
{
    struct guest_memory *memory = space->memory;
    const struct memory_region *region = memory_region_at(memory, address);
    if (!region)
        return 0;

    uint64_t end = MIN(address + size, region->end);
    struct reservation homes = reservation_part(memory, address, end);
    if (memory_region_is_blank(region) || !homes.bytes || homes.start > address) {
        size = (homes.start > address ? homes.start : end) - address;
        memset(bytes, 0, size);
        return size;
    }

    uint64_t first = align_down(address, MEMORY_PAGE_SIZE), pages = align_up(homes.end, MEMORY_PAGE_SIZE) - first;
    uint64_t move_count = memory_move_count(memory);
    bool is_forced = region->access == 0;
    if (is_forced && !memory_protect(memory, first, pages, MEMORY_READ))
        return 0;
    size = memory_move_count(memory) == move_count ? memory_span(memory, address, homes.end - address, MEMORY_READ) : 0;
    memmove(bytes, memory_host(memory, address, size, MEMORY_READ), size);
    if (is_forced)
        memory_protect(memory, first, pages, 0);
    return size;
}

int64_t procfs_read_memory(const struct subject *subject, void *bytes, size_t size, uint64_t offset)
{
    uint64_t done = 0;

    for (uint64_t part = 1; done < size && part > 0; done += part)
        part = read_in_region(subject->process->space, offset + done, (uint8_t *)bytes + done, size - done);
    return done > 0 ? (int64_t)done : -EIO;
}

int64_t procfs_write_memory(const struct subject *subject, const void *bytes, size_t size, uint64_t offset)
{
    size = MIN(size, LARGEST_WRITE);
    uint8_t *copy = alloc_copy(bytes, size); /* Writing may move the home of `bytes`. */
    struct address_space *space = subject->process->space;
    uint64_t done = 0;

    for (uint64_t part; done < size; done += part) {
        uint64_t address = offset + done;
        part = MIN(size - done, MEMORY_PAGE_SIZE - address % MEMORY_PAGE_SIZE);
        space_forget_code(space, address, address + part);
        if (!memory_write(space->memory, address, copy + done, part) &&
            !poke_memory(space->memory, address, copy + done, part))
            break;
    }
    free(copy);
    return done > 0 ? (int64_t)done : -EIO;
}
