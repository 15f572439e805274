/* What Linux tells a PowerPC program about its core. */
#pragma once

#include "cpu/lift/arch.h"

struct arch_capabilities ppc_capabilities(const struct core *core, bool big_endian);
