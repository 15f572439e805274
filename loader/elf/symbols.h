/* Reads the symbols for code and for variables from an ELF file's symbol tables. */
#pragma once

#include "loader/image/image.h"

/*
 * Adds to `symbols`, in no order, and sets `has_all_symbols`. It takes the fullest table among the image's own file and
 * its debug files. What is damaged is left out.
 */
void elf_read_symbols(struct image *image);
/* Gives the variables in the tables that elf_read_symbols takes, in no order. The image owns their names. */
struct variable_symbols elf_read_variables(struct image *image);
