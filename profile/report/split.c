/*
 * Sorts a profile's shares and folded calls into parts, and sums each. The work for a part is in proportion to its own
 * size, since there may be thousands.
 */
#include "profile/report/split.h"

#include <assert.h>
#include <string.h>

#include "profile/graph/inexact.h"
#include "profile/graph/tree.h"
#include "support/base/alloc.h"

/* What one part has of one node. */
struct node_slice {
    uint32_t node;
    uint64_t entries;
    const uint64_t *costs;
};

/* All that one part is made from. */
struct part_input {
    ARRAY(struct node_slice) slices; /* By node. */
    ARRAY(uint32_t) calls;           /* Rows of the ledger. */
    size_t joined_threads;           /* How many of the part's threads are among the profile's joined ones. */
};

struct splitter {
    const struct profile *profile;
    enum report_unit kind;
    const struct profile_ledger *ledger;
    bool *is_outermost; /* By node. */

    bool *has_joined_calls;    /* By function: joined threads made folded calls of it, which no one part can claim. */
    bool *has_truncated_calls; /* By function: it has truncated contexts, which belong to no known thread. */
    bool is_truncated;         /* The profile has truncated contexts. */

    /* Scratch for the part that is being summed. It is all zeros between parts. */
    struct cost_table subtrees; /* By node. */
    uint32_t *rows;             /* By function: its row in the part, plus 1. */
};

static uint32_t part_of(const struct splitter *s, uint32_t thread)
{
    return s->kind == BY_THREAD ? thread : s->profile->threads.items[thread].process;
}

static void assign_all_to(const struct profile *profile, struct part_input *input)
{
    for (size_t row = 0; row < profile->nodes.count; row++)
        *ARRAY_PUSH(&input->slices) =
            (struct node_slice){ row, profile->nodes.items[row].entries, cost_row(&profile->node_costs, row) };
    for (size_t row = 0; row < profile->ledger.rows.count; row++)
        *ARRAY_PUSH(&input->calls) = row;
}

static void assign_shares(const struct splitter *s, struct part_input *inputs)
{
    const struct profile *profile = s->profile;

    for (size_t row = 0; row < profile->shares.count; row++) {
        const struct profile_share *share = &profile->shares.items[row];
        *ARRAY_PUSH(&inputs[part_of(s, share->thread)].slices) =
            (struct node_slice){ share->node, share->entries, cost_row(&profile->share_costs, row) };
    }
}

/*
 * Gives each row of the ledger to its thread's part. A row with no thread goes to the part that has all the joined
 * threads. If no part has, the row is dropped, and its callee is flagged in `has_joined_calls`.
 */
static void assign_ledger(struct splitter *s, struct part_input *inputs)
{
    const struct profile *profile = s->profile;
    struct part_input *has_all_joined = NULL;

    ARRAY_FOR_EACH (thread, &profile->joined_threads) {
        struct part_input *input = &inputs[part_of(s, *thread)];
        if (joined_among(profile, ++input->joined_threads) == JOINED_ALL)
            has_all_joined = input;
    }
    ARRAY_FOR_EACH (row, &s->ledger->rows) {
        struct part_input *input = row->thread == PROFILE_NONE ? has_all_joined : &inputs[part_of(s, row->thread)];
        if (input)
            *ARRAY_PUSH(&input->calls) = row - s->ledger->rows.items;
        else
            s->has_joined_calls[profile->arcs.items[row->arc].callee] = true;
    }
}

static void find_truncated_calls(struct splitter *s)
{
    bool *is_truncated = profile_find_truncated(s->profile);

    s->is_truncated = is_truncated != NULL;
    for (size_t row = 0; is_truncated && row < s->profile->nodes.count; row++) {
        uint32_t function = profile_node_function(s->profile, row);
        if (is_truncated[row] && function != PROFILE_NONE)
            s->has_truncated_calls[function] = true;
    }
    free(is_truncated);
}

/* Null for a folded node, and for the root of truncated contexts. */
static const struct profile_arc *arc_of(const struct profile *profile, const struct node_slice *slice)
{
    uint32_t arc = profile->nodes.items[slice->node].arc;
    return arc == PROFILE_NONE ? NULL : &profile->arcs.items[arc];
}

static void list_function(struct splitter *s, const struct part_input *input, uint32_t function,
                          struct split_part *part)
{
    bool lacks_calls = s->has_truncated_calls[function] || (input->joined_threads > 0 && s->has_joined_calls[function]);

    if (s->rows[function] != 0)
        return;
    *ARRAY_PUSH(&part->functions) =
        (struct split_function){ function,
                                 .precision = lacks_calls ? INEXACT_ALL : profile_precision_of(s->profile, function) };
    s->rows[function] = part->functions.count;
}

static void list_functions(struct splitter *s, const struct part_input *input, struct split_part *part)
{
    ARRAY_FOR_EACH (slice, &input->slices) {
        const struct profile_arc *arc = arc_of(s->profile, slice);
        if (arc)
            list_function(s, input, arc->callee, part);
    }
    ARRAY_FOR_EACH (row, &input->calls) {
        assert(s->profile->arcs.items);
        list_function(s, input, s->profile->arcs.items[s->ledger->rows.items[*row].arc].callee, part);
    }
    part->self = cost_table_create(part->functions.count, s->profile->events.count);
    part->inclusive = cost_table_create(part->functions.count, s->profile->events.count);
}

