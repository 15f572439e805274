/* Sets the `precision` of functions and arcs. */
#include "profile/graph/inexact.h"

#include "profile/graph/reach.h"
#include "support/base/alloc.h"

void profile_mark_arc(struct profile *profile, uint32_t arc)
{
    profile->arcs.items[arc].precision = INEXACT_ALL;
    profile->functions.items[profile->arcs.items[arc].callee].precision = INEXACT_ALL;
}

void profile_mark_callers(struct profile *profile, const bool *functions, enum precision precision)
{
    bool *leads_there = reach_from(profile, functions, REACH_CALLERS);

    for (size_t row = 0; row < profile->functions.count; row++) {
        struct profile_function *function = &profile->functions.items[row];
        if (leads_there[row])
            function->precision = MAX(function->precision, precision);
    }
    ARRAY_FOR_EACH (arc, &profile->arcs) {
        if (leads_there[arc->callee])
            arc->precision = MAX(arc->precision, precision);
    }
    free(leads_there);
}

bool *profile_find_truncated(const struct profile *profile)
{
    bool *is_truncated = NULL;

    for (size_t row = 0; row < profile->nodes.count; row++) {
        uint32_t parent = profile->nodes.items[row].parent;
        if (parent == PROFILE_NONE)
            continue;
        if (!is_truncated && profile->nodes.items[parent].arc == PROFILE_NONE)
            is_truncated = alloc_zeroed(profile->nodes.count, sizeof *is_truncated);
        if (is_truncated)
            is_truncated[row] = is_truncated[parent] || profile->nodes.items[parent].arc == PROFILE_NONE;
    }
    return is_truncated;
}

void profile_mark_truncated(struct profile *profile)
{
    bool *is_truncated = profile_find_truncated(profile);
    if (!is_truncated)
        return;

    bool *callers = alloc_zeroed(profile->functions.count, sizeof *callers);
    for (size_t row = 0; row < profile->nodes.count; row++) {
        uint32_t arc = profile->nodes.items[row].arc;
        if (is_truncated[row] && arc != PROFILE_NONE && profile->arcs.items[arc].kind != ARC_ROOT)
            callers[profile->arcs.items[arc].caller] = true;
    }
    profile_mark_callers(profile, callers, INEXACT_INCLUSIVE);
    free(callers);
    free(is_truncated);
}
