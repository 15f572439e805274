/*
 * A pipeline that issues in order. An instruction is charged the cycles by which it moves the clock on, so a stall
 * lands on the one that waits.
 *
 * Between blocks, all that matters of the past is what is still pending, and a program keeps meeting the same few such
 * states. So each is kept once, and a block remembers what became of it from each state with each set of delays.
 */
#pragma once

#include "cpu/timing/pipeline/run.h"
#include "support/containers/array.h"
#include "support/containers/map.h"

/* All that can be waited for. The first places are the granules of the guest's state. */
enum {
    PLACE_UNITS = IR_GRANULE_COUNT,
    PLACE_MISSES = PLACE_UNITS + (CORE_MAX_UNITS + 1) * CORE_MAX_UNIT_COPIES,
    PLACE_ALL_RESULTS = PLACE_MISSES + CORE_MAX_OVERLAP,
    PLACE_FOLDING,   /* One instruction is folded in a cycle. */
    PLACE_NEXT_LINE, /* The line of code that is being fetched ahead. */
    PLACE_COUNT,
};

struct pipeline_state {
    uint64_t salt; /* Its signature. With that of a run's delays, it makes the key of a schedule. */
    uint32_t free_slots, count;
    struct pending {
        uint32_t place, time;
    } pending[]; /* By place. */
};

struct in_order {
    const struct core *core;
    unsigned most_early;
    const struct pipeline_state *state;
    struct pipeline_state *unkept; /* The state after a block that had to be scheduled. */
    ARRAY(struct pipeline_state *) states;
    struct map states_by_salt;
    size_t schedule_count;
    uint64_t sightings[1 << 12]; /* Of the schedules that were made last. */

    /* While a block is scheduled. */
    uint64_t clock;
    unsigned free_slots;
    stamp ready[PLACE_COUNT];
    uint64_t touched[(PLACE_COUNT + 63) / 64];
};

void in_order_init(struct in_order *pipeline, const struct core *core);
void in_order_free(struct in_order *pipeline);

/* Counts the cycles in the block, and adds them to `spent` too. */
void in_order_schedule(struct in_order *pipeline, const struct block_run *run, struct timing_events *spent);

static inline void in_order_run(struct in_order *pipeline, const struct block_run *run, struct timing_events *spent)
{
    struct schedule *known = schedule_slot(run->block, pipeline->state->salt + run->signature);

    if (!known->after) {
        in_order_schedule(pipeline, run, spent);
        return;
    }
    schedule_count(known, spent);
    pipeline->state = known->after;
}
