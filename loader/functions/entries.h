/* Finds where functions begin from the code alone. */
#pragma once

#include "loader/elf/unwind_tables.h"

typedef ARRAY(uint64_t) address_list;

/* Adds the addresses at which functions begin, in those of the sorted `ranges` that lie in the segment. */
void entries_find(const struct image *image, const struct image_segment *segment, const code_range_list *ranges,
                  address_list *entries);
