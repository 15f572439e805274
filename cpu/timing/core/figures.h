/* What a core file comes to for one instruction. Both timing levels start from this. */
#pragma once

#include "cpu/ir/usage.h"
#include "cpu/lift/block.h"
#include "cpu/timing/core/core.h"

struct timing_insn {
    enum timing_class timing_class;
    struct ir_usage usage;
    uint8_t register_reads; /* Of general registers. */
    bool is_wide_thumb;
};

struct insn_figures {
    enum timing_class timing_class;
    unsigned latency;
    unsigned update_latency; /* Of what a load or store writes without loading it: an updated base register. */
    unsigned busy;
    unsigned most_saved; /* From the latency and the busy time, by small operands. */
    unsigned unit;
    enum issue_rule rule;
};

static inline bool rule_holds_up_issue(enum issue_rule rule)
{
    return rule == ISSUE_ALONE || rule == ISSUE_SERIAL;
}

/* In order: whether it can issue in a cycle that an older instruction has begun. */
static inline bool rule_can_join_cycle(enum issue_rule rule, unsigned free_slots)
{
    return rule == ISSUE_FOLDED ||
           (free_slots > 0 && (rule == ISSUE_ANY || rule == ISSUE_LAST || rule == ISSUE_BLOCKING));
}

struct insn_figures insn_figures_of(const struct core *core, const struct timing_insn *insn);

/* Which of the core's exits the branch at a block's end is, when it is taken. */
enum core_exit core_exit_of(const struct block_exit *end, const struct ir_usage *usage);
