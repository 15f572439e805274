/*
 * Times the trace. For each record it asks the caches, the operands and the predictor what delayed that run of the
 * block, and then sends the run through the pipeline.
 */
#include "cpu/timing/levels/detailed.h"

#include <string.h>

#include "cpu/timing/pipeline/in_order.h"
#include "cpu/timing/pipeline/out_of_order.h"
#include "support/base/alloc.h"

/* What a word of the trace holds until it is written, and still holds if its instruction's condition failed. */
#define NOT_WRITTEN UINT64_MAX

enum {
    TRACE_WORDS = 1 << 17,

    /*
     * What a run adds to the signature of its delays: for a taken branch, for starting with a branch's refill at a
     * misaligned target, and, multiplied by an enum prediction, for how its own branch was predicted.
     */
    SIGNATURE_TAKEN = 1,
    SIGNATURE_REFILLED = 2,
    SIGNATURE_PREDICTION = 4,
};

struct timing_model {
    const struct core *core;
    bool has_ideal_memory;
    bool is_plain;      /* In order, with no predictor and most fetches free, like a microcontroller. */
    uint64_t cycles;    /* The cycles so far, without those in `spent`. */
    uint64_t last_line; /* The line of code that was fetched last. */
    bool has_branched;  /* The previous block ended with a taken branch. */

    struct call_tree *tree;
    struct call_node *node;
    struct timing_events spent; /* What has been spent in `node` since that was last charged. */
    bool has_delays;            /* Some of `delays` are not zero, and must be cleared after this run. */
    struct insn_delays delays[BLOCK_MAX_INSNS];

    struct shared_parts *parts;
    struct in_order in_order;
    struct out_of_order out_of_order;
    const uint64_t *untimed; /* The first record that has not been timed. */
    /* The spare words let has_delaying_value read past the end of the last record. */
    uint64_t trace[TRACE_WORDS + MASKED_TRACE_VALUES];
};

struct timing_model *timing_model_create(const struct core *core, struct shared_parts *parts, struct call_tree *tree)
{
    struct timing_model *model = NEW(struct timing_model);
    bool caches_board_code = parts->hierarchy.board.is_board && core->parts.caches[CACHE_L1I].size > 0;

    model->core = core;
    model->parts = parts;
    model->tree = tree;
    model->untimed = model->trace;
    model->has_ideal_memory = hierarchy_is_ideal(&parts->hierarchy);
    model->is_plain = (model->has_ideal_memory || caches_board_code) && core->parts.predictor.kind == PREDICTOR_NONE &&
                      !core->is_out_of_order;
    model->last_line = UINT64_MAX;
    in_order_init(&model->in_order, core);
    out_of_order_init(&model->out_of_order, core);
    memset(model->trace, UINT8_MAX, sizeof model->trace); /* NOT_WRITTEN throughout. */
    return model;
}

void timing_model_destroy(struct timing_model *model)
{
    if (!model)
        return;
    in_order_free(&model->in_order);
    free(model);
}

uint64_t *timing_model_trace(const struct timing_model *model)
{
    return (uint64_t *)model->trace;
}

uint64_t timing_model_room(const struct timing_model *model, const uint64_t *cursor)
{
    return (uint64_t)(model->trace + TRACE_WORDS - cursor) / TRACE_WORDS_PER_INSN;
}

uint64_t timing_model_cycles(const struct timing_model *model)
{
    return model->cycles + timing_events_cycles(&model->spent);
}

static inline void charge_node(struct timing_model *model)
{
    if (model->node)
        timing_events_add(node_events_at(model->tree->events, model->node->id), &model->spent);
    model->cycles += timing_events_cycles(&model->spent);
    model->spent = (struct timing_events){ 0 };
}

static inline void enter_node(struct timing_model *model, struct call_node *node)
{
    if (node != model->node) {
        charge_node(model);
        model->node = node;
    }
}

/* ---- What delays one run of a block ---- */

enum delay_kind {
    DELAY_FETCH = 1,
    DELAY_FETCH_AHEAD, /* A fetch whose line was already being prefetched. */
    DELAY_DATA,
    DELAY_LONGER,    /* An unaligned access. */
    DELAY_SHORTER,   /* A multiply or divide that ends early. */
    DELAY_SKIPPED,   /* The instruction's condition failed. */
    DELAY_CUT_SHORT, /* The run ended before this instruction. */
};

