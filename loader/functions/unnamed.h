/* Divides the code that symbols leave over, by the unwind tables and then by the code itself. */
#pragma once

#include "loader/elf/machine.h"

/* Afterwards every function has a name: if need be, the object's with an offset. */
void image_divide_unnamed_code(struct image *image, const struct elf_machine *machine);
