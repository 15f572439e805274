/*
 * The `standard` level of timing: the static schedule, and a stall for each real miss and misprediction.
 *
 * Each run of a block probes its lines of code, then its groups of accesses as they come, and then has its branch
 * judged. The work falls in three stages, each rarer than the last:
 *
 * 1. Both engines test the filters and update the predictor in line. cpu/jit/x86/timing has that for compiled code.
 * 2. What is not in a filter comes here, and goes through the first-level cache and the TLB.
 * 3. Misses and mispredictions are logged, and charged in batches (see event_log.h and charging.h).
 */
#pragma once

#include "cpu/calls/tracker/state.h"
#include "cpu/timing/levels/charging.h"
#include "cpu/timing/levels/probes.h"

struct standard_model {
    const struct tracker *tracker;
    uint64_t last_fetch; /* The line of the last fetch that missed. */
    struct event_log log;
    struct charger charger;
    struct shared_parts parts;
};

/* The model must be zeroed. It adds what it counts to the events of the tracker's nodes. */
void standard_init(struct standard_model *model, const struct core *core, struct board_memory board,
                   struct tracker *tracker);
void standard_free(struct standard_model *model);

/* Charges the events in the log, and empties it. That brings the stalls and all counts up to date. */
void standard_charge_log(struct standard_model *model);

/*
 * These two take over a probe whose inline test has failed. The caller has filled in the `budget`, the `site` and the
 * `node` of the log's next event, and for a group of accesses has put its lowest address in `address`.
 */
void standard_finish_fetch(struct standard_model *model);
void standard_finish_access(struct standard_model *model);

/* ---- For a block that C runs, with the tracker's clock at the block's start. The log is left empty. ---- */

void standard_interpret_fetch(struct standard_model *model, struct probe *fetch);
void standard_interpret_miss(struct standard_model *model, struct probe *group, uint64_t address);
/* Judges the branch of a block that has left by one way for `target`. `deferred` is as in struct event_site. */
void standard_interpret_branch(struct standard_model *model, struct probed_block *block, enum block_way way,
                               uint64_t target, const struct call_arc *deferred);

static inline void standard_interpret_fetches(struct standard_model *model, struct probed_block *block)
{
    struct hierarchy *hierarchy = &model->parts.hierarchy;

    for (struct probe *fetch = block->probes; fetch < probes_accesses(block); fetch++) {
        if (!hierarchy_hit(hierarchy, &hierarchy->code, fetch->address, 1))
            standard_interpret_fetch(model, fetch);
    }
}

/* Probes a group of accesses, whose lowest address is given. */
static inline void standard_interpret_access(struct standard_model *model, struct probe *group, uint64_t address)
{
    struct hierarchy *hierarchy = &model->parts.hierarchy;

    if (!hierarchy_hit(hierarchy, &hierarchy->data, address, group->span))
        standard_interpret_miss(model, group, address);
}
