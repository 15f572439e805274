/*
 * The rules of in-order issue, for every level of timing. Up to the core's width of instructions issue in each cycle,
 * in program order. An instruction issues in the first cycle in which:
 *
 * 1. there is a slot that its `enum issue_rule` lets it take;
 * 2. its inputs are ready, and for ISSUE_SERIAL so are all earlier results;
 * 3. a copy of its unit is free.
 *
 * Its rule then says how many slots it leaves to younger instructions, and whether it holds them up while it is busy.
 * The levels differ only in what they know about when inputs are ready, so each works that out for itself.
 */
#pragma once

#include "cpu/timing/core/figures.h"
#include "cpu/timing/pipeline/stamp.h"

struct issue_stage {
    uint64_t clock;      /* The cycles so far. Instructions are issuing in the last of them, which is `clock` - 1. */
    unsigned free_slots; /* The slots that are left in cycle `clock` - 1. */
};

struct issue_request {
    enum issue_rule rule;
    unsigned busy;                /* Cycles until its unit can take another instruction. */
    enum timing_event busy_cause; /* What is to blame when the `busy` cycles hold something up. */
    stamp inputs_ready, all_results_ready;
    stamp *unit_copies; /* When each copy of its unit is free. Null if it needs no unit. */
    unsigned unit_copy_count;
};

struct issue_grant {
    uint64_t cycle;
    const stamp *unit_copy; /* The copy of its unit that it has taken, or null. */
};

/* Lets cycles pass in which nothing issues, and adds them to a count for each cause. */
static inline void issue_stall(struct issue_stage *stage, uint32_t *cycles_by_cause, enum timing_event cause,
                               uint64_t cycles)
{
    cycles_by_cause[cause] += cycles;
    stage->clock += cycles;
    if (cycles > 0)
        stage->free_slots = 0;
}

/* Whether an instruction can issue in a cycle that an older one has begun. */
static inline bool issue_can_join_cycle(const struct issue_stage *stage, enum issue_rule rule)
{
    return rule == ISSUE_FOLDED ||
           (stage->free_slots > 0 && (rule == ISSUE_ANY || rule == ISSUE_LAST || rule == ISSUE_BLOCKING));
}

/* Issues one instruction. The cycles by which it moves the clock on are added to `cycles_by_cause`. */
static inline struct issue_grant issue_in_order(struct issue_stage *stage, unsigned width, struct issue_request request,
                                                uint32_t *cycles_by_cause)
{
    enum issue_rule rule = request.rule;
    stamp *unit_copy = request.unit_copies ? earliest_of(request.unit_copies, request.unit_copy_count) : NULL;
    stamp earliest = stamp_at(stage->clock - issue_can_join_cycle(stage, rule), CAUSE_ISSUE);

    earliest = MAX(earliest, request.inputs_ready);
    if (rule == ISSUE_SERIAL)
        earliest = MAX(earliest, request.all_results_ready);
    if (unit_copy) {
        earliest = MAX(earliest, *unit_copy);
        *unit_copy = stamp_at(stamp_cycle(earliest) + request.busy, request.busy_cause);
    }

    uint64_t cycle = stamp_cycle(earliest);
    if (cycle >= stage->clock) {
        issue_stall(stage, cycles_by_cause, stamp_cause(earliest), cycle - stage->clock);
        issue_stall(stage, cycles_by_cause, CAUSE_ISSUE, 1);
        stage->free_slots = width;
    }

    if (rule_holds_up_issue(rule) || rule == ISSUE_LAST)
        stage->free_slots = 0;
    else if (rule != ISSUE_FOLDED)
        stage->free_slots--;

    if (rule_holds_up_issue(rule) || rule == ISSUE_BLOCKING)
        issue_stall(stage, cycles_by_cause, request.busy_cause, request.busy - 1);
    if (rule == ISSUE_BLOCKING && request.busy > 1)
        stage->free_slots = width - 1; /* It takes one slot of its last busy cycle. */
    return (struct issue_grant){ cycle, unit_copy };
}
