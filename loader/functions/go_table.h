/* Go's runtime needs a table of its functions, so even a stripped Go program has their names. */
#pragma once

#include "loader/image/image.h"

/* Adds to `symbols`, if the image has such a table from Go 1.18 or later. */
void go_table_read_symbols(struct image *image);
