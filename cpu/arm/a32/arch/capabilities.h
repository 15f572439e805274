/* What Linux tells a 32-bit program about its core. */
#pragma once

#include "cpu/lift/arch.h"

struct arch_capabilities a32_capabilities(const struct core *core, bool big_endian);
