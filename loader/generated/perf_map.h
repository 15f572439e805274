/* Reads perf's map of generated code. A line has an address and a size, both in hexadecimal, and then a name. */
#pragma once

#include "loader/generated/names.h"

/*
 * Adds the names on the whole lines of a text, which they point into, and gives how many bytes those lines take. The
 * end of the file ends a line too. A malformed line is skipped.
 */
size_t perf_map_read(const char *text, size_t size, bool is_end_of_file, code_name_list *names);
