/* An image's symbols for code, from every source that it has. */
#pragma once

#include "loader/image/image.h"

/* Fills in `symbols` and `has_all_symbols`. The image must have its `sections`. */
void image_read_symbols(struct image *image);

/* Finds an address that every call of a symbol reaches: in ELFv2, its local entry. A global symbol is preferred. */
bool image_find_symbol(const struct image *image, const char *name, uint64_t *address);
