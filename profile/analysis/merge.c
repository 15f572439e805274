/* Each table is gathered from all the inputs and sorted, and then its equal rows are joined. */
#include "profile/analysis/merge.h"

#include <string.h>
#include <strings.h>

#include "loader/source/lines_index.h"
#include "profile/graph/inexact.h"
#include "profile/model/data.h"
#include "profile/model/event_order.h"
#include "profile/model/ledger.h"
#include "profile/model/order.h"
#include "profile/model/parameters.h"
#include "profile/model/runs.h"
#include "support/base/alloc.h"

/* One profile to add, and the row in the sum that each of its rows has become. */
struct input {
    const struct profile *profile;
    uint32_t *objects, *functions, *places, *arcs;
};

struct merger {
    struct profile *sum;
    ARRAY(struct input) inputs;
};

/*
 * A row of one of the inputs' tables. The union must be the first member, so that a function that compares functions,
 * instructions or arcs can sort an array of `struct gathered` too.
 */
struct gathered {
    union {
        struct profile_function function;
        struct profile_pc pc;
        struct profile_arc arc;
    };
    uint32_t *destination; /* For a function or an arc, where to store its row in the sum. */
    const uint64_t *costs; /* For an instruction, its costs. */
};

typedef ARRAY(struct gathered) gathering;

bool profiles_can_merge(const struct profile *a, const struct profile *b, struct error *err)
{
    struct parameter_difference ignored;

    if (a->run.board && b->run.board && strcasecmp(a->run.board, b->run.board) != 0)
        return error_set(err, "are for the boards %s and %s", a->run.board, b->run.board);
    if (strcasecmp(a->run.core, b->run.core) != 0)
        return error_set(err, "are for the cores %s and %s", a->run.core, b->run.core);
    if (strcmp(a->run.timing, b->run.timing) != 0)
        return error_set(err, "have %s and %s timing", a->run.timing, b->run.timing);
    if (a->run.model_version != b->run.model_version)
        return error_set(err, "have the model versions %u and %u", a->run.model_version, b->run.model_version);
    if (parameters_differ(a->run.core_parameters, b->run.core_parameters, &ignored))
        return error_set(err, "have different parameters of the core %s", a->run.core);
    return true;
}

static const char *keep(struct merger *m, const char *text)
{
    return profile_keep_string(m->sum, text);
}

static void add_once(struct merger *m, text_list *list, const text_list *more)
{
    ARRAY_FOR_EACH (text, more) {
        if (!text_list_has(list, *text))
            *ARRAY_PUSH(list) = keep(m, *text);
    }
}

static uint32_t add_object(struct merger *m, struct profile_object object)
{
    ARRAY_FOR_EACH (known, &m->sum->objects) {
        if (strcmp(known->name, object.name) == 0 && strcmp(known->build_id, object.build_id) == 0 &&
            strcmp(known->arch, object.arch) == 0) {
            known->lacks_inlining |= object.lacks_inlining;
            return known - m->sum->objects.items;
        }
    }
    object.name = keep(m, object.name);
    object.build_id = keep(m, object.build_id);
    object.arch = keep(m, object.arch);
    *ARRAY_PUSH(&m->sum->objects) = object;
    return m->sum->objects.count - 1;
}

static uint32_t renumbered(const uint32_t *rows, uint32_t row)
{
    return row == PROFILE_NONE ? PROFILE_NONE : rows[row];
}

static uint32_t add_file(struct lines_index *index, const struct source_file *file)
{
    char *path = source_file_path(file);
    uint32_t row = lines_index_file(index, file->directory, path);

    source_file_join(&index->lines->files.items[row], file);
    free(path);
    return row;
}

static void add_places(struct lines_index *index, struct input *input)
{
    const struct lines *lines = &input->profile->lines;

    for (size_t row = 0; row < lines->places.count; row++) {
        struct source_place place = lines->places.items[row];
        if (place.file != LINES_NONE)
            place.file = add_file(index, &lines->files.items[place.file]);
        if (place.symbol != LINES_NONE)
            place.symbol = lines_index_symbol(index, lines->symbols.items[place.symbol]);
        place.inlined_at = renumbered(input->places, place.inlined_at);
        input->places[row] = lines_index_place(index, place);
    }
}

