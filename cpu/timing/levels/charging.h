/* Turns standard timing's logged events into stalls, and counts them by instruction, by call and by data. */
#pragma once

#include "cpu/timing/levels/event_log.h"
#include "cpu/timing/levels/shared_parts.h"
#include "cpu/timing/levels/stalls.h"

struct charger {
    struct shared_parts *parts;
    struct call_tree *tree;
    struct stalls stalls;
};

/* Charges all the events of a log. */
void charger_charge(struct charger *charger, const struct event_log *log);
