/* Drops instructions from a profile, and scales the costs of their functions' nodes down to match. */
#include "profile/collect/trim.h"

#include "support/base/alloc.h"

/* For each function, the cost of its nodes that are still to be scaled: as it is `before` trimming, and `after` it. */
struct remainders {
    struct cost_table before, after;
};

static void drop_instructions(struct profile *profile, const bool *is_dropped, struct remainders *left)
{
    size_t kept = 0;

    for (size_t row = 0; row < profile->pcs.count; row++) {
        struct profile_pc pc = profile->pcs.items[row];
        cost_row_add(&left->before, pc.function, cost_row(&profile->pc_costs, row));
        if (is_dropped[row])
            continue;
        cost_row_add(&left->after, pc.function, cost_row(&profile->pc_costs, row));
        cost_row_move(&profile->pc_costs, kept, row);
        profile->pcs.items[kept++] = pc;
    }
    profile->pcs.count = kept;
}

/*
 * Scales the costs of one of a function's nodes or shares. Its last one takes all that is left, so nothing is lost to
 * rounding. Returns whether this one took only a part, and so was a guess.
 */
static bool scale_row(struct remainders *left, uint32_t function, uint64_t *costs)
{
    uint64_t *before = cost_row(&left->before, function), *after = cost_row(&left->after, function);
    bool is_shared = after[EVENT_INSTRUCTIONS] > 0 && costs[EVENT_INSTRUCTIONS] < before[EVENT_INSTRUCTIONS];

    for (size_t event = 0; event < left->before.event_count; event++) {
        uint64_t own = MIN(costs[event], before[event]);
        costs[event] = own == 0 ? 0 : (uint128)after[event] * own / before[event];
        before[event] -= own;
        after[event] -= costs[event];
    }
    return is_shared;
}

/*
 * Scales each container's nodes, or their shares if the profile has any. It also clears their entries, because under
 * --only the calls of a function that merely leads to the chosen code are not counted.
 */
static void scale_stacks(struct profile *profile, const bool *is_container, struct remainders *left)
{
    for (uint32_t row = 0; row < profile->nodes.count; row++) {
        uint32_t function = profile_node_function(profile, row);
        if (function == PROFILE_NONE || !is_container[function])
            continue;
        profile->nodes.items[row].entries = 0;
        if (profile->shares.count > 0)
            cost_row_clear(&profile->node_costs, row);
        else
            profile->guesses += scale_row(left, function, cost_row(&profile->node_costs, row));
    }
    for (size_t row = 0; row < profile->shares.count; row++) {
        struct profile_share *share = &profile->shares.items[row];
        uint32_t function = profile_node_function(profile, share->node);
        if (function == PROFILE_NONE || !is_container[function])
            continue;
        share->entries = 0;
        profile->guesses += scale_row(left, function, cost_row(&profile->share_costs, row));
        cost_row_add(&profile->node_costs, share->node, cost_row(&profile->share_costs, row));
    }
}

static uint32_t find_folded_container(const struct profile *profile, const struct profile_ledger *ledger,
                                      const bool *is_container)
{
    ARRAY_FOR_EACH (row, &ledger->rows) {
        if (is_container[profile->arcs.items[row->arc].callee])
            return profile->arcs.items[row->arc].callee;
    }
    return PROFILE_NONE;
}

uint32_t profile_trim_containers(struct profile *profile, const bool *is_container, const bool *is_dropped)
{
    /* PROFILE_NONE is the largest value, so MIN gives a container if either ledger has one. */
    uint32_t folded = MIN(find_folded_container(profile, &profile->ledger, is_container),
                          find_folded_container(profile, &profile->thread_ledger, is_container));
    if (folded != PROFILE_NONE)
        return folded;

    struct remainders left = {
        cost_table_create(profile->functions.count, profile->events.count),
        cost_table_create(profile->functions.count, profile->events.count),
    };
    drop_instructions(profile, is_dropped, &left);
    scale_stacks(profile, is_container, &left);
    free(left.before.values);
    free(left.after.values);
    return PROFILE_NONE;
}
