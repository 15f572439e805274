/* Narrows a profile's ledgers. A *member* is one of the functions that the narrowing keeps, with what they call. */
#include "profile/analysis/narrow_ledger.h"

#include "profile/analysis/groups.h"
#include "profile/graph/inexact.h"
#include "profile/graph/tree.h"
#include "profile/model/ledger.h"
#include "support/base/alloc.h"

static void replace_ledger(struct profile_ledger *ledger, struct profile_ledger kept)
{
    profile_ledger_free(ledger);
    *ledger = kept;
    profile_ledger_normalise(ledger);
}

void ledger_keep_threads(struct profile *profile, const bool *threads)
{
    const struct profile_ledger *all = &profile->thread_ledger;
    struct profile_ledger whole = { 0 }, by_thread = { 0 };
    size_t joined_count = 0;

    ARRAY_FOR_EACH (thread, &profile->joined_threads)
        joined_count += threads[*thread];

    enum joined_threads joined = joined_among(profile, joined_count);
    for (size_t i = 0; i < all->rows.count; i++) {
        const struct ledger_row *row = &all->rows.items[i];
        if (row->thread == PROFILE_NONE ? joined == JOINED_ALL : threads[row->thread]) {
            profile_ledger_copy(&whole, all, i, PROFILE_NONE, row->arc);
            profile_ledger_copy(&by_thread, all, i, row->thread, row->arc);
        } else if (row->thread == PROFILE_NONE && joined == JOINED_SOME) {
            profile_mark_arc(profile, row->arc);
        }
    }
    replace_ledger(&profile->ledger, whole);
    replace_ledger(&profile->thread_ledger, by_thread);
}

/* The state of ledger_keep_callees, which serves the option --focus. */
struct focus {
    struct profile *profile;
    struct group group;
    bool *lost_callers; /* By function: it made a folded call of a member, from outside the group. */
};

/*
 * Keeps a ledger's calls of members, and those surely made below a member. Gives the cost of the members' calls from
 * outside: a row for each thread, and a last one for no thread.
 */
static struct cost_table keep_rows(struct focus *f, struct profile_ledger *ledger)
{
    struct profile *profile = f->profile;
    struct cost_table entered = cost_table_create(profile->threads.count + 1, profile->events.count);
    struct profile_ledger kept = { 0 };

    for (size_t i = 0; i < ledger->rows.count; i++) {
        const struct ledger_row *row = &ledger->rows.items[i];
        const struct profile_arc *arc = &profile->arcs.items[row->arc];
        enum call_context call_context = group_locate(&f->group, row);
        bool is_member = f->group.members[arc->callee];

        if (is_member || call_context == CALLED_INSIDE)
            profile_ledger_copy(&kept, ledger, i, row->thread, row->arc);
        else if (call_context == CALLED_EITHER)
            profile_mark_arc(profile, row->arc);
        /* PROFILE_NONE is above every thread's number, so MIN sends a row with no thread to the last row. */
        if (is_member && call_context != CALLED_INSIDE) {
            cost_row_add(&entered, MIN(row->thread, profile->threads.count), cost_row(&ledger->inclusive, i));
            profile->has_inexact_totals |= call_context == CALLED_EITHER;
            if (arc->kind != ARC_ROOT)
                f->lost_callers[arc->caller] = true;
        }
    }
    replace_ledger(ledger, kept);
    return entered;
}

/* Adds a root with no arc, which is a folded node, to hold the cost of the members' folded calls. */
static void add_folded_root(struct profile *profile, const uint64_t *costs, const struct cost_table *by_thread)
{
    uint32_t node = profile->nodes.count;
    bool has_shares = profile->shares.count > 0 || profile->thread_ledger.rows.count > 0;

    *ARRAY_PUSH(&profile->nodes) = (struct profile_node){ .parent = PROFILE_NONE, .arc = PROFILE_NONE };
    cost_table_append(&profile->node_costs, node, costs);
    for (uint32_t thread = 0; has_shares && thread < profile->threads.count; thread++) {
        if (cost_row(by_thread, thread)[EVENT_INSTRUCTIONS] == 0)
            continue;
        cost_table_append(&profile->share_costs, profile->shares.count, cost_row(by_thread, thread));
        *ARRAY_PUSH(&profile->shares) = (struct profile_share){ .node = node, .thread = thread };
    }
}

