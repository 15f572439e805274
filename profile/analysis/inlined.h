/*
 * The cost of functions that the compiler has inlined, at some of their call sites or at all. It has three parts: the
 * calls that are still made, the inlined instructions, and the calls that those instructions make.
 *
 * Costs by instruction are kept for the whole run, not by stack. So where a function that holds inlined code also runs
 * below that code, the parts overlap by an unknown amount, and only bounds are known. Folded stacks do the same.
 */
#pragma once

#include "profile/model/profile.h"

struct cost_bounds {
    uint64_t least, most;
};

/* For each place, whether it lies in an inlined copy of one of the flagged symbols. Release the result with free. */
bool *lines_find_inlined(const struct lines *lines, const bool *symbols);

/*
 * Bounds all that was spent in the flagged functions, at the flagged places, and in what either called, counted once.
 */
struct cost_bounds profile_bound_inlined(const struct profile *profile, const bool *functions, const bool *places,
                                         size_t event);
