/* Divides the code that symbols leave over, by the unwind tables and then by the code itself. */
#pragma once

#include "loader/image/image.h"

/* Afterwards every function has a name. One without a symbol is named by object and offset, as in libc.so.6+0x1f20. */
void image_divide_unnamed_code(struct image *image);
