/*
 * The cost of a group of functions: all that was spent with any of them on the stack, counted once.
 *
 * The tree shows that at once. A folded call has lost its stack, so whether one of the group was on that has to be
 * deduced, from the call's nesting and from which functions can lead to which. Where it cannot be, the cost is inexact.
 */
#pragma once

#include "profile/graph/reach.h"

/* What is worked out once for a profile. */
struct group_finder {
    const struct profile *profile;
    struct reach callees;
    uint32_t *families;
};

void group_finder_init(struct group_finder *finder, const struct profile *profile);
void group_finder_free(struct group_finder *finder);

/* Each array has a value for each function. */
struct group {
    const struct group_finder *finder;
    const bool *members;
    bool *has_whole_family; /* By a family's first row: all of it is in the group. */
    uint32_t *from_members; /* Labels by family, or by member where the group has only part of one. */
    uint32_t *from_roots;   /* Labelled if it can be reached without passing through the group. */
};

void group_init(struct group *group, const struct group_finder *finder, const bool *members);
void group_free(struct group *group);

/* Whether a member was on the stack already when calls were made. */
enum whereabouts {
    CALLED_OUTSIDE,
    CALLED_INSIDE,
    CALLED_EITHER,
};

enum whereabouts group_locate(const struct group *group, const struct ledger_row *calls);

struct group_costs {
    struct cost_table inclusive;
    bool *is_inexact;
};

/* `groups` gives each function's group, which is below `count`, or PROFILE_NONE. */
struct group_costs profile_sum_groups(const struct profile *profile, const uint32_t *groups, size_t count);
void group_costs_free(struct group_costs *costs);
