/* The figures of one instruction on one core. Every level of timing starts from them. */
#pragma once

#include "cpu/ir/usage.h"
#include "cpu/lift/block.h"
#include "cpu/timing/core/core.h"

/* What lifting has found out about an instruction. */
struct timing_insn {
    enum timing_class timing_class;
    struct ir_usage usage;
    uint8_t register_reads; /* How many general registers it reads. */
    bool is_wide_thumb;
};

struct insn_figures {
    enum timing_class timing_class;
    unsigned latency;
    unsigned update_latency; /* Of what a load or store writes without loading it: an updated base register. */
    unsigned busy;
    unsigned most_saved; /* The most that small operands can take off the latency and the busy time. */
    unsigned unit;
    enum issue_rule rule;
};

/* Whether nothing else issues for as long as such an instruction is busy. */
static inline bool rule_holds_up_issue(enum issue_rule rule)
{
    return rule == ISSUE_ALONE || rule == ISSUE_SERIAL;
}

struct insn_figures insn_figures_of(const struct core *core, const struct timing_insn *insn);

/* Which of the core's exits the branch at a block's end is, when it is taken. */
enum core_exit core_exit_of(const struct block_exit *end, const struct ir_usage *usage);