/*
 * Adds a delay to the run's signature, and gives the instruction's delays for the caller to put it in. The cycles, kind
 * and instruction are packed into separate bits, so that different delays add different numbers.
 */
static struct insn_delays *delay(struct timing_model *model, struct block_run *run, unsigned insn, enum delay_kind kind,
                                 unsigned cycles)
{
    run->signature = signature_with(run->signature, (uint64_t)cycles << 24 | kind << 16 | insn << 8);
    model->has_delays = true;
    return &model->delays[insn];
}

static void count_event(struct timing_model *model, struct timing_events *events, enum timing_event event,
                        unsigned count)
{
    events->counts[event] += count;
    model->spent.counts[event] += count;
}

static void count_misses(struct timing_model *model, struct timing_events *events, enum timing_event first_level,
                         struct memory_outcome outcome)
{
    count_event(model, events, first_level, outcome.l1_misses);
    count_event(model, events, COUNT_L2_MISSES, outcome.l2_misses);
    count_event(model, events, COUNT_PAGE_FAULTS, outcome.page_faults);
}

static void fetch_slowly(struct timing_model *model, struct block_run *run, const struct block_line *fetch)
{
    const struct cache_figures *cache = &model->core->parts.caches[CACHE_L1I];
    struct memory_outcome outcome = hierarchy_fetch(&model->parts->hierarchy, fetch->address);
    bool is_ahead = cache->prefetch > 0 && fetch->address == model->last_line + cache->line;

    count_misses(model, &run->block->events[fetch->insn], COUNT_L1I_MISSES, outcome);
    shared_parts_tally_fetch(model->parts, fetch->address, outcome);
    if (outcome.cycles > 0) {
        struct insn_delays *delays =
            delay(model, run, fetch->insn, is_ahead ? DELAY_FETCH_AHEAD : DELAY_FETCH, outcome.cycles);
        delays->fetch = MIN(delays->fetch + outcome.cycles, UINT16_MAX);
        delays->is_fetched_ahead = is_ahead;
    }
}

/* Fetches the lines that a run lies in. A core with no cache fetches a line again after a branch within it. */
static inline void fetch_lines(struct timing_model *model, struct block_run *run)
{
    const struct timed_block *block = run->block;
    struct hierarchy *hierarchy = &model->parts->hierarchy;

    if (model->has_branched && !hierarchy->code.level.ways)
        model->last_line = UINT64_MAX;
    for (const struct block_line *fetch = block->fetches; fetch < block->fetches + block->fetch_count; fetch++) {
        if (fetch->insn >= run->insn_count)
            break;
        if (!hierarchy_hit(hierarchy, &hierarchy->code, fetch->address, 1) &&
            (hierarchy->code.level.ways || fetch->address != model->last_line))
            fetch_slowly(model, run, fetch);
        model->last_line = fetch->address;
    }
}

/* The access that waits for a missing line: the first load of the run that needs it, or else the store that missed. */
static unsigned waiting_insn(const struct timing_model *model, const struct block_run *run,
                             const struct timed_access *missed)
{
    const struct timed_access *end = run->block->accesses + run->block->access_count;
    uint64_t address = run->record[missed->address_word], line_size = model->core->parts.caches[CACHE_L1D].line;

    for (const struct timed_access *access = missed; access < end && access->insn < run->insn_count; access++) {
        if (!access->is_store && (run->record[access->address_word] ^ address) < line_size)
            return access->insn;
    }
    return missed->insn;
}

static void access_slowly(struct timing_model *model, struct block_run *run, const struct timed_access *access,
                          uint64_t address)
{
    struct memory_request request = {
        .address = address,
        .size = access->size,
        .instruction = hierarchy_instruction_number(run->block->location, access->insn),
        .now = timing_model_cycles(model),
        .is_store = access->is_store,
    };
    struct memory_outcome outcome = hierarchy_access(&model->parts->hierarchy, &request);

    if (memory_outcome_is_hit(outcome))
        return;

    struct data_counts counts = counts_of_outcome(outcome, outcome.cycles);
    data_tally_add(&model->parts->data, address, &counts);
    count_misses(model, &run->block->events[access->insn], COUNT_L1D_MISSES, outcome);
    if (outcome.cycles > 0) {
        unsigned insn = model->core->parts.overlap > 0 ? waiting_insn(model, run, access) : access->insn;
        struct insn_delays *delays = delay(model, run, insn, DELAY_DATA, outcome.cycles);
        delays->data = MIN(MAX(delays->data, outcome.cycles), UINT16_MAX);
    }
}

