/*
 * A pipeline that issues out of order. Instructions enter a window in order, start when their operands and a unit are
 * free, and retire in order. Each is charged the cycles by which its retiring moves the clock on, so a miss that
 * nothing hides lands on its load.
 */
#pragma once

#include "cpu/timing/pipeline/run.h"

enum {
    CALENDAR_SIZE = 256,
    STORE_TABLE_SIZE = 256,
    LINE_TABLE_SIZE = 64,
};

struct out_of_order {
    const struct core *core;
    uint64_t dispatch_cycle, retire_cycle;
    unsigned dispatch_slots, retire_slots; /* The slots that are left in `dispatch_cycle` and in `retire_cycle`. */

    stamp ready[IR_GRANULE_COUNT];
    stamp misses[CORE_MAX_OVERLAP];   /* When each miss that can be outstanding is over. */
    unsigned window_next;             /* The oldest entry of `window`, which is a ring. */
    uint64_t window[CORE_MAX_WINDOW]; /* When each of the last instructions retired. */

    /*
     * A reservation table for each unit, indexed by the cycle modulo its size. An entry holds its cycle in the high
     * bits, and in the low bits how many copies of the unit are taken then.
     */
    uint64_t calendar[CORE_MAX_UNITS + 1][CALENDAR_SIZE];
    /* When each copy is free of work that is too long for the calendar, such as a division. */
    stamp long_work[CORE_MAX_UNITS + 1][CORE_MAX_UNIT_COPIES];

    struct recent_store {
        uint64_t address;
        stamp ready;
    } stores[STORE_TABLE_SIZE]; /* A hash table, by the address's word. */

    struct missed_line {
        uint64_t address;
        stamp arrival;
    } lines[LINE_TABLE_SIZE]; /* A hash table of the lines that may still be on their way. */
};

void out_of_order_init(struct out_of_order *pipeline, const struct core *core);

/* Counts the cycles in the block, and adds them to `spent` too. */
void out_of_order_run(struct out_of_order *p, const struct block_run *run, struct timing_events *spent);
