/* Names a profile's functions, joins its arcs into edges, and adds up the tree and the ledger for both. */
#include "profile/graph/graph.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "profile/graph/tree.h"
#include "profile/names/names.h"
#include "support/base/alloc.h"
#include "support/containers/sort.h"
#include "support/text/strings.h"

static void find_edges(struct graph *graph)
{
    const struct profile *profile = graph->profile;
    uint64_t *keys = alloc_zeroed(profile->arcs.count, sizeof *keys);

    for (size_t row = 0; row < profile->arcs.count; row++)
        /* Roots sort first, because their caller, PROFILE_NONE, plus 1 wraps to 0. */
        keys[row] = (uint64_t)(profile->arcs.items[row].caller + 1) << 32 | profile->arcs.items[row].callee;

    uint32_t *order = sort_order(keys, profile->arcs.count);
    for (size_t i = 0; i < profile->arcs.count; i++) {
        const struct profile_arc *arc = &profile->arcs.items[order[i]];
        graph->arc_edges[order[i]] = PROFILE_NONE;
        if (arc->kind == ARC_ROOT)
            continue;
        if (i == 0 || keys[order[i]] != keys[order[i - 1]])
            *ARRAY_PUSH(&graph->edges) = (struct graph_edge){ .caller = arc->caller, .callee = arc->callee };

        struct graph_edge *edge = &graph->edges.items[graph->edges.count - 1];
        edge->precision = MAX(edge->precision, arc->precision);
        graph->arc_edges[order[i]] = graph->edges.count - 1;
    }
    free(order);
    free(keys);
}

/* Adds calls along an arc to the arc, its edge and its callee. `inclusive` is null if the calls are recursive. */
static void add_calls(struct graph *graph, uint32_t arc_row, uint64_t entries, const uint64_t *inclusive)
{
    const struct profile_arc *arc = &graph->profile->arcs.items[arc_row];

    graph->functions[arc->callee].has_run = true;
    graph->arc_entries[arc_row] += entries;
    if (inclusive) {
        cost_row_add(&graph->inclusive, arc->callee, inclusive);
        cost_row_add(&graph->arc_inclusive, arc_row, inclusive);
    }
    graph->functions[arc->callee].calls += arc_enters(arc) ? entries : 0;
    if (arc->kind == ARC_ROOT)
        return;

    struct graph_edge *edge = &graph->edges.items[graph->arc_edges[arc_row]];
    /* The caller is marked here too, because --focus may have dropped all the folded calls that lead to it. */
    graph->functions[arc->caller].has_run = true;
    if (inclusive)
        cost_row_add(&graph->edge_inclusive, graph->arc_edges[arc_row], inclusive);
    if (!arc_is_call(arc)) {
        edge->slides += entries;
        return;
    }
    edge->calls += entries;
    edge->tail_calls += arc->kind == ARC_TAIL_CALL ? entries : 0;
    edge->recursive_calls += inclusive ? 0 : entries;
}

static void add_contexts(struct graph *graph)
{
    const struct profile *profile = graph->profile;
    const struct profile_node *nodes = profile->nodes.items;
    struct cost_table subtrees = profile_sum_subtrees(profile);
    bool *is_outermost = profile_find_outermost(profile, NULL, 0);

    for (uint32_t row = 0; row < profile->nodes.count; row++) {
        const uint64_t *subtree = cost_row(&subtrees, row);
        if (nodes[row].arc != PROFILE_NONE)
            add_calls(graph, nodes[row].arc, nodes[row].entries, is_outermost[row] ? subtree : NULL);
        else if (!profile_node_is_folded(profile, row))
            cost_row_add(&graph->truncated, 0, subtree);
    }
    free(is_outermost);
    free(subtrees.values);
}

static void add_ledger(struct graph *graph)
{
    const struct profile_ledger *ledger = &graph->profile->ledger;

    for (size_t i = 0; i < ledger->rows.count; i++) {
        const struct ledger_row *row = &ledger->rows.items[i];
        add_calls(graph, row->arc, row->entries,
                  row->nesting == NESTING_RECURSIVE ? NULL : cost_row(&ledger->inclusive, i));
        if (graph->arc_edges[row->arc] != PROFILE_NONE)
            graph->edges.items[graph->arc_edges[row->arc]].has_folded_calls = true;
    }
}

static int compare_names(const void *left, const void *right)
{
    const struct graph_function *const *a = left, *const *b = right;
    return strcmp((*a)->name, (*b)->name);
}

static int compare_labels(const void *left, const void *right)
{
    const struct graph_function *const *a = left, *const *b = right;
    return strcmp((*a)->label, (*b)->label);
}

