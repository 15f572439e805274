/* Clears the costs of the contexts that are not wanted, and then drops the rows that nothing is left of. */
#include "profile/analysis/narrow.h"

#include <string.h>

#include "profile/analysis/narrow_ledger.h"
#include "profile/graph/inexact.h"
#include "profile/graph/tree.h"
#include "profile/model/data.h"
#include "support/base/alloc.h"

/*
 * Marks the arcs of the truncated contexts that are dropped as inexact. Such contexts have neither callers nor a
 * thread, so they may have belonged to what is kept. `is_kept` has a flag for each node, or is null if none is kept.
 */
static void mark_lost_with_truncated(struct profile *profile, const bool *is_kept)
{
    bool *is_truncated = profile_find_truncated(profile);

    for (size_t row = 0; is_truncated && row < profile->nodes.count; row++) {
        if (is_truncated[row] && !(is_kept && is_kept[row]) && profile->nodes.items[row].arc != PROFILE_NONE) {
            profile_mark_arc(profile, profile->nodes.items[row].arc);
            profile->has_inexact_totals = true;
        }
    }
    free(is_truncated);
}

/* Rebuilds each node's figures from the shares of the flagged threads. A profile with no shares has one thread. */
static void keep_threads(struct profile *profile, const bool *threads)
{
    bool has_all = true;

    for (size_t thread = 0; thread < (profile->shares.count > 0 ? profile->threads.count : 1); thread++)
        has_all &= threads[thread];
    if (has_all)
        return;

    mark_lost_with_truncated(profile, NULL);
    ledger_keep_threads(profile, threads);
    for (size_t row = 0; row < profile->nodes.count; row++) {
        profile->nodes.items[row].entries = 0;
        cost_row_clear(&profile->node_costs, row);
    }
    for (size_t row = 0; row < profile->shares.count; row++) {
        struct profile_share *share = &profile->shares.items[row];
        if (!threads[share->thread]) {
            share->entries = 0;
            cost_row_clear(&profile->share_costs, row);
        }
        profile->nodes.items[share->node].entries += share->entries;
        cost_row_add(&profile->node_costs, share->node, cost_row(&profile->share_costs, row));
    }
}

/*
 * Clears the costs of the nodes that have none of the functions on their stacks, and gives a flag for each node that is
 * kept. If `functions` is null, all are kept.
 */
static bool *keep_callees(struct profile *profile, const bool *functions)
{
    size_t count = profile->nodes.count;
    if (!functions)
        return memset(alloc_zeroed(count, sizeof(bool)), true, count * sizeof(bool));

    bool *is_inside = profile_find_nodes_within(profile, functions);
    for (size_t row = 0; row < count; row++) {
        if (!is_inside[row])
            cost_row_clear(&profile->node_costs, row);
    }
    for (size_t row = 0; row < profile->shares.count; row++) {
        if (!is_inside[profile->shares.items[row].node])
            cost_row_clear(&profile->share_costs, row);
    }
    return is_inside;
}

/*
 * Brings `pcs` into line with the narrowed tree. A function that has kept all its cost keeps its instructions. Any
 * other gets one row for the cost that it has left, or no row if it has none left.
 */
static void narrow_pcs(struct profile *profile)
{
    size_t events = profile->events.count, kept = 0;
    struct cost_table by_node = cost_table_create(profile->functions.count, events);
    struct cost_table by_pc = cost_table_create(profile->functions.count, events);
    struct cost_table costs = cost_table_create(profile->pcs.count, events);

    for (size_t row = 0; row < profile->nodes.count; row++) {
        uint32_t function = profile_node_function(profile, row);
        if (function != PROFILE_NONE)
            cost_row_add(&by_node, function, cost_row(&profile->node_costs, row));
    }
    for (size_t row = 0; row < profile->ledger.rows.count; row++) {
        uint32_t function = profile->arcs.items[profile->ledger.rows.items[row].arc].callee;
        cost_row_add(&by_node, function, cost_row(&profile->ledger.self, row));
    }
    for (size_t row = 0; row < profile->pcs.count; row++)
        cost_row_add(&by_pc, profile->pcs.items[row].function, cost_row(&profile->pc_costs, row));

    for (size_t row = 0; row < profile->pcs.count; row++) {
        struct profile_pc pc = profile->pcs.items[row];
        const uint64_t *cost = cost_row(&profile->pc_costs, row), *left = cost_row(&by_node, pc.function);
        if (memcmp(left, cost_row(&by_pc, pc.function), events * sizeof *left) != 0) {
            if (left[EVENT_INSTRUCTIONS] == 0 || (kept > 0 && profile->pcs.items[kept - 1].function == pc.function))
                continue;
            uint64_t start = profile->functions.items[pc.function].start;
            pc = (struct profile_pc){ start, .function = pc.function, .place = LINES_NONE, .mode = pc.mode };
            cost = left;
        }
        cost_row_add(&costs, kept, cost);
        profile->pcs.items[kept++] = pc;
    }
    profile->pcs.count = kept;
    free(profile->pc_costs.values);
    profile->pc_costs = costs;
    free(by_pc.values);
    free(by_node.values);
}

static void renumber_shares(struct profile *profile, const uint32_t *new_rows)
{
    size_t kept = 0;

    for (size_t row = 0; row < profile->shares.count; row++) {
        struct profile_share share = profile->shares.items[row];
        share.node = new_rows[share.node];
        if (share.node == PROFILE_NONE)
            continue;
        cost_row_move(&profile->share_costs, kept, row);
        profile->shares.items[kept++] = share;
    }
    profile->shares.count = kept;
}

