/* Branch prediction: directions by two-bit counters, targets by a buffer, and returns by a stack. */
#pragma once

#include "cpu/timing/pipeline/plan.h"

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
    PREDICTED_LATE, /* It is taken, but its target was not in the buffer. */
    MISPREDICTED,
};

void predictor_init(struct predictor *predictor, const struct predictor_figures *figures);
void predictor_free(struct predictor *predictor);

/* Judges the branch at the block's end, which went to `target`, and learns from it. */
enum prediction predictor_judge(struct predictor *predictor, const struct timed_block *block, bool is_taken,
                                uint64_t target);
