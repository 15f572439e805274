/* The portable engine: runs one block at a time. */
#pragma once

#include "cpu/interp/step.h"

struct interp {
    struct interp_frame frame;
    /* The load or store under way, or null. A bad one does not come back: the host's fault handler takes over. */
    const struct step *volatile access;
    struct block *block; /* The one that is running, or ran last. */
    struct block_outcome outcome;
    struct step_planner planner;
};

void interp_init(struct interp *interp, const struct arch *arch);

/* Runs at most `max_insns` instructions on the frame's cpu. At an exit, it sets the cpu's location. */
struct block_outcome interp_run(struct interp *interp, struct block *block, uint64_t max_insns);

/* Which of the block's instructions makes the access that is under way. */
unsigned interp_faulting_insn(const struct interp *interp);

struct chain_limits {
    uint64_t cycles;            /* On the clock. */
    uint64_t heat, queued_heat; /* Of the next block. The second is for one that waits to be compiled. */
};

/*
 * Runs a block that has steps, and goes on along known jumps while it stays below the limits and out of compiled
 * code. It counts every run but the last, whose outcome it gives.
 */
struct block_outcome interp_run_chain(struct interp *interp, struct block *block, struct cost *now,
                                      struct chain_limits limits);
