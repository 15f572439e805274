/*
 * The static schedule of a block. It is made without knowing what ran before, so the block's cost is a constant. The
 * one predecessor that is known is the block itself, when it loops: then it costs what an iteration does once the loop
 * is under way.
 */
#include "cpu/timing/levels/fast.h"

#include "cpu/timing/pipeline/issue.h"
#include "support/containers/array.h"

enum {
    /* Iterations of an out-of-order loop: some for its chains to settle, then some to measure their growth. */
    SETTLING_ITERATIONS = 4,
    MEASURED_ITERATIONS = 4,
};

/* What one instruction asks of the core. */
struct demand {
    const struct ir_usage *usage;
    unsigned latency;
    unsigned update_latency; /* Of what a load or store writes without loading it: an updated base register. */
    unsigned busy;
    unsigned unit;
    enum issue_rule rule;
    bool waits_for_operands;
};

/* For each granule of guest state, when its value can be used and which instruction made it. */
struct scoreboard {
    unsigned ready[IR_GRANULE_COUNT];
    uint8_t writer[IR_GRANULE_COUNT];
};

struct operand {
    unsigned ready;
    unsigned writer; /* The instruction that made it. It is meaningless if the value was ready at cycle 0. */
};

static struct demand demand_of(const struct core *core, const struct timing_insn *insn)
{
    struct insn_figures figures = insn_figures_of(core, insn);
    unsigned saved = figures.most_saved / 2; /* Operands are taken to be of middling size. */

    return (struct demand){
        .usage = &insn->usage,
        .latency = figures.latency - saved,
        .update_latency = MIN(figures.update_latency, figures.latency - saved),
        .busy = figures.busy > saved ? figures.busy - saved : 1,
        .unit = figures.unit,
        .rule = figures.rule,
        .waits_for_operands = !(core->speculates && insn->timing_class == TIMING_BRANCH),
    };
}

static struct operand latest_operand(const struct scoreboard *board, const struct demand *demand)
{
    const struct ir_granules *reads = &demand->usage->reads;
    struct operand latest = { 0 };

    for (size_t word = 0; demand->waits_for_operands && word < COUNT(reads->words); word++) {
        for (uint64_t rest = reads->words[word]; rest; rest &= rest - 1) {
            size_t granule = word * 64 + __builtin_ctzll(rest);
            if (board->ready[granule] > latest.ready)
                latest = (struct operand){ board->ready[granule], board->writer[granule] };
        }
    }
    return latest;
}

/* A write never waits for an earlier one, so state that is only written costs nothing. */
static void record_results(struct scoreboard *board, const struct demand *demand, unsigned insn, unsigned start)
{
    const struct ir_usage *usage = demand->usage;

    for (size_t word = 0; word < COUNT(usage->writes.words); word++) {
        for (uint64_t rest = usage->writes.words[word]; rest; rest &= rest - 1) {
            unsigned position = __builtin_ctzll(rest);
            bool is_loaded = bit(usage->loaded.words[word], position);
            board->ready[word * 64 + position] = start + (is_loaded ? demand->latency : demand->update_latency);
            board->writer[word * 64 + position] = insn;
        }
    }
}

/* ---- In order: an instruction is charged the cycles by which it moves the clock on, with its waits. ---- */

struct pipeline {
    struct issue_stage stage;
    struct scoreboard board;
    unsigned all_results_ready;
    stamp unit_free[CORE_MAX_UNITS + 1][CORE_MAX_UNIT_COPIES];
    unsigned all_units_free;
    unsigned last_to_finish; /* The instruction that keeps a unit busy until `all_units_free`. */
};

static void issue(const struct core *core, struct pipeline *pipeline, const struct demand *demand, unsigned insn)
{
    unsigned operands_ready = latest_operand(&pipeline->board, demand).ready;
    unsigned first_allowed = insn == 0 ? pipeline->stage.clock : 0; /* A block shares no cycle with the one before. */
    uint32_t unused_causes[CAUSE_COUNT] = { 0 };
    struct issue_request request = {
        .rule = demand->rule,
        .busy = demand->busy,
        .inputs_ready = stamp_at(MAX(operands_ready, first_allowed), CAUSE_ISSUE),
        .all_results_ready = stamp_at(pipeline->all_results_ready, CAUSE_ISSUE),
        .unit_copies = demand->unit != CORE_NO_UNIT ? pipeline->unit_free[demand->unit] : NULL,
        .unit_copy_count = core->units[demand->unit].copies,
    };
    unsigned start = issue_in_order(&pipeline->stage, core->width, request, unused_causes).cycle;

    if (demand->unit != CORE_NO_UNIT && start + demand->busy > pipeline->all_units_free) {
        pipeline->all_units_free = start + demand->busy;
        pipeline->last_to_finish = insn;
    }
    record_results(&pipeline->board, demand, insn, start);
    pipeline->all_results_ready = MAX(pipeline->all_results_ready, start + demand->latency);
}

static void issue_all(const struct core *core, struct pipeline *pipeline, const struct demand *demands, unsigned count,
                      unsigned *cycles)
{
    for (unsigned i = 0; i < count; i++) {
        unsigned before = pipeline->stage.clock;
        issue(core, pipeline, &demands[i], i);
        cycles[i] = pipeline->stage.clock - before;
    }
}