/*
 * Where unaligned accesses are split, a word at an odd address takes three transfers and anything else two. Where a
 * cache serves them, one that crosses a line takes two.
 */
static void access_unaligned(struct timing_model *model, struct block_run *run, const struct timed_access *access,
                             uint64_t address)
{
    unsigned cycles = 1 + (model->core->parts.splits_unaligned && access->alignment == 4 && address % 2 != 0);
    struct insn_delays *delays = delay(model, run, access->insn, DELAY_LONGER, cycles);

    delays->work = (int16_t)(delays->work + (int)cycles);
}

static inline void access_data(struct timing_model *model, struct block_run *run)
{
    const struct timed_block *block = run->block;
    struct hierarchy *hierarchy = &model->parts->hierarchy;

    for (const struct timed_access *access = block->accesses; access < block->accesses + block->access_count;
         access++) {
        uint64_t address = run->record[access->address_word];
        if (access->insn >= run->insn_count)
            break;
        if (address == NOT_WRITTEN) {
            delay(model, run, access->insn, DELAY_SKIPPED, 0)->is_skipped = true;
            continue;
        }

        bool crosses_line = (address ^ (address + access->size - 1)) >> hierarchy->data.level.filter.line_shift;
        if ((address & (access->alignment - 1)) && (crosses_line || model->core->parts.splits_unaligned))
            access_unaligned(model, run, access, address);
        if (!model->has_ideal_memory && !hierarchy_hit(hierarchy, &hierarchy->data, address, access->size))
            access_slowly(model, run, access, address);
    }
}

/* How many bits an operand has, without its sign or the zeros on top. */
static unsigned significant_bits(const struct timed_arithmetic *operation, uint64_t operand)
{
    int64_t value =
        operation->is_signed ? sign_extend(operand, operation->bits) : (int64_t)(operand & low_mask(operation->bits));
    uint64_t magnitude = value;

    if (operation->is_signed && value < 0)
        magnitude = operation->divides ? -magnitude : ~magnitude;
    return magnitude ? 64 - __builtin_clzll(magnitude) : 0;
}

/*
 * The cycles that small operands take off a multiply or a divide. The saving falls evenly from `most_saved` to nothing:
 * for a multiplier with the bytes of its second operand, and for a divider with the bits of its quotient.
 */
static unsigned cycles_saved(const struct core *core, const struct block_run *run,
                             const struct timed_arithmetic *operation)
{
    unsigned first = significant_bits(operation, run->record[operation->operand_words[0]]);
    unsigned second = significant_bits(operation, run->record[operation->operand_words[1]]);
    unsigned most = operation->most_saved, latency = run->block->insns[operation->insn].latency;

    if (!operation->divides) {
        unsigned further_bytes = second > 0 ? (second - 1) / 8 : 0;
        return most - most * further_bytes / (operation->bits / 8 - 1);
    }
    if (second > 0 && first >= second) {
        /*
         * A divider finds four bits at a step, as Cortex-M3's does, so it is slowest from four bits below full width.
         */
        unsigned quotient_bits = first - second, slowest_quotient_bits = operation->bits - 4;
        return most - MIN(most, most * quotient_bits / slowest_quotient_bits);
    }
    /* The divisor is 0 or longer than the dividend, so there is nothing to divide. */
    if (core->parts.trivial_divide == 0)
        return most;

    bool has_zero_operand = first == 0 || second == 0;
    return latency - MIN(latency, core->parts.trivial_divide + (has_zero_operand ? 0 : 1));
}

