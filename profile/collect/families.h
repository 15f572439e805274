/*
 * A family is a function and the copies that the compiler made of it: f, f.part.0 and f.isra.0, or the variants of a
 * C++ destructor. A run records which folded calls were made inside their own family, so that a family's inclusive cost
 * is exact as a function's is. Stored profiles rely on this rule, so it must never change.
 */
#pragma once

#include "profile/model/profile.h"

/* The `key_of` of a `struct function_families`, whose context is the run's catalog. */
uint64_t family_key_in_catalog(void *catalog, uint32_t function);

/* For each function, the row of the first in its family. Release the result with free. */
uint32_t *profile_find_families(const struct profile *profile);
