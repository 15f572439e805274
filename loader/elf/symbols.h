/* Reads the symbols for code from an ELF file's symbol tables. */
#pragma once

#include "loader/image/image.h"

/*
 * Adds to `symbols`, in no order, and sets `has_all_symbols`. It takes the fullest table among the image's own file and
 * its debug files. What is damaged is left out.
 */
void elf_read_symbols(struct image *image);
