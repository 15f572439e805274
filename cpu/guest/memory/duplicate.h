/* A second mapping of shared pages, made without their file's descriptor. */
#pragma once

#include "cpu/guest/memory/types.h"

/* Maps what is shared at `from` in a free range too, which may be longer than the original. Sets errno if it fails. */
bool memory_duplicate(struct guest_memory *memory, uint64_t from, uint64_t to, uint64_t size);
