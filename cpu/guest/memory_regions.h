/* The record of what an address space maps. It is only a record: memory.c changes the host's mappings to match. */
#pragma once

#include "cpu/guest/memory.h"

/* The part of a region between two addresses inside it. */
struct memory_region regions_part_of(const struct memory_region *region, uint64_t start, uint64_t end);
/* Records a region in place of whatever was in its range, and joins it to neighbours of the same kind. */
void regions_record(struct guest_memory *memory, struct memory_region region);
void regions_forget(struct guest_memory *memory, uint64_t start, uint64_t end);
