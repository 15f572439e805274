/* The functions that an object's unwind tables describe. Stripping leaves the tables, since exceptions need them. */
#pragma once

#include "loader/image/image.h"

typedef ARRAY(struct code_range) code_range_list;

/*
 * Reads .eh_frame and .ARM.exidx, and gives the range of each function, sorted by start. A range is empty where a table
 * gives only its start. What is damaged is left out. The image must have its `sections`.
 */
code_range_list unwind_tables_read(const struct image *image);
