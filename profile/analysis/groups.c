/* Adds up the inclusive costs of groups: exactly from the tree, and by deduction from the ledger. */
#include "profile/analysis/groups.h"

#include "profile/collect/families.h"
#include "profile/graph/tree.h"
#include "support/base/alloc.h"

void group_finder_init(struct group_finder *finder, const struct profile *profile)
{
    *finder = (struct group_finder){ .profile = profile, .families = profile_find_families(profile) };
    reach_init(&finder->callees, profile, REACH_CALLEES);
}

void group_finder_free(struct group_finder *finder)
{
    reach_free(&finder->callees);
    free(finder->families);
}

/* A member's label for reach_spread, as `from_members` in struct group defines it. */
static uint32_t label_of(const struct group *group, uint32_t member)
{
    uint32_t family = group->finder->families[member];
    return group->has_whole_family[family] ? family : member;
}

void group_init(struct group *group, const struct group_finder *finder, const bool *members)
{
    const struct profile *profile = finder->profile;
    size_t count = profile->functions.count;

    *group = (struct group){
        .finder = finder,
        .members = members,
        .has_whole_family = alloc_copy(members, count * sizeof *members),
        .from_members = reach_new_labels(&finder->callees),
        .from_roots = reach_new_labels(&finder->callees),
    };
    for (size_t row = 0; row < count; row++)
        group->has_whole_family[finder->families[row]] &= members[row];
    for (size_t row = 0; row < count; row++) {
        if (members[row])
            group->from_members[row] = label_of(group, row);
    }
    ARRAY_FOR_EACH (arc, &profile->arcs) {
        if (arc->kind == ARC_ROOT && !members[arc->callee])
            group->from_roots[arc->callee] = 0; /* Any label will do, since only REACH_NONE is tested for. */
    }
    reach_spread(&finder->callees, group->from_members, NULL);
    reach_spread(&finder->callees, group->from_roots, members);
}

void group_free(struct group *group)
{
    free(group->has_whole_family);
    free(group->from_members);
    free(group->from_roots);
}

enum call_context group_locate(const struct group *group, const struct ledger_row *calls)
{
    const struct profile_arc *arc = &group->finder->profile->arcs.items[calls->arc];

    /* No member can lead to the caller. */
    if (arc->kind == ARC_ROOT || group->from_members[arc->caller] == REACH_NONE)
        return CALLED_OUTSIDE;
    /* Every path to the caller passes through a member. */
    if (group->from_roots[arc->caller] == REACH_NONE)
        return CALLED_INSIDE;
    /* The nesting speaks only of the callee and its family, so it helps only if the callee is a member. */
    if (!group->members[arc->callee])
        return CALLED_EITHER;

    bool has_whole_family = group->has_whole_family[group->finder->families[arc->callee]];
    if (calls->nesting == NESTING_RECURSIVE || (calls->nesting == NESTING_IN_FAMILY && has_whole_family))
        return CALLED_INSIDE;

    /*
     * The nesting shows that no member with the callee's label was on the stack. So the calls were made outside the
     * group if no other member can lead to the caller.
     */
    return group->from_members[arc->caller] == label_of(group, arc->callee) ? CALLED_OUTSIDE : CALLED_EITHER;
}

/* ---- Sums for many groups at once ---- */

struct summing {
    const struct profile *profile;
    const uint32_t *groups; /* For each function: its group, or PROFILE_NONE. */
    struct group_costs costs;
    struct group_finder finder;
};

/* What one group has of the ledger. */
struct group_rows {
    ARRAY(uint32_t) calls; /* The ledger's rows that enter the group from another function, and are not recursive. */
    uint32_t family;       /* The family of the members seen so far, plus 1; or 0. */
    bool is_mixed;         /* The members are not exactly one whole family. */
};

static void add_tree(struct summing *s, size_t count)
{
    const struct profile *profile = s->profile;
    struct cost_table subtrees = profile_sum_subtrees(profile);
    bool *is_outermost = profile_find_outermost(profile, s->groups, count);

    for (size_t row = 0; row < profile->nodes.count; row++) {
        if (is_outermost[row])
            cost_row_add(&s->costs.inclusive, s->groups[profile_node_function(profile, row)], cost_row(&subtrees, row));
    }
    free(is_outermost);
    free(subtrees.values);
}

/* Gives each group its rows of the ledger, and finds out whether it is exactly one family. */
static struct group_rows *sort_ledger_into_groups(const struct summing *s, size_t count)
{
    const struct profile *profile = s->profile;
    struct group_rows *by_group = alloc_zeroed(count, sizeof *by_group);

