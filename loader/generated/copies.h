/* Recognises the code of an object in memory that the guest has copied it to. */
#pragma once

#include "cpu/guest/memory.h"
#include "loader/catalog/catalog.h"
#include "loader/catalog/placements.h"

/* Null, or a function that has a whole copy at the address. `copy` then has all that was copied with it. */
const struct image_function *copy_find(struct catalog *catalog, const struct guest_memory *memory, uint64_t address,
                                       struct placement *copy);
/* How far memory around the address is the same as the object's code at a bias. It is empty if the address is not. */
struct placement copy_measure(const struct guest_memory *memory, const struct object *object, uint64_t bias,
                              uint64_t address);
/* Whether a part of a copy now holds other code. */
bool copy_is_rewritten(const struct guest_memory *memory, const struct placement *copy, struct code_range part);
