/* Turns a block's IR into steps. */
#pragma once

#include "cpu/interp/step.h"
#include "cpu/lift/op_uses.h"
#include "cpu/timing/levels/probes.h"
#include "support/containers/map.h"

enum {
    MAX_STEPS = 4 * IR_MAX_OPS,
    SMALL_CONSTANT_COUNT = 1024,
};

struct step_request {
    const struct block *block;
    uint64_t max_insns;          /* The steps stop before the instruction with this index, if the block has one. */
    struct probed_block *probed; /* Null unless the block runs under standard timing. */
    bool is_checked;             /* For a checked run: see checked.h. */
    /*
     * Gets copies of the constants and operations that the steps point at. If it is null, the steps last only until the
     * next plan.
     */
    struct arena *arena;
};

struct step_planner {
    const struct arch *arch;
    struct interp_frame *frame;
    struct map kinds_by_form;
    uint64_t small_constants[SMALL_CONSTANT_COUNT]; /* Each holds its own index. */

    /* The block that is being planned. */
    struct step_request request;
    struct ir_op ops[IR_MAX_OPS];
    unsigned op_count;
    struct probe_cursor probes;
    unsigned insns_begun;           /* How many STEP_BEGIN_INSN there are so far. */
    struct op_uses uses;            /* The uses that are still to come. */
    const void *places[IR_MAX_OPS]; /* Where each value is. */
    unsigned resident_count;
    ir_ref residents[IR_MAX_OPS]; /* The values whose place is a slot, which must move out before that is written. */

    /* The result. */
    unsigned count;
    struct step steps[MAX_STEPS];
};

/* The planner must be zeroed. */
void step_planner_init(struct step_planner *planner, const struct arch *arch, struct interp_frame *frame);
void step_planner_free(struct step_planner *planner);

/* Fills in the planner's `steps` and `count`. */
void steps_plan(struct step_planner *planner, struct step_request request);
