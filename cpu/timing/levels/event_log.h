/*
 * The misses and mispredictions that have happened under standard timing, and that have yet to be charged.
 *
 * Only the first-level caches and the predictor must be up to date while the guest runs. All else about an event can
 * wait: the outer caches, its stall, and the counts of its instruction, its call and its data. That work reads memory
 * all over, and the host does it several times as fast for a batch of events as for each in the midst of guest code.
 * Events are charged in their order, so where a batch ends changes no result.
 */
#pragma once

#include "cpu/calls/tree/tree.h"

enum event_kind {
    EVENT_OF_FETCH,
    EVENT_OF_ACCESS,
    EVENT_OF_BRANCH,
};

/* What is the same about every event at one place in the code. */
struct event_site {
    /* A probe for a fetch, the first probe of a group for an access, and a probed_block for a branch. */
    void *subject;
    const struct call_arc *deferred;              /* Null, or a call that the block is in, but that has no frame yet. */
    int32_t pending_cycles, pending_instructions; /* What an event's `budget` lacks of the block's start. */
    uint8_t kind;                                 /* enum event_kind */
    uint8_t prediction;                           /* For a branch: the enum prediction. */
    bool is_taken;                                /* For a branch. */
};

enum {
    FETCH_IS_SEQUENTIAL = 1 << 7, /* Beside an enum line_fate: the core has come from the line before. */
};

struct logged_event {
    struct packed_cost budget; /* How far the static clock was from the log's `budget_end`. */
    const struct event_site *site;
    struct call_node *node; /* That of the shadow stack's top frame. Null without a profile. */

    /* For a fetch or an access, which has an event for each line that it missed. */
    uint64_t address; /* Of its first byte in the line. */
    uint16_t size;    /* Its bytes in the line. */
    uint8_t member;   /* Which access of the group it is. */
    uint8_t fate;     /* enum line_fate */
};

enum {
    EVENT_LOG_SIZE = 128,
};

struct event_log {
    /* Where the next event goes. The log is charged as soon as it is full, so there is always room. */
    struct logged_event *next;
    struct logged_event *end;
    struct cost budget_end; /* It may change only while the log is empty. */
    struct logged_event events[EVENT_LOG_SIZE];
};