static void add_input(struct merger *m, struct lines_index *index, const struct profile *profile)
{
    struct input *input = ARRAY_PUSH(&m->inputs);

    *input = (struct input){
        .profile = profile,
        .objects = alloc_zeroed(profile->objects.count, sizeof(uint32_t)),
        .functions = alloc_zeroed(profile->functions.count, sizeof(uint32_t)),
        .places = alloc_zeroed(profile->lines.places.count, sizeof(uint32_t)),
        .arcs = alloc_zeroed(profile->arcs.count, sizeof(uint32_t)),
    };
    for (size_t row = 0; row < profile->objects.count; row++)
        input->objects[row] = add_object(m, profile->objects.items[row]);
    add_places(index, input);
    if (!m->sum->run.core_remark && profile->run.core_remark)
        m->sum->run.core_remark = keep(m, profile->run.core_remark);
    add_once(m, &m->sum->options, &profile->options);
    add_once(m, &m->sum->outside_inputs, &profile->outside_inputs);
    add_once(m, &m->sum->assumptions, &profile->assumptions);

    size_t first_run = m->sum->runs.count;
    profile_list_runs(profile, &m->sum->runs);
    for (size_t row = first_run; row < m->sum->runs.count; row++)
        m->sum->runs.items[row].program = keep(m, m->sum->runs.items[row].program);
    profile_add_failed_children(m->sum, &profile->failed_children);
    m->sum->guesses += profile->guesses;
    m->sum->resets += profile->resets;
    m->sum->idle_cycles += profile->idle_cycles;
    for (size_t event = 0; event < EVENT_BASIC_COUNT; event++)
        m->sum->uncounted_in_waits[event] += profile->uncounted_in_waits[event];
}

static int compare_functions(const void *left, const void *right)
{
    const struct profile_function *a = left, *b = right;

    if (a->object != b->object)
        return COMPARE(a->object, b->object);
    return a->start != b->start ? COMPARE(a->start, b->start) : strcmp(a->symbol, b->symbol);
}

static void merge_functions(struct merger *m)
{
    gathering rows = { 0 };

    ARRAY_FOR_EACH (input, &m->inputs) {
        for (size_t row = 0; row < input->profile->functions.count; row++) {
            struct profile_function function = input->profile->functions.items[row];
            function.object = input->objects[function.object];
            *ARRAY_PUSH(&rows) = (struct gathered){ .function = function, .destination = &input->functions[row] };
        }
    }
    ARRAY_SORT(&rows, compare_functions);
    ARRAY_FOR_EACH (row, &rows) {
        if (row == rows.items || compare_functions(row - 1, row) != 0) {
            struct profile_function *function = ARRAY_PUSH(&m->sum->functions);
            *function = row->function;
            function->symbol = keep(m, function->symbol);
            function->aliases = profile_keep_aliases(m->sum, aliases_copy(function->aliases));
        }
        *row->destination = m->sum->functions.count - 1;
    }
    ARRAY_FREE(&rows);
}

static void merge_pcs(struct merger *m)
{
    struct profile *sum = m->sum;
    gathering rows = { 0 };

    ARRAY_FOR_EACH (input, &m->inputs) {
        for (size_t row = 0; row < input->profile->pcs.count; row++) {
            struct profile_pc pc = input->profile->pcs.items[row];
            pc.function = input->functions[pc.function];
            pc.place = renumbered(input->places, pc.place);
            *ARRAY_PUSH(&rows) = (struct gathered){ .pc = pc, .costs = cost_row(&input->profile->pc_costs, row) };
        }
    }
    ARRAY_SORT(&rows, profile_compare_pcs);
    sum->pc_costs = cost_table_create(rows.count, sum->events.count);
    ARRAY_FOR_EACH (row, &rows) {
        if (row == rows.items || profile_compare_pcs(row - 1, row) != 0)
            *ARRAY_PUSH(&sum->pcs) = row->pc;
        else
            sum->pcs.items[sum->pcs.count - 1].taken += row->pc.taken;
        cost_row_add(&sum->pc_costs, sum->pcs.count - 1, row->costs);
    }
    ARRAY_FREE(&rows);
}

static void merge_arcs(struct merger *m)
{
    gathering rows = { 0 };

    ARRAY_FOR_EACH (input, &m->inputs) {
        for (size_t row = 0; row < input->profile->arcs.count; row++) {
            struct profile_arc arc = input->profile->arcs.items[row];
            arc.caller = renumbered(input->functions, arc.caller);
            arc.callee = input->functions[arc.callee];
            *ARRAY_PUSH(&rows) = (struct gathered){ .arc = arc, .destination = &input->arcs[row] };
        }
    }
    ARRAY_SORT(&rows, profile_compare_arcs);
    ARRAY_FOR_EACH (row, &rows) {
        if (row == rows.items || profile_compare_arcs(row - 1, row) != 0)
            *ARRAY_PUSH(&m->sum->arcs) = row->arc;
        *row->destination = m->sum->arcs.count - 1;
    }
    ARRAY_FREE(&rows);
}

/* Joins the inputs' trees. Each node comes after its parent, and profile_order_nodes then makes them depth first. */
static void merge_nodes(struct merger *m)
{
    struct profile *sum = m->sum;
    struct map rows = { 0 };
    size_t most_nodes = 0;

    ARRAY_FOR_EACH (input, &m->inputs)
        most_nodes += input->profile->nodes.count;
    sum->node_costs = cost_table_create(most_nodes, sum->events.count);

    ARRAY_FOR_EACH (input, &m->inputs) {
        uint32_t *nodes = alloc_zeroed(input->profile->nodes.count, sizeof *nodes);
        for (size_t row = 0; row < input->profile->nodes.count; row++) {
            const struct profile_node *node = &input->profile->nodes.items[row];
            struct profile_node made = { renumbered(nodes, node->parent), renumbered(input->arcs, node->arc),
                                         node->entries };
            nodes[row] = profile_add_to_node(sum, &rows, made, cost_row(&input->profile->node_costs, row));
        }
        free(nodes);
    }
    map_free(&rows);
}