/* A loop is issued twice, and the second pass, which waits for the results of the first, gives the cycles. */
static void schedule_in_order(const struct core *core, const struct demand *demands, unsigned count, bool loops,
                              unsigned *cycles)
{
    struct pipeline pipeline = { .stage.clock = 1 }; /* Cycle 0 is the last of the block before. */

    issue_all(core, &pipeline, demands, count, cycles);
    if (loops) {
        pipeline.stage.clock += core->exits[CORE_EXIT_TAKEN].value;
        issue_all(core, &pipeline, demands, count, cycles);
    } else if (pipeline.all_units_free > pipeline.stage.clock) {
        /* The next block starts with idle units, so a division would be free if this one did not wait for it. */
        cycles[pipeline.last_to_finish] += pipeline.all_units_free - pipeline.stage.clock;
    }
}

/* ---- Out of order: blocks overlap, so one costs only what it takes from the resource that it needs most. ---- */

struct recurrence {
    unsigned cycles;  /* In each iteration. */
    unsigned slowest; /* The instruction on it with the longest latency. */
};

/* The slowest chain of dependencies that leads from one iteration of a loop into the next. */
static struct recurrence find_recurrence(const struct demand *demands, unsigned count)
{
    struct scoreboard board = { 0 };
    struct operand operands[BLOCK_MAX_INSNS] = { 0 };
    unsigned settled[BLOCK_MAX_INSNS] = { 0 };

    for (unsigned iteration = 1; iteration <= SETTLING_ITERATIONS + MEASURED_ITERATIONS; iteration++) {
        for (unsigned i = 0; i < count; i++) {
            operands[i] = latest_operand(&board, &demands[i]);
            record_results(&board, &demands[i], i, operands[i].ready);
            if (iteration == SETTLING_ITERATIONS)
                settled[i] = operands[i].ready;
        }
    }

    unsigned growth = 0;
    unsigned insn = 0;
    for (unsigned i = 0; i < count; i++) {
        if (operands[i].ready - settled[i] > growth) {
            growth = operands[i].ready - settled[i];
            insn = i;
        }
    }

    /*
     * The instruction whose start grows most may only depend on the chain, and not be part of it. Going back through as
     * many producers as the block has instructions is sure to end up on the chain.
     */
    for (unsigned step = 0; step < count; step++)
        insn = operands[insn].writer;
    struct recurrence recurrence = { .cycles = howmany(growth, MEASURED_ITERATIONS), .slowest = insn };
    for (unsigned step = 0; step < count; step++) {
        insn = operands[insn].writer;
        if (demands[insn].latency > demands[recurrence.slowest].latency)
            recurrence.slowest = insn;
    }
    return recurrence;
}

/*
 * The instructions so far need at least enough cycles for their issue slots, and for the work on each kind of unit.
 * Each instruction is charged what it adds to the highest such bound. A loop also takes as long as its recurrence.
 */
static void schedule_out_of_order(const struct core *core, const struct demand *demands, unsigned count, bool loops,
                                  unsigned *cycles)
{
    unsigned pressure[CORE_MAX_UNITS + 1] = { 0 };
    unsigned slots = 0;
    unsigned total = 0;

    for (unsigned i = 0; i < count; i++) {
        const struct demand *demand = &demands[i];
        if (rule_holds_up_issue(demand->rule))
            slots = (howmany(slots, core->width) + demand->busy) * core->width;
        else if (demand->rule != ISSUE_FOLDED)
            slots++;

        unsigned bound = MAX(1, howmany(slots, core->width));
        if (demand->unit != CORE_NO_UNIT) {
            pressure[demand->unit] += demand->busy;
            bound = MAX(bound, howmany(pressure[demand->unit], core->units[demand->unit].copies));
        }
        cycles[i] = bound > total ? bound - total : 0;
        total += cycles[i];
    }

    if (loops) {
        struct recurrence recurrence = find_recurrence(demands, count);
        total += core->exits[CORE_EXIT_TAKEN].value;
        if (recurrence.cycles > total)
            cycles[recurrence.slowest] += recurrence.cycles - total;
    }
}

void timing_schedule(const struct core *core, const struct timing_insn *insns, struct block *block)
{
    struct block_exit *end = &block->exits[BLOCK_END];
    struct block_exit *skipped = &block->exits[BLOCK_SKIPPED];
    bool branches = end->exists && end->is_branch;
    bool loops = branches && end->computed_target == IR_NONE && end->target == block->location;
    unsigned count = block->insn_count;
    struct demand demands[BLOCK_MAX_INSNS];
    unsigned cycles[BLOCK_MAX_INSNS];

    block->cycles = 0;
    if (count == 0)
        return;

    for (unsigned i = 0; i < count; i++)
        demands[i] = demand_of(core, &insns[i]);
    if (core->is_out_of_order)
        schedule_out_of_order(core, demands, count, loops, cycles);
    else
        schedule_in_order(core, demands, count, loops, cycles);

    const struct demand *last = &demands[count - 1];
    end->extra_cycles = branches ? core->exits[core_exit_of(end, last->usage)].value : 0;
    skipped->extra_cycles = branches && skipped->exists ? core->exits[CORE_EXIT_NOT_TAKEN].value : 0;
    if (skipped->exists && rule_holds_up_issue(last->rule) && cycles[count - 1] >= last->busy) {
        /* A conditional POP {..., PC} moves its registers only when it is taken. */
        cycles[count - 1] -= last->busy - 1;
        end->extra_cycles += last->busy - 1;
    }

    for (unsigned i = 0; i < count; i++) {
        block->insns[i].cycles = MIN(cycles[i], UINT16_MAX);
        block->cycles += block->insns[i].cycles;
    }
}
