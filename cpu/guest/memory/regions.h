/* The record of what an address space maps. It is only a record: memory.c changes the host's mappings to match. */
#pragma once

#include "cpu/guest/memory/types.h"

/* Visit the regions, or those that overlap a range, from the lowest up. */
#define MEMORY_FOR_EACH_REGION(region, memory) \
    RANGE_MAP_FOR_EACH (const struct memory_region, region, &(memory)->regions)
#define MEMORY_FOR_EACH_REGION_IN(region, memory, low, high) \
    RANGE_MAP_FOR_EACH_IN (const struct memory_region, region, &(memory)->regions, low, high)

static inline bool memory_region_is_data(const struct memory_region *region)
{
    return (region->access & MEMORY_WRITE) && !region->is_shared;
}

/* Whether the region only takes up addresses, so that the host needs nothing for it. */
static inline bool memory_region_is_blank(const struct memory_region *region)
{
    return region->access == 0 && !region->is_backed && !region->was_writable;
}

/* Null if the address is unmapped. Valid until the mappings next change. */
const struct memory_region *memory_region_at(const struct guest_memory *memory, uint64_t address);
/* The first region that ends above the address, or null. */
const struct memory_region *memory_region_from(const struct guest_memory *memory, uint64_t address);

/* False unless the address lies in a shared mapping. */
bool memory_shared_place(const struct guest_memory *memory, uint64_t address, struct memory_place *place);

/* The highest free range that lies between `low` and `high`. */
bool memory_find_free(const struct guest_memory *memory, uint64_t size, uint64_t low, uint64_t high, uint64_t *address);

/* ---- For the files behind memory.h alone ---- */

/* Whether any address of a range is mapped. */
bool regions_overlap(const struct guest_memory *memory, uint64_t start, uint64_t end);
/* The part of a region between two addresses inside it. */
struct memory_region regions_part_of(const struct memory_region *region, uint64_t start, uint64_t end);
/* The part of a mapped range that lies in its first region. */
struct memory_region regions_first_part(const struct guest_memory *memory, uint64_t start, uint64_t end);
/* Records a region in place of whatever was in its range, and joins it to neighbours of the same kind. */
void regions_record(struct guest_memory *memory, struct memory_region region);
void regions_forget(struct guest_memory *memory, uint64_t start, uint64_t end);
