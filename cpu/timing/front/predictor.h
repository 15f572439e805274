/* Branch prediction: directions by two-bit counters, targets by a buffer, and returns by a stack. */
#pragma once

#include "cpu/timing/core/parts.h"
#include "support/base/bits.h"

/* What is known of the branch at a block's end before it runs. */
struct timed_branch {
    bool exists, is_conditional, is_computed, links, returns, goes_back;
    uint16_t taken_cycles, not_taken_cycles; /* What it costs when it is predicted. */
    uint64_t address;
};

struct predictor {
    struct predictor_figures figures;
    uint8_t *counters;
    struct known_target {
        uint64_t branch, target;
    } * targets;
    uint64_t history, history_mask;
    uint64_t returns[CORE_MAX_RETURN_STACK];
    unsigned return_top;
};

enum prediction {
    PREDICTED,
    PREDICTED_LATE, /* The branch is rightly predicted as taken, but its target was not in the buffer. */
    MISPREDICTED,
};

void predictor_init(struct predictor *predictor, const struct predictor_figures *figures);
void predictor_free(struct predictor *predictor);

/* Predicts a branch, compares that with where it went, and learns. A call will come back to `return_location`. */
enum prediction predictor_judge(struct predictor *predictor, const struct timed_branch *branch, bool is_taken,
                                uint64_t target, uint64_t return_location);