/* Shortens each multiply and divide of a run by what its operands save, or marks it as skipped. */
static void weigh_operands(struct timing_model *model, struct block_run *run)
{
    const struct timed_block *block = run->block;

    for (const struct timed_arithmetic *operation = block->arithmetic;
         operation < block->arithmetic + block->arithmetic_count && operation->insn < run->insn_count; operation++) {
        if (operation->may_be_skipped && run->record[operation->operand_words[0]] == NOT_WRITTEN) {
            delay(model, run, operation->insn, DELAY_SKIPPED, 0)->is_skipped = true;
        } else {
            unsigned saved = cycles_saved(model->core, run, operation);
            struct insn_delays *delays = delay(model, run, operation->insn, DELAY_SHORTER, saved);
            delays->work = (int16_t)(delays->work - (int)saved);
        }
    }
}

/* Works out from the next block's location whether the branch was taken, and asks the predictor what it cost. */
static inline void judge_exit(struct timing_model *model, struct block_run *run, uint64_t next_location)
{
    const struct timed_block *block = run->block;
    const struct predictor_figures *figures = &model->core->parts.predictor;

    run->is_taken = !block->branch.is_conditional || next_location != block->next_location;
    run->exit_cycles = run->is_taken ? block->branch.taken_cycles : block->branch.not_taken_cycles;

    enum prediction prediction = figures->kind == PREDICTOR_NONE
                                     ? PREDICTED
                                     : predictor_judge(&model->parts->predictor, &block->branch, run->is_taken,
                                                       next_location, block->next_location);
    if (prediction == MISPREDICTED) {
        run->is_mispredicted = true;
        run->exit_cycles = 0;
        run->late_cycles = figures->penalty;
        block->events[block->insn_count - 1].counts[COUNT_MISPREDICTS]++;
        model->spent.counts[COUNT_MISPREDICTS]++;
    } else if (prediction == PREDICTED_LATE) {
        run->late_cycles = figures->target_miss;
    }
    run->signature += SIGNATURE_PREDICTION * prediction + SIGNATURE_TAKEN * run->is_taken;
}

/* ---- Timing the trace ---- */

static inline void time_block(struct timing_model *model, const uint64_t *record, unsigned insn_count,
                              uint64_t next_location)
{
    struct timed_block *block = (struct timed_block *)record[RECORD_BLOCK];
    struct block_run run = { block, record, .insn_count = insn_count, .delays = model->delays };

    enter_node(model, (struct call_node *)record[RECORD_NODE]);
    if (!model->has_ideal_memory)
        fetch_lines(model, &run);
    /* After a branch, a first instruction that lies across two words needs a second fetch to refill the pipeline. */
    bool is_refilled = block->starts_misaligned && model->has_branched;
    if (is_refilled) {
        model->delays[0].work = (int16_t)model->core->parts.misaligned_target;
        model->has_delays = true;
    }
    access_data(model, &run);
    if (block->arithmetic_count > 0)
        weigh_operands(model, &run);
    if (insn_count < block->insn_count)
        delay(model, &run, insn_count, DELAY_CUT_SHORT, 0);
    else if (block->branch.exists)
        judge_exit(model, &run, next_location);
    run.signature += is_refilled ? SIGNATURE_REFILLED : 0;
    model->has_branched = run.is_taken;

    if (model->core->is_out_of_order)
        out_of_order_run(&model->out_of_order, &run, &model->spent);
    else
        in_order_run(&model->in_order, &run, &model->spent);
    if (model->has_delays)
        memset(model->delays, 0, block->insn_count * sizeof *model->delays);
    model->has_delays = false;
}

/* Whether a run's trace values may delay it: by a misaligned or skipped access, or by the size of an operand. */
static inline bool has_delaying_value(const struct timed_block *block, const uint64_t *values)
{
    uint64_t bits = 0;

#pragma GCC unroll 4
    for (unsigned i = 0; i < MASKED_TRACE_VALUES; i++)
        bits |= values[i] & block->delay_masks[i];
    for (unsigned i = MASKED_TRACE_VALUES; i + RECORD_HEADER_SIZE < block->record_size; i++)
        bits |= values[i] & block->delay_masks[i];
    return bits | block->arithmetic_count;
}

/*
 * Whether none of a run's accesses and fetches has to wait for a board's memory. It touches their lines as it
 * goes, even if it then gives false. That does no harm, since time_block touches the same lines in the same order.
 */
