/* Linux, as the machine sees it. */
#pragma once

#include "sim/platform/options.h"

/* Loads the program, whose image it takes over even if it fails. */
struct platform *linux_create(const struct program_options *options, const struct guest *guest, struct engine *engine,
                              struct catalog *catalog, struct image *program, struct error *err);
