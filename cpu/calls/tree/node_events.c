/* Grows and clears the table of the nodes' events. */
#include "cpu/calls/tree/node_events.h"

#include <string.h>

#include "support/base/alloc.h"

void node_events_cover(struct node_events *events, uint32_t id)
{
    const size_t least_growth = 256;
    size_t old_count = events->count;

    if (id < old_count)
        return;
    events->items = alloc_resize(events->items, id + id / 4 + least_growth, sizeof *events->items);
    events->count = id + id / 4 + least_growth;
    node_events_clear_from(events, old_count);
}

void node_events_clear_from(struct node_events *events, uint32_t id)
{
    if (id < events->count)
        memset(events->items + id, 0, (events->count - id) * sizeof *events->items);
}

void node_events_free(struct node_events *events)
{
    free(events->items);
    *events = (struct node_events){ 0 };
}
