/* Two profiles, stack by stack, for a flame graph that is coloured by change. */
#pragma once

#include "profile/diff/compare.h"

/* What one of the new profile's stacks cost in the old profile. */
struct old_stack {
    uint64_t cost; /* Inclusive. */
    bool is_inexact;
    /* The change_colour of the stack; or, if either of its costs is inexact, that of its last function. */
    uint32_t colour;
};

/* Gives a row for each node of `stacks`, which are the new profile's. Release them with free. */
struct old_stack *comparison_old_stacks(const struct comparison *comparison, const struct stacks *stacks, size_t event);
