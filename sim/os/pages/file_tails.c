/* Swaps anonymous memory in and out at the ends of mapped files. */
#include "sim/os/pages/file_tails.h"

#include "support/base/alloc.h"

struct file_tail {
    uint64_t start, end;
    uint8_t *saved; /* Its bytes. Null while it is mapped. */
};

void file_tails_forget(struct address_space *space, uint64_t start, uint64_t end)
{
    for (struct file_tail *tail; (tail = range_map_from(&space->file_tails, start)) && tail->start < end;) {
        free(tail->saved);
        range_map_remove(&space->file_tails, tail);
    }
}

bool file_tails_map(struct kernel *kernel, struct address_space *space, uint64_t address)
{
    struct guest_memory *memory = space->memory;
    const struct memory_region *region = memory_region_at(memory, address);
    if (space->page_size == MEMORY_PAGE_SIZE || !region || !region->is_backed)
        return false;

    uint64_t page = start_of_page(space, address);
    struct file_tail tail = { page + memory_span(memory, page, space->page_size, MEMORY_READ), page + space->page_size,
                              NULL };
    unsigned access = region->access;
    bool stays = memory_region_is_data(region);
    if (tail.start == page || address < tail.start || !memory_map(memory, tail.start, tail.end - tail.start, access))
        return false;

    const struct file_tail *earlier = range_map_at(&space->file_tails, tail.start);
    if (earlier && earlier->start == tail.start && earlier->saved)
        memory_write(memory, tail.start, earlier->saved, tail.end - tail.start);
    file_tails_forget(space, page, tail.end);
    if (!stays) {
        range_map_add(&space->file_tails, &tail, sizeof tail);
        kernel->has_file_tails = true;
    }
    return true;
}

static void unmap_tail(struct address_space *space, struct file_tail *tail)
{
    uint64_t size = tail->end - tail->start;

    tail->saved = alloc_zeroed(size, 1);
    memory_read(space->memory, tail->start, tail->saved, size);
    if (memory_allows(space->memory, tail->start, size, MEMORY_EXECUTE))
        engine_invalidate(space->engine, space->code, tail->start, tail->end);
    if (memory_unmap(space->memory, tail->start, size))
        memory_grow(space->memory, tail->start, size);
}

void file_tails_unmap_all(struct kernel *kernel)
{
    if (!kernel->has_file_tails)
        return;
    kernel->has_file_tails = false;
    ARRAY_FOR_EACH (process, &kernel->processes) {
        if (!(*process)->space)
            continue;
        RANGE_MAP_FOR_EACH (struct file_tail, tail, &(*process)->space->file_tails)
            if (!tail->saved)
                unmap_tail((*process)->space, tail);
    }
}
