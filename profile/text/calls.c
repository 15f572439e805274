/* Writes the call graph and the call tree. */
#include "profile/text/calls.h"

#include "profile/graph/stacks.h"
#include "profile/text/columns.h"
#include "profile/text/heading.h"
#include "support/base/alloc.h"

enum {
    MAX_INDENT = 40, /* A deeper level of the tree shows its number in place of more indent. */
};

static void add_columns(const struct report *report, struct table *table)
{
    text_add_cost_columns(report, table, "inclusive");
    table_add_column(table, COLUMN_FIGURE, "calls");
}

/* Says how many of the calls were of some kind, such as " [tail]" for all or " [3 recursive]". Release it with free. */
static char *describe_part(const char *what, uint64_t part, uint64_t calls)
{
    if (part == 0)
        return alloc_string("");
    return part == calls ? alloc_printf(" [%s]", what) : alloc_printf(" [%s %s]", grouped(part).text, what);
}

static void add_edge(const struct report *report, struct table *table, uint32_t row, bool is_incoming)
{
    /* By `is_incoming`, and then by whether the edge has calls or only slides. */
    static const char *const relations[2][2] = { { "runs on into", "calls" }, { "entered from", "called by" } };
    const struct graph *graph = &report->graph;
    const struct graph_edge *edge = &graph->edges.items[row];
    char *tail = describe_part("tail", edge->tail_calls, edge->calls);
    char *recursive = describe_part("recursive", edge->recursive_calls, edge->calls);

    table_skip(table, 1);
    table_add_marked(table, cost_row(&graph->edge_inclusive, row)[report->options.event], edge->precision != EXACT);
    table_add_marked(table, edge->calls, edge->precision == INEXACT_ALL);
    table_add(table, STYLE_PLAIN, "    %s %s%s%s", relations[is_incoming][edge->calls > 0],
              graph->functions[is_incoming ? edge->caller : edge->callee].label, tail, recursive);
    free(recursive);
    free(tail);
}

/* One function's edges, with the costliest first. */
struct edge_lists {
    ARRAY(uint32_t) incoming, outgoing;
};

static struct edge_lists *list_edges(const struct report *report, struct report_sections sections)
{
    const struct graph *graph = &report->graph;
    struct edge_lists *lists = alloc_zeroed(graph->profile->functions.count, sizeof *lists);
    uint32_t *order = rank_by_event(&graph->edge_inclusive, graph->edges.count, report->options.event);

    for (const uint32_t *row = order; row < order + graph->edges.count; row++) {
        if (sections.callers)
            *ARRAY_PUSH(&lists[graph->edges.items[*row].callee].incoming) = *row;
        if (sections.callees)
            *ARRAY_PUSH(&lists[graph->edges.items[*row].caller].outgoing) = *row;
    }
    free(order);
    return lists;
}

void text_write_call_graph(const struct report *report, struct report_sections sections, FILE *out)
{
    const struct graph *graph = &report->graph;
    struct ranking ranking = report_rank_functions(report, &graph->inclusive);
    struct edge_lists *lists = list_edges(report, sections);
    struct table table = { 0 };

    text_write_title(report, out, "Call graph");
    terminal_paragraph(&report->options.terminal, "", STYLE_FAINT, out,
                       "Inclusive costs are measured, not estimated. Those of a recursive call count for the outermost "
                       "call.");
    fputc('\n', out);
    add_columns(report, &table);
    table_add_column(&table, COLUMN_NAME, "function");
    ARRAY_FOR_EACH (row, &ranking.rows) {
        enum precision precision = profile_precision_of(report->profile, *row);
        if (row > ranking.rows.items)
            table_skip(&table, table.columns.count);
        text_add_cost(report, &table, cost_row(&graph->inclusive, *row), precision != EXACT);
        table_add_marked(&table, graph->functions[*row].calls, precision == INEXACT_ALL);
        table_add(&table, STYLE_HEADING, "%s", graph->functions[*row].label);
        ARRAY_FOR_EACH (edge, &lists[*row].incoming)
            add_edge(report, &table, *edge, true);
        ARRAY_FOR_EACH (edge, &lists[*row].outgoing)
            add_edge(report, &table, *edge, false);
    }
    text_write_ranked(report, &table, &ranking, out);

    for (size_t row = 0; row < graph->profile->functions.count; row++) {
        ARRAY_FREE(&lists[row].incoming);
        ARRAY_FREE(&lists[row].outgoing);
    }
    free(lists);
}

/*
 * The least cost of a node that `top` and `min_percent` let through. A node never costs more than its parent, so the
 * nodes with at least this cost form a tree.
 */
static uint64_t least_cost_shown(const struct report *report, const struct stacks *stacks, struct ranking *ranking)
{
    *ranking = report_rank(report, &stacks->inclusive, stacks->nodes.count, NULL);
    if (ranking->rows.count == 0)
        return UINT64_MAX;
    return cost_row(&stacks->inclusive, ranking->rows.items[ranking->rows.count - 1])[report->options.event];
}

static void add_stack(const struct report *report, struct table *table, const struct stacks *stacks, uint32_t row)
{
    const struct stack_node *node = &stacks->nodes.items[row];
    int level = (int)node->depth - 1;

    text_add_cost(report, table, cost_row(&stacks->inclusive, row), node->is_inexact);
    table_add_marked(table, node->calls, node->is_inexact);
    table_add_marked(table, cost_row(&stacks->self, row)[report->options.event], node->is_inexact);
    if (level <= MAX_INDENT)
        table_add(table, STYLE_PLAIN, "%*s%s", level, "", stacks_label(stacks, row));
    else
        table_add(table, STYLE_PLAIN, "%*d %s", MAX_INDENT, level, stacks_label(stacks, row));
}

void text_write_call_tree(const struct report *report, FILE *out)
{
    struct table table = { 0 };
    struct ranking ranking;
    struct stacks stacks;

    stacks_init(&stacks, &report->graph, report->options.event);
    uint64_t least = least_cost_shown(report, &stacks, &ranking);

    text_write_title(report, out, "Call tree");
    add_columns(report, &table);
    table_add_column(&table, COLUMN_SPARE_FIGURE, "self");
    table_add_column(&table, COLUMN_TEXT, "function");
    /* The tree leaves out its root and keeps ties with the last ranked node, so what is left out is counted again. */
    ranking.left_out = 0;
    for (uint32_t row = 1; row < stacks.nodes.count; row++) {
        if (cost_row(&stacks.inclusive, row)[report->options.event] >= least)
            add_stack(report, &table, &stacks, row);
        else
            ranking.left_out++;
    }
    text_write_ranked(report, &table, &ranking, out);
    stacks_free(&stacks);
}
