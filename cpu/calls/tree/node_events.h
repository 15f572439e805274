/*
 * What timing has counted in each node of the call tree, by the node's id. The table grows as timing needs it to, and
 * not as nodes are made, so timing can work on it from another host thread. A zeroed one is empty.
 */
#pragma once

#include <stddef.h>

#include "cpu/guest/state/events.h"

struct node_events {
    struct timing_events *items;
    size_t count; /* Nodes from this id up have counted nothing. */
};

/* Makes the table reach at least as far as an id. */
void node_events_cover(struct node_events *events, uint32_t id);
/* Clears the counts of the nodes from an id up. */
void node_events_clear_from(struct node_events *events, uint32_t id);
void node_events_free(struct node_events *events);

static inline struct timing_events *node_events_at(struct node_events *events, uint32_t id)
{
    if (id >= events->count)
        node_events_cover(events, id);
    return &events->items[id];
}

static inline struct timing_events node_events_of(const struct node_events *events, uint32_t id)
{
    return id < events->count ? events->items[id] : (struct timing_events){ 0 };
}