    for (size_t row = 0; row < profile->functions.count; row++) {
        uint32_t family = s->finder.families[row], own = s->groups[row], first = s->groups[family];
        /* A family that is divided between groups makes each of them mixed, and so does a second family. */
        if (own != first && first != PROFILE_NONE)
            by_group[first].is_mixed = true;
        if (own == PROFILE_NONE)
            continue;
        by_group[own].is_mixed |= own != first || (by_group[own].family != 0 && by_group[own].family != family + 1);
        by_group[own].family = family + 1;
    }
    ARRAY_FOR_EACH (row, &profile->ledger.rows) {
        const struct profile_arc *arc = &profile->arcs.items[row->arc];
        uint32_t group = s->groups[arc->callee];
        bool is_within = arc->kind != ARC_ROOT && s->groups[arc->caller] == group;
        if (group != PROFILE_NONE && row->nesting != NESTING_RECURSIVE && !is_within)
            *ARRAY_PUSH(&by_group[group].calls) = row - profile->ledger.rows.items;
    }
    return by_group;
}

/* Nearly every group is one family. The nesting of a call then says whether it was made inside the group. */
static void add_family(struct summing *s, uint32_t index, const struct group_rows *rows)
{
    const struct profile_ledger *ledger = &s->profile->ledger;

    ARRAY_FOR_EACH (row, &rows->calls) {
        if (ledger->rows.items[*row].nesting == NESTING_OUTERMOST)
            cost_row_add(&s->costs.inclusive, index, cost_row(&ledger->inclusive, *row));
    }
}

/*
 * Adds the folded calls of a group that is not exactly one family. Calls that may or may not have been made inside the
 * group are added too, so an inexact cost errs on the high side.
 */
static void add_mixed_group(struct summing *s, uint32_t index, const struct group_rows *rows)
{
    const struct profile *profile = s->profile;
    bool *members = alloc_zeroed(profile->functions.count, sizeof *members);
    struct group group;

    for (size_t row = 0; row < profile->functions.count; row++)
        members[row] = s->groups[row] == index;
    group_init(&group, &s->finder, members);
    ARRAY_FOR_EACH (row, &rows->calls) {
        enum call_context call_context = group_locate(&group, &profile->ledger.rows.items[*row]);
        if (call_context != CALLED_INSIDE)
            cost_row_add(&s->costs.inclusive, index, cost_row(&profile->ledger.inclusive, *row));
        s->costs.is_inexact[index] |= call_context == CALLED_EITHER;
    }
    group_free(&group);
    free(members);
}

static void add_ledger(struct summing *s, size_t count)
{
    group_finder_init(&s->finder, s->profile);

    struct group_rows *by_group = sort_ledger_into_groups(s, count);
    for (uint32_t index = 0; index < count; index++) {
        if (by_group[index].is_mixed && by_group[index].calls.count > 0)
            add_mixed_group(s, index, &by_group[index]);
        else
            add_family(s, index, &by_group[index]);
        ARRAY_FREE(&by_group[index].calls);
    }
    free(by_group);
    group_finder_free(&s->finder);
}

/* Calls that were counted twice may have made an inexact cost more than that of the whole run. */
static void clamp_to_total(struct summing *s, size_t count)
{
    struct cost_table total = cost_table_create(1, s->profile->events.count);

    for (size_t row = 0; row < s->profile->nodes.count; row++)
        cost_row_add(&total, 0, cost_row(&s->profile->node_costs, row));
    for (size_t index = 0; index < count; index++) {
        uint64_t *costs = cost_row(&s->costs.inclusive, index);
        for (size_t event = 0; s->costs.is_inexact[index] && event < total.event_count; event++)
            costs[event] = MIN(costs[event], total.values[event]);
    }
    free(total.values);
}

struct group_costs profile_sum_groups(const struct profile *profile, const uint32_t *groups, size_t count)
{
    struct summing s = {
        .profile = profile,
        .groups = groups,
        .costs = { cost_table_create(count, profile->events.count), alloc_zeroed(count, sizeof(bool)) },
    };

    add_tree(&s, count);
    if (profile->ledger.rows.count > 0)
        add_ledger(&s, count);
    clamp_to_total(&s, count);
    for (size_t row = 0; row < profile->functions.count; row++) {
        if (groups[row] != PROFILE_NONE)
            s.costs.is_inexact[groups[row]] |= profile->functions.items[row].precision != EXACT;
    }
    return s.costs;
}

void group_costs_free(struct group_costs *costs)
{
    free(costs->inclusive.values);
    free(costs->is_inexact);
}
