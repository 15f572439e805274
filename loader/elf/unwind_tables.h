/* The functions that an object's unwind tables describe. Stripping leaves the tables, since exceptions need them. */
#pragma once

#include "loader/image/image.h"

struct extent {
    uint64_t start, end;
};

typedef ARRAY(struct extent) extent_list;

/* From .eh_frame and .ARM.exidx, sorted. An empty extent gives only a start. What is damaged is left out. */
extent_list unwind_tables_read(const struct image *image);
