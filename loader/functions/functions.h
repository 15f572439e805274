/* Divides an image's code into functions. */
#pragma once

#include "loader/elf/machine.h"

/* Fills in `functions`, from the segments, sections and symbols. */
void image_find_functions(struct image *image, const struct elf_machine *machine);
