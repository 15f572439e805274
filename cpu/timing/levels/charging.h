/* Turns standard timing's logged events into stalls, and counts them by instruction, by call and by data. */
#pragma once

#include "cpu/calls/tree/node_events.h"
#include "cpu/timing/levels/event_log.h"
#include "cpu/timing/levels/shared_parts.h"
#include "cpu/timing/levels/stalls.h"

struct charger {
    struct shared_parts *parts;
    struct node_events *events;
    bool is_counting; /* Otherwise events only add their stalls. */
    /* The static clock at a recent moment, by which the events' 32 bits are completed. It must be within 2^31. */
    struct moment recently;
    struct stalls stalls;
};

void charger_charge(struct charger *charger, const struct event_batch *batch);
