/* Looks an instruction's class up in the core, and adjusts the figures for its operands and size. */
#include "cpu/timing/core/figures.h"

/* A multiply that reads a third register accumulates into it. */
static enum timing_class refined_class(const struct timing_insn *insn)
{
    if (insn->timing_class == TIMING_MUL && insn->register_reads > 2)
        return TIMING_MUL_ADD;
    if (insn->timing_class == TIMING_MUL_LONG && insn->register_reads > 2)
        return TIMING_MUL_LONG_ADD;
    return insn->timing_class;
}

/*
 * The cycles that the instruction's form adds to its class's latency and busy time. A store that reads a third
 * register, beside its base and its value, has an index.
 */
static unsigned added_cycles(const struct core *core, const struct timing_insn *insn, unsigned per_word)
{
    unsigned further_words = insn->usage.bytes_moved > 4 ? (insn->usage.bytes_moved - 1) / 4 : 0;
    bool is_indexed_store = insn->timing_class == TIMING_STORE && insn->register_reads > 2;

    return further_words * per_word / CORE_PER_WORD_ONE + (is_indexed_store ? core->parts.indexed_store : 0) +
           (insn->is_wide_thumb ? core->parts.wide_thumb : 0);
}

struct insn_figures insn_figures_of(const struct core *core, const struct timing_insn *insn)
{
    enum timing_class timing_class = refined_class(insn);
    const struct core_figure *figures = core->classes[timing_class];
    unsigned added = added_cycles(core, insn, figures[FIGURE_PER_WORD].value);
    unsigned latency = figures[FIGURE_LATENCY].value, quickest = figures[FIGURE_QUICKEST].value;
    bool accesses_memory = insn->usage.loads || insn->usage.stores;
    bool may_end_early = timing_class_has(timing_class, TRAIT_MULTIPLIES | TRAIT_DIVIDES);
    enum issue_rule rule = figures[FIGURE_ISSUE].value;

    /* An instruction that reads more registers than the second of a pair may has to be the first of its cycle. */
    if (rule == ISSUE_ANY && insn->register_reads > core->parts.younger_reads)
        rule = ISSUE_FIRST;
    return (struct insn_figures){
        .timing_class = timing_class,
        .latency = latency + added,
        .update_latency = accesses_memory ? core->classes[TIMING_ALU][FIGURE_LATENCY].value : latency + added,
        .busy = figures[FIGURE_BUSY].value + added,
        .most_saved = may_end_early && quickest > 0 && quickest < latency ? latency - quickest : 0,
        .unit = figures[FIGURE_UNIT].value,
        .rule = rule,
    };
}

enum core_exit core_exit_of(const struct block_exit *end, const struct ir_usage *usage)
{
    if (end->computed_target == IR_NONE)
        return CORE_EXIT_TAKEN;
    if (usage->loads)
        return CORE_EXIT_LOAD_PC;
    return end->flags & BRANCH_RETURNS ? CORE_EXIT_RETURN : CORE_EXIT_INDIRECT;
}
