/* Makes the viewer's entries from a profile's graph or from a comparison. */
#include "sim/view/state/subject.h"

#include <assert.h>

#include "profile/names/names.h"
#include "profile/text/columns.h"
#include "support/base/alloc.h"

static void name_threads(struct subject *subject)
{
    ARRAY_FOR_EACH (thread, &subject->profile->threads) {
        char *name = display_text(thread->name);
        bool is_firmware = subject->profile->stacks.count > 0; /* Only the profile of firmware has `stacks`. */
        *ARRAY_PUSH(&subject->thread_names) =
            is_firmware ? alloc_string(name) : alloc_printf("%u %s", thread->id, name);
        free(name);
    }
}

void subject_init(struct subject *subject, const struct profile *old, const struct profile *profile)
{
    *subject = (struct subject){
        .profile = profile,
        .program = display_text(profile->objects.items[0].name),
        .is_comparison = old != NULL,
        .event_count = profile->events.count,
    };
    name_threads(subject);
    graph_init(&subject->graph, profile);
    stacks_init(&subject->stacks, &subject->graph, STACKS_BY_NAME);
    if (old) {
        comparison_init(&subject->comparison, old, profile);
        subject->event_count = subject->comparison.event_count;
    }
    subject_set_event(subject, EVENT_CYCLES);
}

static void free_event_figures(struct subject *subject)
{
    ARRAY_FREE(&subject->entries);
    free(subject->old_stacks);
    free(subject->event_title);
}

void subject_free(struct subject *subject)
{
    free_event_figures(subject);
    if (subject->is_comparison)
        comparison_free(&subject->comparison);
    stacks_free(&subject->stacks);
    graph_free(&subject->graph);
    owned_texts_free(&subject->thread_names);
    free(subject->program);
}

static void add_entries_of_profile(struct subject *subject)
{
    const struct graph *graph = &subject->graph;

    for (uint32_t function = 0; function < subject->profile->functions.count; function++) {
        *ARRAY_PUSH(&subject->entries) = (struct entry){
            .label = graph->functions[function].label,
            .function = function,
            .self[NEW] = cost_row(&graph->self, function)[subject->event],
            .inclusive[NEW] = cost_row(&graph->inclusive, function)[subject->event],
            .calls[NEW] = graph->functions[function].calls,
            .has_inexact_inclusive = profile_precision_of(subject->profile, function) != EXACT,
        };
    }
    subject->total[NEW] = cost_row(&graph->total, 0)[subject->event];
}

static void add_entries_of_comparison(struct subject *subject)
{
    const struct comparison *comparison = &subject->comparison;
    const struct cost_table *self = &subject->graph.self;
    size_t event = subject->event;

    for (size_t row = 0; row < comparison->functions.count; row++) {
        struct entry *entry = ARRAY_PUSH(&subject->entries);
        entry->label = comparison->functions.items[row].label;
        entry->function = PROFILE_NONE;
        entry->has_inexact_inclusive = comparison->functions.items[row].has_inexact_inclusive;
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            entry->self[side] = cost_row(&comparison->self[side], row)[event];
            entry->inclusive[side] = cost_row(&comparison->inclusive[side], row)[event];
            entry->calls[side] = comparison->functions.items[row].calls[side];
        }
    }
    for (uint32_t function = 0; function < subject->profile->functions.count; function++) {
        size_t row = comparison->rows[NEW][function];
        assert(row < subject->entries.count && subject->entries.items);
        uint32_t *costliest = &subject->entries.items[row].function;
        if (*costliest == PROFILE_NONE || cost_row(self, function)[event] > cost_row(self, *costliest)[event])
            *costliest = function;
    }
    for (enum side side = 0; side < SIDE_COUNT; side++)
        subject->total[side] = cost_row(&comparison->total[side], 0)[event];
    subject->old_stacks = comparison_old_stacks(comparison, &subject->stacks, event);
}

void subject_set_event(struct subject *subject, size_t event)
{
    char *title = text_event_title(subject->profile, event);

    free_event_figures(subject);
    subject->event = event;
    subject->event_title = display_text(title);
    if (subject->is_comparison)
        add_entries_of_comparison(subject);
    else
        add_entries_of_profile(subject);
    free(title);
}

uint32_t subject_entry_of(const struct subject *subject, uint32_t function)
{
    return subject->is_comparison && function != PROFILE_NONE ? subject->comparison.rows[NEW][function] : function;
}

static int compare_costliest_first(const void *left, const void *right)
{
    const struct neighbour *a = left, *b = right;
    return a->inclusive != b->inclusive ? COMPARE(b->inclusive, a->inclusive) : COMPARE(a->entry, b->entry);
}

neighbour_list subject_neighbours(const struct subject *subject, uint32_t entry, bool wants_callers)
{
    const struct graph *graph = &subject->graph;
    neighbour_list neighbours = { 0 };
    struct map places = { 0 }; /* From an entry to its index in `neighbours`, plus 1. */

    for (size_t row = 0; row < graph->edges.count; row++) {
        const struct graph_edge *edge = &graph->edges.items[row];
        uint32_t caller = subject_entry_of(subject, edge->caller), callee = subject_entry_of(subject, edge->callee);
        uint32_t other = wants_callers ? caller : callee;
        if ((wants_callers ? callee : caller) != entry || other == PROFILE_NONE)
            continue;

        uint64_t place = map_get(&places, other);
        struct neighbour *neighbour =
            place > 0 && neighbours.items ? &neighbours.items[place - 1] : ARRAY_PUSH(&neighbours);
        neighbour->entry = other;
        neighbour->has_inexact_inclusive |= edge->precision != EXACT;
        neighbour->calls += edge->calls;
        neighbour->inclusive += cost_row(&graph->edge_inclusive, row)[subject->event];
        map_put(&places, other, neighbour - neighbours.items + 1);
    }
    map_free(&places);
    ARRAY_SORT(&neighbours, compare_costliest_first);
    return neighbours;
}

uint64_t subject_duration(const struct subject *subject)
{
    const struct profile_timeline *timeline = &subject->profile->timeline;

    if (timeline->spans.count == 0)
        return 0;
    const struct profile_span *last = &timeline->spans.items[timeline->spans.count - 1];
    return last->start + last->cycles;
}
