/* An operating system as a platform, which is all that the machine sees of it. */
#pragma once

#include "sim/os/base/kernel.h"

/*
 * A kernel with no processes. Its `platform` runs it, and destroys it with whatever processes are left. The engine and
 * the catalog must outlive it.
 */
struct kernel *kernel_create(const struct system_operations *system, const struct program_options *options,
                             const struct guest *guest, struct engine *engine, struct catalog *catalog);
