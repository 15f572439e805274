/* Divides the code that symbols leave over, by the unwind tables and then by the code itself. */
#pragma once

#include "loader/image/image.h"

/* Afterwards every function has a name: if need be, the object's with an offset. */
void image_divide_unnamed_code(struct image *image);
