/* Divides an image's code into functions, by its symbols, its unwind tables and the code itself. */
#pragma once

#include "loader/image/image.h"

/* Fills in `sections`, `symbols` and `functions`. Look for the debug file first, since it may have the symbols. */
void image_read_functions(struct image *image);
