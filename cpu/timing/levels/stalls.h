/*
 * Standard timing's interval model: how many cycles a miss or a misprediction adds to the static schedule. It hears
 * only of those events, each with the static clock at its instruction.
 */
#pragma once

#include "cpu/guest/state/cpu.h"
#include "cpu/timing/core/core.h"
#include "cpu/timing/front/predictor.h"
#include "cpu/timing/memory/hierarchy.h"

/* What the static schedule knows about a load or a store. */
struct access_hint {
    uint8_t slack; /* The cycles by which its result can be late before anything waits for it. */
};

/* What the static schedule knows about the branch that ends a block. */
struct branch_hint {
    uint8_t resolution; /* The cycles from its dispatch until its outcome is known. */
};

struct schedule_hints {
    struct access_hint accesses[BLOCK_MAX_INSNS]; /* By instruction. */
    struct branch_hint branch;
};

/* A point of the run, by the static schedule. */
struct moment {
    uint64_t cycles, instructions;
};

struct stalls {
    const struct core *core;
    uint64_t cycles;       /* All that has been added so far. */
    uint64_t leading_miss; /* The instruction count at the last miss that overlapped no other. */
    unsigned leading_latency;
};

void stalls_init(struct stalls *stalls, const struct core *core);

/* The cycle at which an access is made, by which the prefetcher times its lines. */
static inline uint64_t stalls_time_of_access(const struct stalls *stalls, struct moment now)
{
    return now.cycles + stalls->cycles;
}

/*
 * Each of these three functions gives the cycles that one event adds, and adds them to `cycles`. A latency is the
 * `cycles` of a memory_outcome, and may be 0. A fetch `is_sequential` if the core has come from the line before.
 */
unsigned stalls_add_fetch(struct stalls *stalls, struct moment now, unsigned latency, bool is_sequential);
unsigned stalls_add_access(struct stalls *stalls, struct moment now, const struct memory_request *request,
                           struct access_hint hint, unsigned latency);
unsigned stalls_add_branch(struct stalls *stalls, struct moment now, const struct timed_branch *branch,
                           struct branch_hint hint, bool is_taken, enum prediction prediction);
