/* The work for each part is in proportion to its own size, since there may be thousands. */
#include "profile/split.h"

#include <string.h>

#include "support/alloc.h"

/* What one part has of one node. */
struct piece {
    uint32_t node;
    uint64_t entries;
    const uint64_t *costs;
};

typedef ARRAY(struct piece) piece_list; /* By node. */

struct splitter {
    const struct profile *profile;
    bool *is_outermost; /* By node. */

    /* All zeros between parts. */
    struct cost_table subtrees; /* By node. */
    uint32_t *rows;             /* By function: its row in the part, plus 1. */
};

static piece_list *deal_pieces(const struct profile *profile, enum report_unit kind, size_t count)
{
    piece_list *parts = alloc_zeroed(count, sizeof *parts);

    for (size_t row = 0; row < profile->shares.count; row++) {
        const struct profile_share *share = &profile->shares.items[row];
        uint32_t part = kind == BY_THREAD ? share->thread : profile->threads.items[share->thread].process;
        *ARRAY_PUSH(&parts[part]) = (struct piece){ share->node, share->entries, cost_row(&profile->share_costs, row) };
    }
    for (size_t row = 0; count > 0 && profile->shares.count == 0 && row < profile->nodes.count; row++)
        *ARRAY_PUSH(&parts[0]) =
            (struct piece){ row, profile->nodes.items[row].entries, cost_row(&profile->node_costs, row) };
    return parts;
}

/* Null for the root of truncated contexts. */
static const struct profile_arc *arc_of(const struct profile *profile, const struct piece *piece)
{
    uint32_t arc = profile->nodes.items[piece->node].arc;
    return arc == PROFILE_NONE ? NULL : &profile->arcs.items[arc];
}

static void list_functions(struct splitter *s, const piece_list *pieces, struct split_part *part)
{
    ARRAY_FOR_EACH (piece, pieces) {
        const struct profile_arc *arc = arc_of(s->profile, piece);
        if (arc && s->rows[arc->callee] == 0) {
            ARRAY_PUSH(&part->functions)->function = arc->callee;
            s->rows[arc->callee] = part->functions.count;
        }
    }
    part->self = cost_table_create(part->functions.count, s->profile->events.count);
    part->inclusive = cost_table_create(part->functions.count, s->profile->events.count);
}

/* Going backwards, a node is met after all that lies below it. Its sum then moves up to its parent. */
static void add_piece(struct splitter *s, const struct piece *piece, struct split_part *part)
{
    const struct profile_arc *arc = arc_of(s->profile, piece);
    uint32_t parent = s->profile->nodes.items[piece->node].parent;
    uint64_t *subtree = cost_row(&s->subtrees, piece->node);

    cost_row_add(&s->subtrees, piece->node, piece->costs);
    if (arc) {
        size_t row = s->rows[arc->callee] - 1;
        part->functions.items[row].calls += arc_enters(arc) ? piece->entries : 0;
        cost_row_add(&part->self, row, piece->costs);
        if (s->is_outermost[piece->node])
            cost_row_add(&part->inclusive, row, subtree);
    }
    if (parent != PROFILE_NONE)
        cost_row_add(&s->subtrees, parent, subtree);
    memset(subtree, 0, s->subtrees.event_count * sizeof *subtree);
}

void split_init(struct split *split, const struct profile *profile, enum report_unit kind)
{
    size_t count = kind == BY_THREAD ? profile->threads.count : profile->processes.count;
    piece_list *pieces = deal_pieces(profile, kind, count);
    struct splitter s = {
        .profile = profile,
        .is_outermost = profile_find_outermost(profile, NULL, 0),
        .subtrees = cost_table_create(profile->nodes.count, profile->events.count),
        .rows = alloc_zeroed(profile->functions.count, sizeof *s.rows),
    };

    *split = (struct split){ count, alloc_zeroed(count, sizeof *split->parts),
                             cost_table_create(count, profile->events.count) };
    for (size_t index = 0; index < count; index++) {
        struct split_part *part = &split->parts[index];
        list_functions(&s, &pieces[index], part);
        for (size_t i = pieces[index].count; i-- > 0;) {
            add_piece(&s, &pieces[index].items[i], part);
            cost_row_add(&split->totals, index, pieces[index].items[i].costs);
        }
        ARRAY_FOR_EACH (function, &part->functions)
            s.rows[function->function] = 0;
        ARRAY_FREE(&pieces[index]);
    }
    free(pieces);
    free(s.is_outermost);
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
