/*
 * The cost of a group of functions: all that was spent with any of them on the stack, counted once.
 *
 * The call tree has each stack, so it gives that cost directly. A folded call has lost its stack. Whether a member was
 * on the stack is then deduced from the call's nesting, and from which functions can lead to which. Where neither
 * settles it, the cost is inexact.
 */
#pragma once

#include "profile/graph/reach.h"

/* What all the groups of one profile share. */
struct group_finder {
    const struct profile *profile;
    struct reach callees;
    uint32_t *families; /* As profile_find_families gives them. */
};

void group_finder_init(struct group_finder *finder, const struct profile *profile);
void group_finder_free(struct group_finder *finder);

/* One group. Each array has a value for each function. */
struct group {
    const struct group_finder *finder;
    const bool *members;
    bool *has_whole_family; /* For the first function of a family: the whole family is in the group. */
    /*
     * The label of the member that can lead to the function; or REACH_NONE, or REACH_SEVERAL. A member's label is its
     * row, or its family's first row if the whole family is in the group.
     */
    uint32_t *from_members;
    uint32_t *from_roots; /* Not REACH_NONE if a root can lead to the function without passing through the group. */
};

void group_init(struct group *group, const struct group_finder *finder, const bool *members);
void group_free(struct group *group);

/* Whether calls were made with a member of the group on the stack already. */
enum call_context {
    CALLED_OUTSIDE,
    CALLED_INSIDE,
    CALLED_EITHER, /* The profile does not tell. */
};

/* Deduces whether the folded calls in one row of a ledger were made inside the group. */
enum call_context group_locate(const struct group *group, const struct ledger_row *calls);

struct group_costs {
    struct cost_table inclusive;
    bool *is_inexact;
};

/* `groups` gives each function's group, which is below `count`, or PROFILE_NONE. */
struct group_costs profile_sum_groups(const struct profile *profile, const uint32_t *groups, size_t count);
void group_costs_free(struct group_costs *costs);