static inline bool is_served_at_once(struct timing_model *model, const struct timed_block *block,
                                     const uint64_t *record)
{
    struct hierarchy *hierarchy = &model->parts->hierarchy;

    for (const struct timed_access *access = block->accesses; access < block->accesses + block->access_count;
         access++) {
        uint64_t address = record[access->address_word];
        if (address < hierarchy->slow_end && !hierarchy_hit(hierarchy, &hierarchy->data, address, access->size))
            return false;
    }
    for (const struct block_line *fetch = block->fetches; fetch < block->fetches + block->fetch_count; fetch++) {
        if (!hierarchy_hit(hierarchy, &hierarchy->code, fetch->address, 1))
            return false;
    }
    model->last_line = block->fetches[block->fetch_count - 1].address;
    return true;
}

/*
 * A fast path with the same result as time_block, for a model that `is_plain`. It goes on for as long as blocks have no
 * delays and known schedules, and gives the first record that it has not timed.
 */
static const uint64_t *time_plain_blocks(struct timing_model *model, const uint64_t *record, const uint64_t *end)
{
    const struct pipeline_state *state = model->in_order.state;
    const struct timed_block *block = (const struct timed_block *)record[RECORD_BLOCK];
    uint64_t state_hash = state->hash;
    bool has_branched = model->has_branched;

    for (const uint64_t *next; (next = record + block->record_size) != end; record = next) {
        const struct timed_block *successor = (const struct timed_block *)next[RECORD_BLOCK];
        bool is_taken =
            block->branch.exists & (!block->branch.is_conditional | (successor->location != block->next_location));
        uint64_t key =
            state_hash + SIGNATURE_TAKEN * is_taken + SIGNATURE_REFILLED * (block->starts_misaligned & has_branched);
        struct schedule *known = schedule_slot(block, key);

        if (!known->after || has_delaying_value(block, record + RECORD_HEADER_SIZE) ||
            (!model->has_ideal_memory && !is_served_at_once(model, block, record)))
            break;
        enter_node(model, (struct call_node *)record[RECORD_NODE]);
        schedule_count(known, &model->spent);
        state = known->after;
        state_hash = known->next_hash;
        has_branched = is_taken;
        block = successor;
    }
    model->in_order.state = state;
    model->has_branched = has_branched;
    return record;
}

/* Leaves the last record untimed, since only the next says where a block went. Returns whether there is one. */
static bool time_all_but_last(struct timing_model *model, const uint64_t *end)
{
    const uint64_t *record = model->untimed;

    while (record < end) {
        if (model->is_plain)
            record = time_plain_blocks(model, record, end);

        const struct timed_block *block = (const struct timed_block *)record[RECORD_BLOCK];
        const uint64_t *next = record + block->record_size;
        if (next == end)
            break;
        time_block(model, record, block->insn_count, ((const struct timed_block *)next[RECORD_BLOCK])->location);
        record = next;
    }
    model->untimed = record;
    return record < end;
}

static void leave_node(struct timing_model *model)
{
    charge_node(model);
    model->node = NULL;
}

void timing_model_drain(struct timing_model *model, struct trace_end end)
{
    if (time_all_but_last(model, end.cursor) && end.insn_count > 0) {
        const struct timed_block *block = (const struct timed_block *)model->untimed[RECORD_BLOCK];
        time_block(model, model->untimed, MIN(end.insn_count, block->insn_count), end.location);
    }
    leave_node(model);
    data_tally_settle(&model->parts->data);
    memset(model->trace, UINT8_MAX, (end.cursor - model->trace) * sizeof *model->trace);
    model->untimed = model->trace;
}

uint64_t *timing_model_catch_up(struct timing_model *model, const uint64_t *cursor)
{
    bool has_last = time_all_but_last(model, cursor);

    leave_node(model);
    return has_last ? &model->trace[model->untimed - model->trace] : NULL;
}

void timing_model_interrupt(struct timing_model *model)
{
    model->last_line = UINT64_MAX;
    hierarchy_finish_prefetches(&model->parts->hierarchy);
}

void timing_model_spend(struct timing_model *model, struct timed_block *block, struct call_node *node, unsigned cycles)
{
    model->node = node;
    model->spent.counts[CAUSE_ISSUE] += cycles;
    block->events[0].counts[CAUSE_ISSUE] += cycles;
    leave_node(model);
}
