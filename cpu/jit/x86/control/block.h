/*
 * Emits a region, block by block in the order of its layout, and each block in one pass over its IR. Only operations
 * that have an effect are emitted where they stand, and they pull in the values that they need (see
 * cpu/jit/x86/emit/values.h). The likelier way of a conditional exit stays in line, and the other goes to the side
 * area.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

void emit_region(struct emitter *e, struct region *region);
