/*
 * Which thread ran when, in bounded space. Time is cut into equal slots, which double in length as the run goes on.
 * A thread has one span for each slot that it ran in. A span's cycles are exact, and its stack is a sample.
 */
#pragma once

#include "cpu/calls/tree/tree.h"

enum {
    TIMELINE_FIRST_SLOT = 256,  /* In cycles. */
    TIMELINE_MAX_SLOTS = 2048,  /* The most slots in which anything ran. */
    TIMELINE_MAX_SPANS = 16384, /* The most spans, beyond two for each thread. */
};

struct timeline_span {
    uint64_t start; /* On the guest's clock, which includes idle time. */
    uint64_t cycles;
    uint32_t thread;
    /* It runs to the end of its slot, so its node is a fair sample and not where the thread chose to wait. */
    bool ends_slot;
    bool is_folded;               /* It was somewhere below its node, in a stack that has since been folded. */
    const struct call_node *node; /* Where it was at the end. Null if there is no profile. */
};

/* A zeroed one is empty. */
struct timeline {
    ARRAY(struct timeline_span) spans; /* By start. */
    ARRAY(size_t) latest;              /* For each thread, one more than the index of its last span; or 0. */
    size_t slot_count;                 /* How many slots have a span. */
    unsigned doublings;                /* How often the slots have doubled in length. */
};

/* Forgets the spans, and keeps the length of the slots. */
void timeline_clear(struct timeline *timeline);

/* Spans must come in the order of their starts. This sets `ends_slot`. */
void timeline_add(struct timeline *timeline, struct timeline_span *span);

static inline uint64_t timeline_slot_cycles(const struct timeline *timeline)
{
    return (uint64_t)TIMELINE_FIRST_SLOT << timeline->doublings;
}

static inline uint64_t timeline_left_in_slot(const struct timeline *timeline, uint64_t now)
{
    return timeline_slot_cycles(timeline) - now % timeline_slot_cycles(timeline);
}
