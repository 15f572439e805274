/* Finds where functions begin from the code alone. */
#pragma once

#include "loader/elf/unwind_tables.h"

typedef ARRAY(uint64_t) address_list;

/* Adds the entries in those of the stretches, which are sorted, that lie in the segment. */
void entries_find(const struct image *image, const struct image_segment *segment, const code_range_list *stretches,
                  address_list *entries);
