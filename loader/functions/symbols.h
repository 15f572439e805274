/* An image's symbols for code and for variables, from every source that it has. */
#pragma once

#include "loader/image/image.h"

/* Fills in `symbols` and `has_all_symbols`. The image must have its `sections`. */
void image_read_symbols(struct image *image);

/* Gives the image's variables, as symbols_sort orders them. Release both lists with ARRAY_FREE. */
struct variable_symbols image_read_variables(struct image *image);
/* Sorts symbols by address, with the most familiar of several aliases first. */
void symbols_sort(symbol_list *symbols);

/* Finds an address that every call of a symbol reaches: in ELFv2, its local entry. A global symbol is preferred. */
bool image_find_symbol(const struct image *image, const char *name, uint64_t *address);