/*
 * Adds one slice to its function, and passes the sum of its subtree up to its parent. Call it from the last slice to
 * the first, so that a node comes after all that lies below it.
 */
static void add_slice(struct splitter *s, const struct node_slice *slice, struct split_part *part)
{
    const struct profile_arc *arc = arc_of(s->profile, slice);
    uint32_t parent = s->profile->nodes.items[slice->node].parent;
    uint64_t *subtree = cost_row(&s->subtrees, slice->node);

    cost_row_add(&s->subtrees, slice->node, slice->costs);
    if (arc) {
        size_t row = s->rows[arc->callee] - 1;
        part->functions.items[row].calls += arc_enters(arc) ? slice->entries : 0;
        cost_row_add(&part->self, row, slice->costs);
        if (s->is_outermost[slice->node])
            cost_row_add(&part->inclusive, row, subtree);
    }
    if (parent != PROFILE_NONE)
        cost_row_add(&s->subtrees, parent, subtree);
    memset(subtree, 0, s->subtrees.event_count * sizeof *subtree); /* The next part needs the scratch zeroed. */
}

static void add_folded_calls(struct splitter *s, size_t ledger_row, struct split_part *part)
{
    const struct ledger_row *calls = &s->ledger->rows.items[ledger_row];
    const struct profile_arc *arc = &s->profile->arcs.items[calls->arc];
    size_t row = s->rows[arc->callee] - 1;

    part->functions.items[row].calls += arc_enters(arc) ? calls->entries : 0;
    cost_row_add(&part->self, row, cost_row(&s->ledger->self, ledger_row));
    cost_row_add(&part->inclusive, row, cost_row(&s->ledger->inclusive, ledger_row));
}

static void sum_part(struct splitter *s, struct part_input *input, struct split *split, size_t index)
{
    struct split_part *part = &split->parts[index];
    bool lacks_focus = s->profile->has_unassigned_focus && input->joined_threads > 0;

    list_functions(s, input, part);
    for (size_t i = input->slices.count; i-- > 0;) {
        add_slice(s, &input->slices.items[i], part);
        cost_row_add(&split->totals, index, input->slices.items[i].costs);
    }
    ARRAY_FOR_EACH (row, &input->calls)
        add_folded_calls(s, *row, part);
    part->has_inexact_totals = s->profile->has_inexact_totals || s->is_truncated || lacks_focus;

    ARRAY_FOR_EACH (function, &part->functions)
        s->rows[function->function] = 0;
    ARRAY_FREE(&input->slices);
    ARRAY_FREE(&input->calls);
}

void split_init(struct split *split, const struct profile *profile, enum report_unit kind)
{
    size_t count = kind == BY_THREAD ? profile->threads.count : profile->processes.count;
    bool is_divided = profile->shares.count > 0;
    struct part_input *inputs = alloc_zeroed(count, sizeof *inputs);
    struct splitter s = {
        .profile = profile,
        .kind = kind,
        .ledger = is_divided ? &profile->thread_ledger : &profile->ledger,
        .is_outermost = profile_find_outermost(profile, NULL, 0),
        .has_joined_calls = alloc_zeroed(profile->functions.count, sizeof(bool)),
        .has_truncated_calls = alloc_zeroed(profile->functions.count, sizeof(bool)),
        .subtrees = cost_table_create(profile->nodes.count, profile->events.count),
        .rows = alloc_zeroed(profile->functions.count, sizeof *s.rows),
    };

    if (is_divided) {
        assign_shares(&s, inputs);
        assign_ledger(&s, inputs);
        find_truncated_calls(&s);
    } else if (count > 0) {
        assign_all_to(profile, &inputs[0]);
    }
    *split = (struct split){ count, alloc_zeroed(count, sizeof *split->parts),
                             cost_table_create(count, profile->events.count) };
    for (size_t index = 0; index < count; index++)
        sum_part(&s, &inputs[index], split, index);

    free(inputs);
    free(s.is_outermost);
    free(s.has_joined_calls);
    free(s.has_truncated_calls);
    free(s.subtrees.values);
    free(s.rows);
}

void split_free(struct split *split)
{
    for (struct split_part *part = split->parts; part < split->parts + split->count; part++) {
        ARRAY_FREE(&part->functions);
        free(part->self.values);
        free(part->inclusive.values);
    }
    free(split->parts);
    free(split->totals.values);
}

struct ranking split_rank(const struct report *report, const struct split_part *part)
{
    uint32_t *functions = alloc_zeroed(part->functions.count, sizeof *functions);

    for (size_t row = 0; row < part->functions.count; row++)
        functions[row] = part->functions.items[row].function;
    struct ranking ranking = report_rank(report, &part->self, part->functions.count, functions);
    free(functions);
    return ranking;
}
