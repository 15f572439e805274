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
    struct reach callers;

    reach_init(&callers, profile, REACH_CALLERS);
    uint32_t *labels = reach_new_labels(&callers);
    for (size_t row = 0; row < profile->functions.count; row++)
        labels[row] = functions[row] ? 0 : REACH_NONE;
    reach_spread(&callers, labels, NULL);

    for (size_t row = 0; row < profile->functions.count; row++) {
        struct profile_function *function = &profile->functions.items[row];
        if (labels[row] != REACH_NONE)
            function->precision = MAX(function->precision, precision);
    }
    ARRAY_FOR_EACH (arc, &profile->arcs) {
        if (labels[arc->callee] != REACH_NONE)
            arc->precision = MAX(arc->precision, precision);
    }
    free(labels);
    reach_free(&callers);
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
