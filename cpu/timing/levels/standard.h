/*
 * The `standard` level of timing: the static schedule, and a stall for each real miss and misprediction.
 *
 * Each run of a block probes its lines of code, then its groups of accesses as they come, and then has its branch
 * judged. Nearly always that finds nothing to charge, so both engines do it in line, and come here only for the rest.
 */
#pragma once

#include "cpu/calls/tracker/state.h"
#include "cpu/timing/levels/probes.h"

struct standard_model {
    struct tracker *tracker;
    struct stalls stalls;
    uint64_t last_fetch; /* The line of the last fetch that was not in the filter. */
    struct shared_parts parts;
};

/* Where a run of a block stands. The interpreter has this in the tracker, but compiled code keeps it to itself. */
struct block_context {
    struct moment start;             /* The static clock as the block began. */
    struct call_node *node;          /* That of the shadow stack's top frame. Null without a profile. */
    const struct call_arc *deferred; /* Null, or a call from there that the block is in, but that has no frame yet. */
};

/* How much of a branch its engine has judged already. */
enum branch_verdict {
    BRANCH_NOT_JUDGED,
    BRANCH_DIRECTION_RIGHT, /* The predictor has learnt the direction, if there is one, but not the target. */
    BRANCH_DIRECTION_WRONG, /* The predictor has learnt the direction, but not the target. */
};

struct branch_outcome {
    uint64_t target; /* Only that of a taken branch matters. */
    bool is_taken;
    enum branch_verdict verdict;
};

/* The model must be zeroed. It adds what it counts to the events of the tracker's nodes. */
void standard_init(struct standard_model *model, const struct core *core, struct board_memory board,
                   struct tracker *tracker);
void standard_free(struct standard_model *model);

void standard_fetch(struct standard_model *model, struct probe *fetch, const struct block_context *context);
/* Probes a group of accesses, whose lowest address is given. */
void standard_access(struct standard_model *model, struct probe *group, uint64_t address,
                     const struct block_context *context);
void standard_branch(struct standard_model *model, struct probed_block *block, struct branch_outcome outcome,
                     const struct block_context *context);

/* ---- The inline tests, as the interpreter makes them. cpu/jit/x86/timing has those of compiled code. ---- */

/* The context of the block that the interpreter is running. */
struct block_context standard_interpreted_context(const struct standard_model *model);

static inline void standard_interpret_fetches(struct standard_model *model, struct probed_block *block)
{
    struct hierarchy *hierarchy = &model->parts.hierarchy;

    for (struct probe *fetch = block->probes; fetch < probes_accesses(block); fetch++) {
        if (!hierarchy_hit(hierarchy, &hierarchy->code, fetch->address, 1)) {
            struct block_context context = standard_interpreted_context(model);
            standard_fetch(model, fetch, &context);
        }
    }
}

/* Does what standard_access does, in the interpreter's context. It keeps the handlers of steps free of variables. */
void standard_interpret_miss(struct standard_model *model, struct probe *group, uint64_t address);

static inline void standard_interpret_access(struct standard_model *model, struct probe *group, uint64_t address)
{
    struct hierarchy *hierarchy = &model->parts.hierarchy;

    if (!hierarchy_hit(hierarchy, &hierarchy->data, address, group->span))
        standard_interpret_miss(model, group, address);
}

/* Judges the branch of a block that has left by one way, for the location `target`. */
void standard_interpret_branch(struct standard_model *model, struct probed_block *block, enum block_way way,
                               uint64_t target);
