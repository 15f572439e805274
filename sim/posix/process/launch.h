/* Starts the first process of a run. */
#pragma once

#include "sim/os/base/kernel.h"

/* It takes over the image, even if it fails. */
bool process_launch(struct kernel *kernel, const struct guest *guest, struct image *image, struct error *err);
