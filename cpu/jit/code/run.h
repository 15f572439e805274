/*
 * One run of compiled code, from an entry to the site at which it stops.
 *
 * Compiled code keeps no clock. It has a *budget* of cycles and instructions, which counts down as edges are taken, so
 * that a block can test for the deadline by looking at two signs. The budget starts short by a *margin*, which is at
 * least any block's pending cost and its own cost together. While neither part is negative, then, any block can run to
 * its end. Once one is, the block adds the margin back and makes an exact test. A *pending cost* is what has been spent
 * but not yet taken off the budget: see cpu/jit/plan/flow.h.
 *
 * The budget is a packed cost. Its cycles by cause start so high that they never borrow from the numbers above them.
 */
#pragma once

#include "cpu/calls/tracker/state.h"
#include "cpu/jit/code/recovery.h"

struct code_run {
    /* The input, from the driver. */
    const uint8_t *entry;
    struct cpu *cpu;
    struct shadow_stack *stack;
    struct cost budget_margin;

    /* Input from the driver, which the run brings up to date. */
    struct packed_cost budget;
    struct packed_cost budget_at_charge; /* What the budget was when a node of the call tree was last charged. */
    /* For code under standard timing: the caches' latest use number, and the predictor's history. */
    uint64_t uses;
    uint32_t history;

    /* The result, from the back end. */
    const struct site *site;
    uint64_t target;            /* Valid at a SITE_NO_CODE, and at a site whose target is computed. */
    struct host_values *values; /* Valid at a site that has its region's pinning. */
};
