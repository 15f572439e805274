/* The sorted record of an address space's regions, and the questions that it answers without the host. */
#include "cpu/guest/memory/regions.h"

#include "cpu/guest/memory/window.h"

enum {
    RECENT_REGION_SHIFT = 20,
};

const struct memory_region *memory_region_at(const struct guest_memory *memory, uint64_t address)
{
    const struct memory_region **recent =
        &memory->recent_regions[(address >> RECENT_REGION_SHIFT) % RECENT_REGION_COUNT];

    if (!*recent || address < (*recent)->start || address >= (*recent)->end)
        *recent = range_map_at(&memory->regions, address);
    return *recent;
}

const struct memory_region *memory_region_from(const struct guest_memory *memory, uint64_t address)
{
    return range_map_from(&memory->regions, address);
}

bool memory_find_free(const struct guest_memory *memory, uint64_t size, uint64_t low, uint64_t high, uint64_t *address)
{
    return range_map_find_gap(&memory->regions, size, low, high, address);
}

bool regions_overlap(const struct guest_memory *memory, uint64_t start, uint64_t end)
{
    const struct memory_region *next = memory_region_from(memory, start);
    return next && MAX(next->start, start) < end;
}

struct memory_region regions_part_of(const struct memory_region *region, uint64_t start, uint64_t end)
{
    struct memory_region part = *region;
    part.start = start;
    part.end = end;
    if (part.is_backed)
        part.place.offset += start - region->start;
    return part;
}

struct memory_region regions_first_part(const struct guest_memory *memory, uint64_t start, uint64_t end)
{
    const struct memory_region *region = memory_region_at(memory, start);
    return regions_part_of(region, start, MIN(region->end, end));
}

bool memory_shared_place(const struct guest_memory *memory, uint64_t address, struct memory_place *place)
{
    const struct memory_region *region = memory_region_at(memory, address);
    if (!region || !region->is_shared)
        return false;
    *place = regions_part_of(region, address, region->end).place;
    return true;
}

/* Counts `size` more bytes of a region as mapped, or fewer if it is negative. */
static void add_to_totals(struct guest_memory *memory, const struct memory_region *region, int64_t size)
{
    memory->mapped_size += size;
    memory->data_size += memory_region_is_data(region) ? size : 0;
    if (region->window)
        window_count_use(region->window, size);
}

void regions_forget(struct guest_memory *memory, uint64_t start, uint64_t end)
{
    for (size_t i = 0; i < RECENT_REGION_COUNT; i++)
        memory->recent_regions[i] = NULL;
    for (struct memory_region *region; (region = range_map_from(&memory->regions, start)) && region->start < end;) {
        struct memory_region old = *region;

        add_to_totals(memory, &old, -(int64_t)(MIN(old.end, end) - MAX(old.start, start)));
        if (old.start < start)
            range_map_set_end(&memory->regions, region, start);
        else
            range_map_remove(&memory->regions, region);
        if (old.end > end) {
            struct memory_region rest = regions_part_of(&old, end, old.end);
            range_map_add(&memory->regions, &rest, sizeof rest);
        }
    }
}

/* Backed regions are never joined, since each has a file of its own that may end early. */
static bool can_join(const struct memory_region *region, const struct memory_region *neighbour)
{
    return neighbour && neighbour->access == region->access && !neighbour->is_backed && !region->is_backed;
}

void regions_record(struct guest_memory *memory, struct memory_region region)
{
    /* Adding comes first, so that a window that both the old and the new region use stays open. */
    add_to_totals(memory, &region, (int64_t)(region.end - region.start));
    regions_forget(memory, region.start, region.end);
    region.was_writable |= (region.access & MEMORY_WRITE) != 0;

    struct memory_region *above = range_map_at(&memory->regions, region.end);
    if (can_join(&region, above)) {
        region.end = above->end;
        region.was_writable |= above->was_writable;
        range_map_remove(&memory->regions, above);
    }
    struct memory_region *below = range_map_at(&memory->regions, region.start - 1);
    if (can_join(&region, below)) {
        below->was_writable |= region.was_writable;
        range_map_set_end(&memory->regions, below, region.end);
    } else {
        range_map_add(&memory->regions, &region, sizeof region);
    }
}
