/* Makes the entries of a pagemap, and copies to and from a process's memory as a debugger may. */
#include "sim/linux/procfs/pages.h"

#include "sim/os/memory/space.h"
#include "sim/os/pages/residency.h"
#include "sim/os/pages/sharing.h"

/* An entry's page frame number is 0, as it is for any reader without privilege. */
enum {
    ENTRY_SIZE = 8,
    ENTRY_IS_EXCLUSIVE = 56,
    ENTRY_IS_FILE_OR_SHARED = 61,
    ENTRY_IS_PRESENT = 63,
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
    uint64_t first = offset / ENTRY_SIZE, total = space->stack_top / space->page_size;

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

/*
 * Reads into `target`, or if that is null writes from `source`, within one region. The region's own access does not
 * count, except that a shared one must be writable to be written. Gives the size that was copied.
 */
static uint64_t copy_in_region(struct address_space *space, uint64_t address, uint64_t size, uint8_t *target,
                               const uint8_t *source)
{
    const struct memory_region *region = memory_region_at(space->memory, address);
    unsigned needed = target ? MEMORY_READ : MEMORY_WRITE;
    if (!region || (!target && region->is_shared && !(region->access & MEMORY_WRITE)))
        return 0;

    size = MIN(size, region->end - address);
    unsigned access = region->access;
    uint64_t start = start_of_page(space, address), end = MIN(whole_pages(space, address + size), region->end);
    bool is_forced = !(access & needed);
    if (!target)
        space_forget_code(space, start, end);
    if (is_forced && !memory_protect(space->memory, start, end - start, access | needed))
        return 0;

    /* The caller's buffer may lie in the same memory. */
    size = memory_span(space->memory, address, size, needed);
    uint8_t *host = memory_host(space->memory, address, size, needed);
    memmove(target ? target : host, target ? host : source, size);
    if (is_forced)
        memory_protect(space->memory, start, end - start, access);
    return size;
}

static int64_t copy(struct address_space *space, uint64_t address, uint64_t size, uint8_t *target,
                    const uint8_t *source)
{
    uint64_t done = 0;

    for (uint64_t part = 1; done < size && part > 0; done += part)
        part = copy_in_region(space, address + done, size - done, target ? target + done : NULL,
                              target ? NULL : source + done);
    return done > 0 ? (int64_t)done : -EIO;
}

int64_t procfs_read_memory(const struct subject *subject, void *bytes, size_t size, uint64_t offset)
{
    return copy(subject->process->space, offset, size, bytes, NULL);
}

int64_t procfs_write_memory(const struct subject *subject, const void *bytes, size_t size, uint64_t offset)
{
    return copy(subject->process->space, offset, size, NULL, bytes);
}
