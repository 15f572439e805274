/* Recognises the code of an object in memory that the guest has copied it to. */
#pragma once

#include "cpu/guest/memory/memory.h"
#include "loader/catalog/catalog.h"
#include "loader/catalog/placements.h"

/*
 * Finds a function of some object that has a whole copy at the address, or gives null. `*copy` then covers all that was
 * copied with it. Of several such functions, the one with the longest copy around it wins.
 */
const struct image_function *copy_find(struct catalog *catalog, const struct guest_memory *memory, uint64_t address,
                                       struct placement *copy);
/*
 * The range around an address in which memory has the object's code, at this bias. Empty if the address itself differs.
 */
struct placement copy_measure(const struct guest_memory *memory, const struct object *object, uint64_t bias,
                              uint64_t address);
/* Whether a part of a copy now holds other code. */
bool copy_is_rewritten(const struct guest_memory *memory, const struct placement *copy, struct code_range part);
