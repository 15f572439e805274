/*
 * Copying an address space for a child process. The host copies on write only across a fork of its own, so we copy at
 * once, but only the pages that the guest has stored to. The host's pagemap says which those are.
 */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cpu/memory_regions.h"

enum {
    READ_AND_WRITE = PROT_READ | PROT_WRITE,
    BATCH_PAGES = 2048,

    /* The bits of a page's entry, from Documentation/admin-guide/mm/pagemap.rst. */
    PAGEMAP_IS_FILE_PAGE = 61,
    PAGEMAP_IS_SWAPPED = 62,
    PAGEMAP_IS_PRESENT = 63,
};

static bool is_private_page(uint64_t entry)
{
    return (bit(entry, PAGEMAP_IS_PRESENT) || bit(entry, PAGEMAP_IS_SWAPPED)) && !bit(entry, PAGEMAP_IS_FILE_PAGE);
}

/* A chroot may have no /proc. Then every page is a candidate, unless it lies past the end of its file. */
static void read_entries(int pagemap, uint8_t *pages, size_t count, uint64_t *entries)
{
    ssize_t size = (ssize_t)(count * sizeof *entries);
    if (pread(pagemap, entries, size, (off_t)((uintptr_t)pages / MEMORY_PAGE_SIZE * sizeof *entries)) == size)
        return;
    for (size_t i = 0; i < count; i++) {
        bool is_readable = madvise(pages + i * MEMORY_PAGE_SIZE, MEMORY_PAGE_SIZE, MADV_POPULATE_READ) == 0;
        entries[i] = (uint64_t)is_readable << PAGEMAP_IS_PRESENT;
    }
}

/* `to` is a fresh mapping of what `from` first held: a file, or zeros. */
static void copy_changed_pages(int pagemap, uint8_t *to, uint8_t *from, uint64_t size, bool is_backed)
{
    static const uint8_t zeros[MEMORY_PAGE_SIZE];
    uint64_t entries[BATCH_PAGES];

    for (uint64_t offset = 0; offset < size;) {
        size_t count = MIN((size - offset) / MEMORY_PAGE_SIZE, BATCH_PAGES);
        read_entries(pagemap, from + offset, count, entries);
        for (size_t i = 0; i < count; i++, offset += MEMORY_PAGE_SIZE) {
            const uint8_t *original = is_backed ? to + offset : zeros;
            if (is_private_page(entries[i]) && memcmp(from + offset, original, MEMORY_PAGE_SIZE) != 0)
                memcpy(to + offset, from + offset, MEMORY_PAGE_SIZE);
        }
    }
}

/* Moves the pages, and leaves a fresh mapping of the same file behind. So no descriptor need be kept for a mapping. */
static bool move_and_remap(uint8_t *from, uint8_t *to, uint64_t size)
{
    return mremap(from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP, to) != MAP_FAILED;
}

static bool copy_written_region(int pagemap, const struct memory_region *region, uint8_t *parent, uint8_t *child)
{
    uint64_t size = region->end - region->start;
    int protection = memory_host_protection(region->access);
    if (mprotect(parent, size, READ_AND_WRITE) != 0)
        return false;

    bool is_copied =
        region->is_backed ? move_and_remap(parent, child, size) : mprotect(child, size, READ_AND_WRITE) == 0;
    if (is_copied && region->is_backed)
        copy_changed_pages(pagemap, parent, child, size, true);
    else if (is_copied)
        copy_changed_pages(pagemap, child, parent, size, false);
    return mprotect(parent, size, protection) == 0 && is_copied && mprotect(child, size, protection) == 0;
}

static bool copy_region(int pagemap, const struct memory_region *region, uint8_t *parent, uint8_t *child)
{
    uint64_t size = region->end - region->start;
    if (region->is_shared) /* An old size of 0 asks for a second mapping of the same pages. */
        return mremap(parent, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, child) != MAP_FAILED;
    if (region->was_writable)
        return copy_written_region(pagemap, region, parent, child);
    if (region->is_backed)
        return move_and_remap(parent, child, size);
    return mprotect(child, size, memory_host_protection(region->access)) == 0;
}

struct guest_memory *memory_fork(struct guest_memory *memory)
{
    struct error ignored;
    struct guest_memory *copy = memory_create(memory->size, &ignored);
    int pagemap = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);

    MEMORY_FOR_EACH_REGION (region, memory) {
        if (!copy)
            break;
        regions_record(copy, *region);
        if (!copy_region(pagemap, region, memory->base + region->start, copy->base + region->start)) {
            memory_destroy(copy);
            copy = NULL;
        }
    }
    if (pagemap >= 0)
        close(pagemap);
    return copy;
}