/*
 * Marks the callers that have lost folded calls as inexact. A function that is reached only through members keeps its
 * precision, since its own figures are whole wherever it was called. profile_mark_callers makes no such exception, so
 * those functions and the arcs into them are restored afterwards from copies.
 */
static void mark_lost_callers(struct focus *f)
{
    struct profile *profile = f->profile;
    struct profile_function *functions =
        alloc_copy(profile->functions.items, profile->functions.count * sizeof *functions);
    struct profile_arc *arcs = alloc_copy(profile->arcs.items, profile->arcs.count * sizeof *arcs);

    profile_mark_callers(profile, f->lost_callers, INEXACT_ALL);
    for (size_t row = 0; row < profile->functions.count; row++) {
        if (f->group.from_roots[row] == REACH_NONE)
            profile->functions.items[row] = functions[row];
    }
    for (size_t row = 0; row < profile->arcs.count; row++) {
        if (f->group.from_roots[arcs[row].callee] == REACH_NONE)
            profile->arcs.items[row] = arcs[row];
    }
    free(arcs);
    free(functions);
}

void ledger_keep_callees(struct profile *profile, const bool *functions)
{
    struct focus f = { profile, .lost_callers = alloc_zeroed(profile->functions.count, sizeof(bool)) };
    struct group_finder finder;

    for (size_t row = 0; row < profile->functions.count; row++)
        profile->has_inexact_totals |= functions[row] && profile->functions.items[row].precision != EXACT;
    group_finder_init(&finder, profile);
    group_init(&f.group, &finder, functions);

    struct cost_table whole = keep_rows(&f, &profile->ledger), by_thread = keep_rows(&f, &profile->thread_ledger);
    const uint64_t *entered = cost_row(&whole, profile->threads.count);
    if (profile->ledger.rows.count + profile->thread_ledger.rows.count > 0)
        add_folded_root(profile, entered, &by_thread);
    profile->has_unassigned_focus = cost_row(&by_thread, profile->threads.count)[EVENT_INSTRUCTIONS] > 0;
    mark_lost_callers(&f);

    free(by_thread.values);
    free(whole.values);
    group_free(&f.group);
    group_finder_free(&finder);
    free(f.lost_callers);
}

/* Adds the function [folded] with these costs, and the object, root arc, instruction and ledger row that it needs. */
static void add_folded_function(struct profile *profile, const uint64_t *costs)
{
    uint32_t function = profile->functions.count, arc = profile->arcs.count;

    *ARRAY_PUSH(&profile->functions) = (struct profile_function){
        .symbol = FOLDED_NAME,
        .object = profile->objects.count,
        .is_unnamed = true,
        .precision = profile->has_inexact_totals ? INEXACT_ALL : EXACT,
    };
    *ARRAY_PUSH(&profile->objects) = (struct profile_object){ .name = FOLDED_NAME, .build_id = "", .arch = "" };
    *ARRAY_PUSH(&profile->arcs) =
        (struct profile_arc){ .kind = ARC_ROOT, .caller = PROFILE_NONE, .callee = function, .site = ROOT_THREAD };
    cost_table_append(&profile->pc_costs, profile->pcs.count, costs);
    *ARRAY_PUSH(&profile->pcs) = (struct profile_pc){ .function = function, .place = LINES_NONE };
    profile_ledger_add(&profile->ledger, profile->events.count,
                       (struct ledger_row){ .thread = PROFILE_NONE, .arc = arc }, costs, costs);
}

void ledger_add_remainder(struct profile *profile)
{
    struct cost_table remainder = profile_sum_folded(profile);
    uint64_t *costs = cost_row(&remainder, 0);

    for (size_t row = 0; row < profile->ledger.rows.count; row++) {
        for (size_t event = 0; event < remainder.event_count; event++)
            costs[event] -= MIN(costs[event], cost_row(&profile->ledger.self, row)[event]);
    }
    if (costs[EVENT_INSTRUCTIONS] > 0)
        add_folded_function(profile, costs);
    free(remainder.values);
}
