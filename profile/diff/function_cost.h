/*
 * The cost, in both profiles, of the functions that a limit names. A function's cost can leave its name without being
 * saved: it may be inlined, cloned, renamed, stripped, or merged with an identical one. Inlined code, clones and shared
 * code are followed. The rest is an error, since it would pass for a gain.
 */
#pragma once

#include "profile/analysis/inlined.h"
#include "profile/diff/hidden_growth.h"
#include "support/base/error.h"

struct function_cost {
    struct cost_bounds sides[SIDE_COUNT];
    bool includes_others; /* Functions that were not named share the code, in one profile or both. */
    struct hidden_growth hidden;
};

/*
 * `event` may be CALLS_AS_EVENT. `is_forced` accepts that a part of the cost may have moved out of sight, but never
 * that all of it has.
 */
bool function_cost_measure(const struct comparison *comparison, const char *pattern, size_t event, bool is_forced,
                           struct function_cost *cost, struct error *err);

/* Fails if what this pattern of --only counted in the old run may have left the count in the new one. */
bool function_cost_check_only(const struct comparison *comparison, const char *pattern, struct error *err);
