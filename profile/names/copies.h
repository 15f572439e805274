/*
 * Recognises the names of a compiler's copies of a function. It knows more suffixes than symbol_original_length, whose
 * list defines the families of stored profiles (profile/collect/families.h) and so cannot grow.
 */
#pragma once

#include <stdbool.h>

/* The symbol without the suffix of any copy, such as .isra.0, .specialized.1 or ._omp_fn.0. Release it with free. */
char *symbol_before_copying(const char *symbol);

/*
 * Whether DWARF's name for inlined code may stand for the function with this short name. DWARF names a C++ function
 * that is local to its file without its scope: `parse`, for `(anonymous namespace)::parse`.
 */
bool inlined_symbol_stands_for(const char *inlined, const char *short_name);
