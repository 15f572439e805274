/*
 * Branch prediction: directions by saturating counters, targets by a buffer, and returns by a stack. The tables are
 * laid out so that compiled code can follow a rightly predicted branch in a few instructions.
 */
#pragma once

#include "cpu/lift/block.h"
#include "cpu/timing/core/parts.h"

/* What is known of the branch at a block's end before it runs. */
struct timed_branch {
    bool exists, is_conditional, is_computed, links, returns, goes_back;
    uint16_t taken_cycles, not_taken_cycles; /* What it costs when it is predicted. */
    uint64_t address;
};

/*
 * A counter has the four states of the usual two-bit one, but is a byte that fills with ones from the bottom, by
 * COUNTER_STEP bits for each taken branch, and is shifted back by as many for each other. So it saturates by itself:
 *
 *     strongly not taken    weakly not taken    weakly taken    strongly taken
 *            0x00             0x03 or 0x07      0x1f or 0x3f         0xff
 *
 * A branch was rightly predicted if its counter ends up in the strong state of the way that it went.
 */
enum {
    COUNTER_STEP = 3,
    COUNTER_FILL = (1 << COUNTER_STEP) - 1,
    STRONGLY_NOT_TAKEN = 0x00,
    WEAKLY_NOT_TAKEN = 0x07,
    STRONGLY_TAKEN = 0xff,
};

/* The return stack is a ring, so deep calls overwrite the oldest entries. */
struct return_entry {
    uint32_t location; /* Its low half. */
    struct return_entry *next, *previous;
};

struct predictor {
    uint32_t history;                   /* The latest outcomes, the newest in bit 0, mixed with computed targets. */
    uint32_t history_mask;              /* The bits of `history` that help to index the tables. */
    uint32_t counter_mask, target_mask; /* For indices into `counters` and `targets`. */
    struct return_entry *latest_return; /* The top of the return stack. */
    struct predictor_figures figures;
    struct return_entry returns[CORE_MAX_RETURN_STACK];
    uint8_t counters[CORE_MAX_PREDICTOR_ENTRIES];
    uint32_t targets[CORE_MAX_PREDICTOR_ENTRIES]; /* Each holds a predictor_target_key. */
};

enum prediction {
    PREDICTED,
    PREDICTED_LATE, /* The branch is rightly predicted as taken, but its target was not in the buffer. */
    MISPREDICTED,
};

/* How the target of a taken branch is predicted. */
enum target_source {
    TARGET_NOT_PREDICTED,
    TARGET_FROM_BUFFER,
    TARGET_FROM_RETURN_STACK,
};

/* The predictor must be zeroed. */
void predictor_init(struct predictor *predictor, const struct predictor_figures *figures);

/* Judges the target of a taken branch, and learns it. A call will come back to `return_location`. */
enum prediction predictor_judge_target(struct predictor *predictor, const struct timed_branch *branch, uint64_t target,
                                       uint64_t return_location);

enum {
    HASH_HALFWORD_SHIFT = 6,
};

/* An address's index in the tables: its word's number. Thumb's branches may share a word, so bit 1 flips bit 7. */
static inline uint32_t predictor_hash(uint64_t address)
{
    return (uint32_t)address >> 2 ^ (address & 2) << HASH_HALFWORD_SHIFT;
}

/* A branch's index in the tables, with a history added to as many of its low bits as `history_mask` has. */
static inline uint32_t predictor_index(const struct predictor *predictor, const struct timed_branch *branch,
                                       uint32_t history)
{
    uint32_t hash = predictor_hash(branch->address);

    return (hash & ~predictor->history_mask) | ((hash + history) & predictor->history_mask);
}

/* The buffer keeps one number for a branch and its target together, as a real one keeps only part of each address. */
static inline uint32_t predictor_target_key(const struct timed_branch *branch, uint64_t target)
{
    const uint64_t odd_factor = 0x9e3779b97f4a7c15;
    return (branch->address * odd_factor >> 32) + target;
}

/*
 * A core with no target buffer does not guess a computed target, and the core file's [exits] has the cost of waiting
 * for it. A direct branch uses the buffer only if a miss there would cost something.
 */
static inline enum target_source predictor_target_source(const struct predictor *predictor,
                                                         const struct timed_branch *branch)
{
    const struct predictor_figures *figures = &predictor->figures;

    if (branch->returns && figures->return_stack > 0)
        return TARGET_FROM_RETURN_STACK;
    if (figures->targets > 0 && (branch->is_computed || figures->target_miss > 0))
        return TARGET_FROM_BUFFER;
    return TARGET_NOT_PREDICTED;
}

/* Gives whether a conditional branch went the way that was predicted, and learns. */
static inline bool predictor_judge_direction(struct predictor *p, const struct timed_branch *branch, bool is_taken)
{
    if (p->figures.kind == PREDICTOR_STATIC)
        return branch->goes_back == is_taken;

    uint8_t *counter = &p->counters[predictor_index(p, branch, p->history) & p->counter_mask];
    *counter = is_taken ? *counter << COUNTER_STEP | COUNTER_FILL : *counter >> COUNTER_STEP;
    p->history = p->history << 1 | is_taken;
    return *counter == (is_taken ? STRONGLY_TAKEN : STRONGLY_NOT_TAKEN);
}

/* Predicts a branch, compares that with where it went, and learns. The core must have a predictor. */
static inline enum prediction predictor_judge(struct predictor *predictor, const struct timed_branch *branch,
                                              bool is_taken, uint64_t target, uint64_t return_location)
{
    bool is_right = !branch->is_conditional || predictor_judge_direction(predictor, branch, is_taken);
    enum prediction prediction =
        is_taken ? predictor_judge_target(predictor, branch, target, return_location) : PREDICTED;

    return is_right ? prediction : MISPREDICTED;
}

/* Describes the branch at a block's end, apart from its cycles. */
struct timed_branch timed_branch_of(const struct block *block, uint64_t address_mask);
