#include "profile/model/profile.h"

#include <string.h>

#include "profile/model/ledger.h"
#include "support/base/alloc.h"

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    ARRAY_FOR_EACH (string, &profile->strings)
        free(*string);
    ARRAY_FREE(&profile->strings);
    ARRAY_FREE(&profile->runs);
    ARRAY_FREE(&profile->failed_children);
    ARRAY_FREE(&profile->events);
    ARRAY_FREE(&profile->objects);
    ARRAY_FREE(&profile->functions);
    ARRAY_FREE(&profile->pcs);
    ARRAY_FREE(&profile->arcs);
    ARRAY_FREE(&profile->nodes);
    ARRAY_FREE(&profile->processes);
    ARRAY_FREE(&profile->threads);
    ARRAY_FREE(&profile->shares);
    profile_ledger_free(&profile->ledger);
    profile_ledger_free(&profile->thread_ledger);
    ARRAY_FREE(&profile->joined_threads);
    ARRAY_FREE(&profile->outside_inputs);
    ARRAY_FREE(&profile->options);
    ARRAY_FREE(&profile->interrupts);
    ARRAY_FREE(&profile->stacks);
    ARRAY_FREE(&profile->timeline.spans);
    free(profile->share_costs.values);
    lines_free(&profile->lines);
    free(profile->pc_costs.values);
    free(profile->node_costs.values);
    free(profile);
}

const char *profile_keep_string(struct profile *profile, const char *text)
{
    char *copy = alloc_string(text);

    *ARRAY_PUSH(&profile->strings) = copy;
    return copy;
}

struct aliases profile_keep_aliases(struct profile *profile, struct aliases aliases)
{
    if (aliases.symbols)
        *ARRAY_PUSH(&profile->strings) = (char *)aliases.symbols;
    return aliases;
}

bool profile_has_option(const struct profile *profile, const char *wanted)
{
    ARRAY_FOR_EACH (option, &profile->options) {
        if (strcmp(*option, wanted) == 0)
            return true;
    }
    return false;
}

struct cost_table profile_sum_subtrees(const struct profile *profile)
{
    struct cost_table subtrees = cost_table_create(profile->nodes.count, profile->events.count);

    for (size_t row = profile->nodes.count; row-- > 0;) {
        uint32_t parent = profile->nodes.items[row].parent;
        cost_row_add(&subtrees, row, cost_row(&profile->node_costs, row));
        if (parent != PROFILE_NONE)
            cost_row_add(&subtrees, parent, cost_row(&subtrees, row));
    }
    return subtrees;
}

struct cost_table profile_sum_folded(const struct profile *profile)
{
    struct cost_table folded = cost_table_create(1, profile->events.count);

    for (size_t row = 0; row < profile->nodes.count; row++) {
        if (profile_node_is_folded(profile, row))
            cost_row_add(&folded, 0, cost_row(&profile->node_costs, row));
    }
    return folded;
}

static uint32_t group_of(const struct profile *profile, const uint32_t *groups, uint32_t node)
{
    uint32_t function = profile_node_function(profile, node);
    return groups && function != PROFILE_NONE ? groups[function] : function;
}

bool *profile_find_outermost(const struct profile *profile, const uint32_t *groups, size_t group_count)
{
    const struct profile_node *nodes = profile->nodes.items;
    bool *is_outermost = alloc_zeroed(profile->nodes.count, sizeof *is_outermost);
    uint32_t *times_on_path = alloc_zeroed(groups ? group_count : profile->functions.count, sizeof *times_on_path);
    uint32_t path_end = PROFILE_NONE;

    for (uint32_t row = 0; row < profile->nodes.count; path_end = row++) {
        for (; path_end != nodes[row].parent; path_end = nodes[path_end].parent) {
            if (group_of(profile, groups, path_end) != PROFILE_NONE)
                times_on_path[group_of(profile, groups, path_end)]--;
        }
        if (group_of(profile, groups, row) != PROFILE_NONE)
            is_outermost[row] = times_on_path[group_of(profile, groups, row)]++ == 0;
    }
    free(times_on_path);
    return is_outermost;
}

size_t profile_first_pc(const struct profile *profile, uint32_t function, uint64_t address)
{
    size_t low = 0, high = profile->pcs.count;

    while (low < high) {
        size_t middle = (low + high) / 2;
        const struct profile_pc *pc = &profile->pcs.items[middle];
        if (pc->function < function || (pc->function == function && pc->address < address))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t profile_place_at(const struct profile *profile, uint32_t function, uint64_t address)
{
    size_t row = profile_first_pc(profile, function, address);
    if (row == profile->pcs.count)
        return LINES_NONE;

    const struct profile_pc *pc = &profile->pcs.items[row];
    return pc->function == function && pc->address == address ? pc->place : LINES_NONE;
}

bool profile_event_is_cause(const struct profile *profile, size_t event)
{
    const char *last_word = strrchr(profile->events.items[event], '_');
    return last_word && strcmp(last_word, "_cycles") == 0 && strcmp(profile->run.timing, "fast") != 0;
}

struct cost_table cost_table_create(size_t rows, size_t event_count)
{
    return (struct cost_table){ alloc_zeroed(rows, event_count * sizeof(uint64_t)), event_count };
}

void cost_table_append(struct cost_table *table, size_t rows, const uint64_t *costs)
{
    table->values = alloc_resize(table->values, rows + 1, table->event_count * sizeof *costs);
    memcpy(cost_row(table, rows), costs, table->event_count * sizeof *costs);
}