static void narrow_timeline(struct profile *profile, struct narrowing narrowing, const bool *is_inside)
{
    size_t kept = 0;

    ARRAY_FOR_EACH (span, &profile->timeline.spans) {
        bool is_wanted = span->node == PROFILE_NONE ? !narrowing.functions : is_inside[span->node];
        if (is_wanted && (!narrowing.threads || narrowing.threads[span->thread]))
            profile->timeline.spans.items[kept++] = *span;
    }
    profile->timeline.spans.count = kept;
}

/* Drops the nodes that have no cost, no calls and no descendant that stays, and renumbers what refers to the rest. */
static void drop_idle_nodes(struct profile *profile, const bool *is_inside)
{
    size_t count = profile->nodes.count, kept = 0;
    bool *stays = alloc_zeroed(count, sizeof *stays);
    uint32_t *new_rows = alloc_zeroed(count, sizeof *new_rows);

    /*
     * A node stays if any thread has a cost in it. A folded node can have a cost in one thread's share and none in the
     * whole run's, if the stacks that the thread lost there were kept in the pool (cpu/calls/tree/pool.h).
     */
    for (size_t row = 0; row < profile->shares.count; row++)
        stays[profile->shares.items[row].node] |= cost_row(&profile->share_costs, row)[EVENT_INSTRUCTIONS] > 0;
    for (size_t row = count; row-- > 0;) {
        const struct profile_node *node = &profile->nodes.items[row];
        stays[row] |= is_inside[row] && (node->entries > 0 || cost_row(&profile->node_costs, row)[EVENT_INSTRUCTIONS]);
        if (node->parent != PROFILE_NONE)
            stays[node->parent] |= stays[row];
    }
    for (size_t row = 0; row < count; row++) {
        struct profile_node node = profile->nodes.items[row];
        new_rows[row] = stays[row] ? kept : PROFILE_NONE;
        if (!stays[row])
            continue;
        if (node.parent != PROFILE_NONE)
            node.parent = new_rows[node.parent];
        cost_row_move(&profile->node_costs, kept, row);
        profile->nodes.items[kept++] = node;
    }
    profile->nodes.count = kept;
    renumber_shares(profile, new_rows);
    ARRAY_FOR_EACH (span, &profile->timeline.spans) {
        if (span->node != PROFILE_NONE)
            span->node = new_rows[span->node];
    }
    free(new_rows);
    free(stays);
}

static uint64_t edge_key(const struct profile_arc *arc)
{
    return (uint64_t)arc->caller << 32 | arc->callee;
}

/*
 * Where an inexact arc is about to be dropped, marks the other arcs between the same two functions. Reports add those
 * up, and their sum must still show as inexact.
 */
static void mark_parallel_arcs(struct profile *profile, const bool *is_taken)
{
    struct map is_marked = { 0 };

    ARRAY_FOR_EACH (arc, &profile->arcs) {
        if (!is_taken[arc - profile->arcs.items] && arc->precision == INEXACT_ALL)
            map_put(&is_marked, edge_key(arc), true);
    }
    ARRAY_FOR_EACH (arc, &profile->arcs) {
        if (map_get(&is_marked, edge_key(arc)))
            arc->precision = INEXACT_ALL;
    }
    map_free(&is_marked);
}

static void drop_untaken_arcs(struct profile *profile)
{
    struct profile_ledger *ledgers[] = { &profile->ledger, &profile->thread_ledger };
    bool *is_taken = alloc_zeroed(profile->arcs.count, sizeof *is_taken);
    uint32_t *new_rows = alloc_zeroed(profile->arcs.count, sizeof *new_rows);
    size_t kept = 0;

    ARRAY_FOR_EACH (node, &profile->nodes) {
        if (node->arc != PROFILE_NONE)
            is_taken[node->arc] = true;
    }
    for (size_t i = 0; i < COUNT(ledgers); i++) {
        ARRAY_FOR_EACH (row, &ledgers[i]->rows)
            is_taken[row->arc] = true;
    }
    mark_parallel_arcs(profile, is_taken);
    for (size_t row = 0; row < profile->arcs.count; row++) {
        new_rows[row] = kept;
        if (is_taken[row])
            profile->arcs.items[kept++] = profile->arcs.items[row];
    }
    profile->arcs.count = kept;
    ARRAY_FOR_EACH (node, &profile->nodes) {
        if (node->arc != PROFILE_NONE)
            node->arc = new_rows[node->arc];
    }
    for (size_t i = 0; i < COUNT(ledgers); i++) {
        ARRAY_FOR_EACH (row, &ledgers[i]->rows)
            row->arc = new_rows[row->arc];
    }
    free(new_rows);
    free(is_taken);
}

void profile_narrow(struct profile *profile, struct narrowing narrowing)
{
    if (narrowing.threads)
        keep_threads(profile, narrowing.threads);

    bool *is_inside = keep_callees(profile, narrowing.functions);
    mark_lost_with_truncated(profile, is_inside);
    narrow_timeline(profile, narrowing, is_inside);
    drop_idle_nodes(profile, is_inside);
    free(is_inside);

    if (narrowing.functions)
        ledger_keep_callees(profile, narrowing.functions);
    narrow_pcs(profile);
    drop_untaken_arcs(profile);
    ledger_add_remainder(profile);
    profile_drop_data(profile);
}
