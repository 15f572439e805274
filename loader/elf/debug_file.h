/* Finds the separate file that holds a stripped object's symbols and DWARF. */
#pragma once

#include "loader/image/image.h"

/*
 * Fills in the image's `debug_elf`, `mini_elf` and `dwarf`. Warns once if every file that it finds is damaged or from
 * another build. The search must outlive the image.
 */
void image_find_debug_file(struct image *image, const struct debug_search *search);