/* For each function, whether `compare` finds another equal to it. */
static bool *find_equals(const struct graph *graph, int (*compare)(const void *, const void *))
{
    size_t count = graph->profile->functions.count;
    const struct graph_function **sorted = alloc_zeroed(count, sizeof *sorted);
    bool *has_equal = alloc_zeroed(count, sizeof *has_equal);

    for (size_t row = 0; row < count; row++)
        sorted[row] = &graph->functions[row];
    qsort(sorted, count, sizeof *sorted, compare);
    for (size_t i = 1; i < count; i++) {
        if (compare(&sorted[i - 1], &sorted[i]) == 0)
            has_equal[sorted[i - 1] - graph->functions] = has_equal[sorted[i] - graph->functions] = true;
    }
    free(sorted);
    return has_equal;
}

bool *graph_find_namesakes(const struct graph *graph)
{
    return find_equals(graph, compare_names);
}

static void set_label(struct graph *graph, size_t row, bool with_address)
{
    const struct profile_function *function = &graph->profile->functions.items[row];
    const char *object_name = profile_object_of(graph->profile, row)->name;
    bool with_object = function->object != 0 && !starts_with(function->symbol, object_name);
    char *object = display_text(with_object ? object_name : "");
    char address[sizeof " at 0x" + 2 * sizeof function->start] = "";

    if (with_address)
        snprintf(address, sizeof address, " at 0x%" PRIx64, function->start);
    free(graph->functions[row].label);
    graph->functions[row].label =
        alloc_printf("%s%s%s%s", graph->functions[row].name, address, with_object ? " in " : "", object);
    free(object);
}

static void name_functions(struct graph *graph)
{
    size_t count = graph->profile->functions.count;

    for (size_t row = 0; row < count; row++) {
        const struct profile_function *function = &graph->profile->functions.items[row];
        graph->functions[row].own_name = display_name(function->symbol);
        graph->functions[row].name = aliases_title(function->aliases, graph->functions[row].own_name);
        set_label(graph, row, false);
    }

    bool *needs_address = find_equals(graph, compare_labels);
    for (size_t row = 0; row < count; row++) {
        if (needs_address[row])
            set_label(graph, row, true);
    }
    free(needs_address);
}

void graph_init(struct graph *graph, const struct profile *profile)
{
    size_t events = profile->events.count;

    *graph = (struct graph){
        .profile = profile,
        .functions = alloc_zeroed(profile->functions.count, sizeof *graph->functions),
        .self = cost_table_create(profile->functions.count, events),
        .inclusive = cost_table_create(profile->functions.count, events),
        .arc_edges = alloc_zeroed(profile->arcs.count, sizeof *graph->arc_edges),
        .arc_entries = alloc_zeroed(profile->arcs.count, sizeof *graph->arc_entries),
        .arc_inclusive = cost_table_create(profile->arcs.count, events),
        .total = cost_table_create(1, events),
        .folded = profile_sum_folded(profile),
        .truncated = cost_table_create(1, events),
    };
    name_functions(graph);
    for (size_t row = 0; row < profile->pcs.count; row++) {
        cost_row_add(&graph->self, profile->pcs.items[row].function, cost_row(&profile->pc_costs, row));
        graph->functions[profile->pcs.items[row].function].has_run = true;
        cost_row_add(&graph->total, 0, cost_row(&profile->pc_costs, row));
    }

    find_edges(graph);
    graph->edge_inclusive = cost_table_create(graph->edges.count, events);
    add_contexts(graph);
    add_ledger(graph);
}

void graph_free(struct graph *graph)
{
    for (size_t row = 0; row < graph->profile->functions.count; row++) {
        free(graph->functions[row].own_name);
        free(graph->functions[row].name);
        free(graph->functions[row].label);
    }
    free(graph->arc_edges);
    free(graph->arc_entries);
    free(graph->arc_inclusive.values);
    free(graph->functions);
    free(graph->self.values);
    free(graph->inclusive.values);
    free(graph->edge_inclusive.values);
    free(graph->total.values);
    free(graph->folded.values);
    free(graph->truncated.values);
    ARRAY_FREE(&graph->edges);
}

uint32_t *rank_by_event(const struct cost_table *table, size_t rows, size_t event)
{
    uint64_t *keys = alloc_zeroed(rows, sizeof *keys);

    for (size_t row = 0; row < rows; row++)
        keys[row] = sort_descending(cost_row(table, row)[event]);

    uint32_t *ranking = sort_order(keys, rows);
    free(keys);
    return ranking;
}
