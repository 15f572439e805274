/* Reads what an image says about dynamic linking. The guest's own loader does the linking. */
#pragma once

#include <gelf.h>

#include "loader/image/image.h"

/* Fills in `interpreter`. False if the name is damaged. */
bool linkage_read_interpreter(struct image *image, const GElf_Phdr *header);
/* Fills in `needed`, `soname` and `is_dynamic_loader`. Returns whether the image is marked as a PIE. */
bool linkage_read_dynamic(struct image *image, const GElf_Phdr *header);
