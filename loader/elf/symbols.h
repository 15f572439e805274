/* Reads an image's code symbols. */
#pragma once

#include "loader/elf/image.h"

/* Fills in `symbols`. What is damaged is left out. */
void image_read_symbols(struct image *image);
