/* Writes a guest's memory as a debugger does. */
#pragma once

#include "cpu/guest/memory/memory.h"

/* Writes even to read-only pages, unless they are shared. It does not tell the engine that code has changed. */
bool poke_memory(struct guest_memory *memory, uint64_t address, const uint8_t *bytes, size_t size);
