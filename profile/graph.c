#include "profile/graph.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "profile/names.h"
#include "support/alloc.h"
#include "support/text.h"

static int compare_edges(const void *left, const void *right)
{
    const struct graph_edge *a = left, *b = right;
    return a->caller != b->caller ? COMPARE(a->caller, b->caller) : COMPARE(a->callee, b->callee);
}

static void find_edges(struct graph *graph)
{
    size_t distinct = 0;

    ARRAY_FOR_EACH (arc, &graph->profile->arcs) {
        if (arc->kind != ARC_ROOT)
            *ARRAY_PUSH(&graph->edges) = (struct graph_edge){ .caller = arc->caller, .callee = arc->callee };
    }
    ARRAY_SORT(&graph->edges, compare_edges);
    ARRAY_FOR_EACH (edge, &graph->edges) {
        if (distinct == 0 || compare_edges(&graph->edges.items[distinct - 1], edge) != 0)
            graph->edges.items[distinct++] = *edge;
    }
    graph->edges.count = distinct;
}

static struct graph_edge *edge_of(const struct graph *graph, const struct profile_arc *arc)
{
    struct graph_edge key = { .caller = arc->caller, .callee = arc->callee };
    return bsearch(&key, graph->edges.items, graph->edges.count, sizeof key, compare_edges);
}

static void add_context(struct graph *graph, const struct profile_node *node, const uint64_t *subtree,
                        bool is_outermost)
{
    const struct profile_arc *arc = &graph->profile->arcs.items[node->arc];

    graph->functions[arc->callee].has_run = true;
    graph->arc_entries[node->arc] += node->entries;
    if (is_outermost) {
        cost_row_add(&graph->inclusive, arc->callee, subtree);
        cost_row_add(&graph->arc_inclusive, node->arc, subtree);
    }
    graph->functions[arc->callee].calls += arc_enters(arc) ? node->entries : 0;
    if (arc->kind == ARC_ROOT)
        return;

    struct graph_edge *edge = edge_of(graph, arc);
    if (is_outermost)
        cost_row_add(&graph->edge_inclusive, edge - graph->edges.items, subtree);
    if (!arc_is_call(arc)) {
        edge->slides += node->entries;
        return;
    }
    edge->calls += node->entries;
    edge->tail_calls += arc->kind == ARC_TAIL_CALL ? node->entries : 0;
    edge->recursive_calls += is_outermost ? 0 : node->entries;
}

static void add_contexts(struct graph *graph)
{
    const struct profile *profile = graph->profile;
    const struct profile_node *nodes = profile->nodes.items;
    struct cost_table subtrees = profile_sum_subtrees(profile);
    bool *is_outermost = profile_find_outermost(profile, NULL, 0);

    for (uint32_t row = 0; row < profile->nodes.count; row++) {
        if (nodes[row].arc == PROFILE_NONE)
            cost_row_add(&graph->truncated, 0, cost_row(&subtrees, row));
        else
            add_context(graph, &nodes[row], cost_row(&subtrees, row), is_outermost[row]);
    }
    free(is_outermost);
    free(subtrees.values);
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
        graph->functions[row].name = display_name(graph->profile->functions.items[row].symbol);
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
        .arc_entries = alloc_zeroed(profile->arcs.count, sizeof *graph->arc_entries),
        .arc_inclusive = cost_table_create(profile->arcs.count, events),
        .total = cost_table_create(1, events),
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
}

void graph_free(struct graph *graph)
{
    for (size_t row = 0; row < graph->profile->functions.count; row++) {
        free(graph->functions[row].name);
        free(graph->functions[row].label);
    }
    free(graph->arc_entries);
    free(graph->arc_inclusive.values);
    free(graph->functions);
    free(graph->self.values);
    free(graph->inclusive.values);
    free(graph->edge_inclusive.values);
    free(graph->total.values);
    free(graph->truncated.values);
    ARRAY_FREE(&graph->edges);
}

struct cost_column {
    const struct cost_table *table;
    size_t event;
};

static int compare_costs(const void *left, const void *right, void *context)
{
    const struct cost_column *column = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = COMPARE(cost_row(column->table, b)[column->event], cost_row(column->table, a)[column->event]);

    return order != 0 ? order : COMPARE(a, b);
}

uint32_t *rank_by_event(const struct cost_table *table, size_t rows, size_t event)
{
    uint32_t *ranking = alloc_zeroed(rows, sizeof *ranking);
    struct cost_column column = { table, event };

    for (size_t row = 0; row < rows; row++)
        ranking[row] = row;
    qsort_r(ranking, rows, sizeof *ranking, compare_costs, &column);
    return ranking;
}
