/* Builds the adjacency lists of the call graph, and spreads labels along them. */
#include "profile/graph/reach.h"

#include "support/base/alloc.h"

void reach_init(struct reach *reach, const struct profile *profile, enum reach_direction direction)
{
    bool is_down = direction == REACH_CALLEES;

    *reach = (struct reach){
        .function_count = profile->functions.count,
        .starts = alloc_zeroed(profile->functions.count + 1, sizeof *reach->starts),
        .neighbours = alloc_zeroed(profile->arcs.count, sizeof *reach->neighbours),
    };
    ARRAY_FOR_EACH (arc, &profile->arcs) {
        if (arc->kind != ARC_ROOT)
            reach->starts[is_down ? arc->caller : arc->callee]++;
    }
    for (size_t function = 0; function < reach->function_count; function++)
        reach->starts[function + 1] += reach->starts[function];

    /* Each of `starts` now points past its function's neighbours, and moves back to the first as they are filled in. */
    ARRAY_FOR_EACH (arc, &profile->arcs) {
        if (arc->kind != ARC_ROOT)
            reach->neighbours[--reach->starts[is_down ? arc->caller : arc->callee]] =
                is_down ? arc->callee : arc->caller;
    }
}

void reach_free(struct reach *reach)
{
    free(reach->starts);
    free(reach->neighbours);
}

uint32_t *reach_new_labels(const struct reach *reach)
{
    uint32_t *labels = alloc_resize(NULL, reach->function_count, sizeof *labels);

    for (size_t function = 0; function < reach->function_count; function++)
        labels[function] = REACH_NONE;
    return labels;
}

/* A label changes twice at most, so this is linear in the arcs. */
void reach_spread(const struct reach *reach, uint32_t *labels, const bool *barriers)
{
    ARRAY(uint32_t) changed = { 0 };

    for (uint32_t function = 0; function < reach->function_count; function++) {
        if (labels[function] != REACH_NONE)
            *ARRAY_PUSH(&changed) = function;
    }
    while (changed.count > 0) {
        uint32_t from = changed.items[--changed.count];
        for (uint32_t i = reach->starts[from]; i < reach->starts[from + 1]; i++) {
            uint32_t to = reach->neighbours[i];
            if (labels[to] == labels[from] || labels[to] == REACH_SEVERAL || (barriers && barriers[to]))
                continue;
            labels[to] = labels[to] == REACH_NONE ? labels[from] : REACH_SEVERAL;
            *ARRAY_PUSH(&changed) = to;
        }
    }
    ARRAY_FREE(&changed);
}

bool *reach_from(const struct profile *profile, const bool *starts, enum reach_direction direction)
{
    bool *is_reached = alloc_zeroed(profile->functions.count, sizeof *is_reached);
    struct reach reach;

    reach_init(&reach, profile, direction);
    uint32_t *labels = reach_new_labels(&reach);
    for (size_t row = 0; row < profile->functions.count; row++)
        labels[row] = starts[row] ? 0 : REACH_NONE;
    reach_spread(&reach, labels, NULL);
    for (size_t row = 0; row < profile->functions.count; row++)
        is_reached[row] = labels[row] != REACH_NONE;
    free(labels);
    reach_free(&reach);
    return is_reached;
}
