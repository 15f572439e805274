/*
 * Finds the loads that chase pointers, whose misses cannot overlap on a core that is out of order.
 *
 * The static schedule shows a chain only within a block. A real one may pass through memory, through a call, or through
 * a second load that hits the line which the first has just missed. So the data is asked too: a load is *chasing* if a
 * line that has just missed holds a pointer to where it misses now. That is looked up for one miss in CHASE_PERIOD, and
 * is taken to hold until the next time.
 */
#pragma once

#include "cpu/guest/state/cpu.h"

enum {
    CHASE_KEYS = 256, /* A load that is *watched* has a key from 1 up. Loads may share one. */
    CHASE_PERIOD = 16,
};

/* The miss that has given a load its address. */
enum chase_source {
    CHASES_NOTHING,
    CHASES_OWN_MISS,    /* The last of the same load. */
    CHASES_LATEST_MISS, /* The last of any watched load, as in a loop that has been unrolled. */
};

struct chases {
    uint64_t latest_address;
    struct chase {
        uint64_t last_address;
        uint32_t misses;
        enum chase_source source;
    } by_key[CHASE_KEYS];
};

/* Looks in the guest's memory for where a load has its address from. */
enum chase_source chases_find_source(const struct chases *chases, unsigned key, const struct cpu *cpu,
                                     uint64_t address);

/* Notes that a watched load has missed. */
static inline enum chase_source chases_follow(struct chases *chases, unsigned key, const struct cpu *cpu,
                                              uint64_t address)
{
    struct chase *chase = &chases->by_key[key];

    if (chase->misses++ % CHASE_PERIOD == 1)
        chase->source = chases_find_source(chases, key, cpu, address);
    chases->latest_address = chase->last_address = address;
    return chase->source;
}