static void merge_ledgers(struct merger *m)
{
    ARRAY_FOR_EACH (input, &m->inputs) {
        const struct profile_ledger *ledger = &input->profile->ledger;
        for (size_t row = 0; row < ledger->rows.count; row++)
            profile_ledger_copy(&m->sum->ledger, ledger, row, PROFILE_NONE, input->arcs[ledger->rows.items[row].arc]);
    }
    profile_ledger_normalise(&m->sum->ledger);
}

static void merge_interrupt(struct merger *m, struct profile_interrupt interrupt)
{
    ARRAY_FOR_EACH (known, &m->sum->interrupts) {
        if (known->number == interrupt.number && known->function == interrupt.function) {
            known->calls += interrupt.calls;
            known->cycles += interrupt.cycles;
            known->best_cycles = MIN(known->best_cycles, interrupt.best_cycles);
            known->worst_cycles = MAX(known->worst_cycles, interrupt.worst_cycles);
            return;
        }
    }
    interrupt.name = keep(m, interrupt.name);
    *ARRAY_PUSH(&m->sum->interrupts) = interrupt;
}

static void merge_stack(struct merger *m, struct profile_stack stack)
{
    ARRAY_FOR_EACH (known, &m->sum->stacks) {
        if (strcmp(known->name, stack.name) == 0) {
            known->peak_bytes = MAX(known->peak_bytes, stack.peak_bytes);
            return;
        }
    }
    stack.name = keep(m, stack.name);
    *ARRAY_PUSH(&m->sum->stacks) = stack;
}

static void merge_firmware(struct merger *m, const struct input *input)
{
    ARRAY_FOR_EACH (row, &input->profile->interrupts) {
        struct profile_interrupt interrupt = *row;
        interrupt.function = renumbered(input->functions, row->function);
        merge_interrupt(m, interrupt);
    }
    ARRAY_FOR_EACH (stack, &input->profile->stacks)
        merge_stack(m, *stack);
}

/* The sum has a table of data only if every input has one, since a part of it would pass for the whole. */
static void merge_data(struct merger *m)
{
    ARRAY_FOR_EACH (input, &m->inputs) {
        if (!input->profile->has_data)
            return;
    }
    ARRAY_FOR_EACH (input, &m->inputs) {
        ARRAY_FOR_EACH (row, &input->profile->data) {
            struct profile_datum *datum = ARRAY_PUSH(&m->sum->data);
            *datum = *row;
            datum->name = keep(m, row->name);
            datum->object = renumbered(input->objects, row->object);
        }
    }
    profile_order_data(m->sum);
    m->sum->has_data = true;
}

struct profile *profiles_merge(struct profile *const *profiles, size_t count)
{
    struct merger m = { .sum = NEW(struct profile) };
    struct lines_index index;

    profile_set_run(m.sum, &profiles[0]->run);
    m.sum->run.ending = ENDING_MERGED;
    m.sum->run.ending_code = 0;
    m.sum->run.label = NULL;
    ARRAY_FOR_EACH (event, &profiles[0]->events)
        *ARRAY_PUSH(&m.sum->events) = keep(&m, *event);

    lines_index_init(&index, &m.sum->lines);
    for (size_t i = 0; i < count; i++)
        add_input(&m, &index, profiles[i]);
    lines_index_close(&index, true);
    merge_functions(&m);
    merge_pcs(&m);
    merge_arcs(&m);
    merge_nodes(&m);
    free(profile_order_nodes(m.sum));
    merge_ledgers(&m);
    merge_data(&m);
    profile_mark_truncated(m.sum);

    ARRAY_FOR_EACH (input, &m.inputs) {
        merge_firmware(&m, input);
        free(input->objects);
        free(input->functions);
        free(input->places);
        free(input->arcs);
    }
    ARRAY_FREE(&m.inputs);
    return m.sum;
}

struct profile *profiles_merge_and_free(struct profile *const *profiles, size_t count)
{
    text_list shared = { 0 };

    ARRAY_FOR_EACH (event, &profiles[0]->events) {
        size_t i = 1;
        while (i < count && profile_find_event(profiles[i], *event) != PROFILE_NONE)
            i++;
        if (i == count)
            *ARRAY_PUSH(&shared) = *event;
    }
    for (size_t i = 0; i < count; i++)
        profile_keep_events(profiles[i], &shared);

    struct profile *sum = profiles_merge(profiles, count);
    for (size_t i = 0; i < count; i++)
        profile_free(profiles[i]);
    ARRAY_FREE(&shared);
    return sum;
}
