/*
 * Times the trace. For each record it asks the caches, the operands and the predictor what delayed that run of the
 * block, and then sends the run through the pipeline.
 */
#include "cpu/timing/levels/detailed.h"

#include <string.h>

#include "cpu/timing/front/predictor.h"
#include "cpu/timing/pipeline/in_order.h"
#include "cpu/timing/pipeline/out_of_order.h"
#include "support/base/alloc.h"

/* What a word of the trace holds until it is written, and still holds if its instruction's condition failed. */
#define NOT_WRITTEN UINT64_MAX

enum {
    TRACE_WORDS = 1 << 17,
    SPACE_SHIFT = 44, /* The number of an address space goes above the bits of an address. */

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
    uint64_t space;     /* The address space's number << SPACE_SHIFT, which is added to every address. */
    uint64_t last_line; /* The line of code that was fetched last. */
    bool has_branched;  /* The previous block ended with a taken branch. */

    struct call_tree *tree;
    struct call_node *node;
    struct timing_events spent; /* What has been spent in `node` since that was last charged. */
    bool has_delays;            /* Some of `delays` are not zero, and must be cleared after this run. */
    struct insn_delays delays[BLOCK_MAX_INSNS];

    struct hierarchy hierarchy;
    struct predictor predictor;
    struct in_order in_order;
    struct out_of_order out_of_order;
    const uint64_t *untimed; /* The first record that has not been timed. */
    /* The spare words let has_delaying_value read past the end of the last record. */
    uint64_t trace[TRACE_WORDS + MASKED_TRACE_VALUES];
};

/* Whether no access can wait or miss. */
static bool is_ideal_memory(const struct core_parts *parts, struct board_memory board)
{
    if (board.is_board)
        return board.slow_count == 0;

    for (enum cache_level level = 0; level < CACHE_LEVEL_COUNT; level++) {
        if (parts->caches[level].size > 0)
            return false;
    }
    return parts->memory_latency == 0 && parts->itlb.entries == 0 && parts->dtlb.entries == 0;
}

struct timing_model *timing_model_create(const struct core *core, struct board_memory board, struct call_tree *tree)
{
    struct timing_model *model = NEW(struct timing_model);
    bool caches_board_code = board.is_board && core->parts.caches[CACHE_L1I].size > 0;

    model->core = core;
    model->tree = tree;
    model->untimed = model->trace;
    model->has_ideal_memory = is_ideal_memory(&core->parts, board);
    model->is_plain = (model->has_ideal_memory || caches_board_code) && core->parts.predictor.kind == PREDICTOR_NONE &&
                      !core->is_out_of_order;
    model->last_line = UINT64_MAX;
    hierarchy_init(&model->hierarchy, &core->parts, board);
    predictor_init(&model->predictor, &core->parts.predictor);
    in_order_init(&model->in_order, core);
    out_of_order_init(&model->out_of_order, core);
    memset(model->trace, UINT8_MAX, sizeof model->trace); /* NOT_WRITTEN throughout. */
    return model;
}

void timing_model_destroy(struct timing_model *model)
{
    if (!model)
        return;
    hierarchy_free(&model->hierarchy);
    predictor_free(&model->predictor);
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

/*
 * A rough estimate, which only sets how far the engine runs before it looks at the detailed clock again. On a board it
 * grows with the wait states and the cost of a misprediction.
 */
unsigned timing_model_slowdown(const struct timing_model *model)
{
    const struct board_memory *board = &model->hierarchy.board;
    unsigned longest_wait = 0;

    for (unsigned i = 0; i < board->slow_count; i++)
        longest_wait = MAX(longest_wait, board->slow[i].wait_states);
    return board->is_board ? 2 + (longest_wait + model->core->parts.predictor.penalty) / 2 : 4;
}

static inline void charge_node(struct timing_model *model)
{
    if (model->node)
        timing_events_add(&model->tree->events[model->node->id], &model->spent);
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

static void count_misses(struct timing_model *model, struct timing_events *events, const struct timing_events *misses)
{
    static const enum timing_event miss_events[] = { COUNT_L1I_MISSES, COUNT_L1D_MISSES, COUNT_L2_MISSES };

#pragma GCC unroll 4
    for (size_t i = 0; i < COUNT(miss_events); i++) {
        enum timing_event event = miss_events[i];
        events->counts[event] += misses->counts[event];
        model->spent.counts[event] += misses->counts[event];
    }
}

/* Fetches a line through the whole hierarchy, and notes its way for fetch_quickly. */
static void fetch_slowly(struct timing_model *model, struct block_run *run, struct timed_fetch *fetch)
{
    const struct cache_figures *cache = &model->core->parts.caches[CACHE_L1I];
    const struct cache *lines = &model->hierarchy.code.cache;
    uint64_t line = fetch->address + model->space;
    struct timing_events misses = { 0 };
    unsigned cycles = hierarchy_fetch(&model->hierarchy, line, &misses);
    bool is_ahead = cache->prefetch > 0 && line == model->last_line + cache->line;

    if (lines->ways)
        fetch->way = cache_set_of(lines, cache_line_of(lines, line))->recent;
    count_misses(model, &run->block->events[fetch->insn], &misses);
    if (cycles > 0) {
        struct insn_delays *delays = delay(model, run, fetch->insn, is_ahead ? DELAY_FETCH_AHEAD : DELAY_FETCH, cycles);
        delays->fetch = MIN(delays->fetch + cycles, UINT16_MAX);
        delays->is_fetched_ahead = is_ahead;
    }
}

/*
 * Touches the line and gives true, if it is still in the way where this block last found it and the TLB would not
 * change.
 */
static inline bool fetch_quickly(struct memory_side *code, const struct timed_fetch *fetch, uint64_t address)
{
    uint64_t line = cache_line_of(&code->cache, address);

    if (!fetch->way || fetch->way->tag != line ||
        (code->tlb.ways && !cache_is_most_recent(&code->tlb, cache_line_of(&code->tlb, address))))
        return false;
    if (!cache_is_most_recent(&code->cache, line))
        cache_use_way(&code->cache, fetch->way, line);
    return true;
}

/* Fetches the lines that a run lies in. A core with no cache fetches a line again after a branch within it. */
static inline void fetch_lines(struct timing_model *model, struct block_run *run)
{
    const struct timed_block *block = run->block;
    struct hierarchy *hierarchy = &model->hierarchy;

    if (model->has_branched && !hierarchy->code.cache.ways)
        model->last_line = UINT64_MAX;
    for (struct timed_fetch *fetch = block->fetches; fetch < block->fetches + block->fetch_count; fetch++) {
        uint64_t line = fetch->address + model->space;
        if (fetch->insn >= run->insn_count)
            break;
        /* A fetch is free if it hits at once, stays in the last line, or is from a board's memory with no wait. */
        if (!fetch_quickly(&hierarchy->code, fetch, line) && line != model->last_line &&
            !(hierarchy->board.is_board && hierarchy_wait_states(hierarchy, line) == 0))
            fetch_slowly(model, run, fetch);
        model->last_line = line;
    }
}

static void access_slowly(struct timing_model *model, struct block_run *run, const struct timed_access *access,
                          uint64_t address)
{
    struct timing_events misses = { 0 };
    struct memory_request request = {
        .address = address + model->space,
        .size = access->size,
        .instruction = run->block->location / 4 + access->insn,
        .now = timing_model_cycles(model),
        .is_store = access->is_store,
    };
    unsigned cycles = hierarchy_access(&model->hierarchy, &request, &misses);

    count_misses(model, &run->block->events[access->insn], &misses);
    if (cycles > 0)
        delay(model, run, access->insn, DELAY_DATA, cycles)->data = MIN(cycles, UINT16_MAX);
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
    const struct memory_side *data = &model->hierarchy.data;

    for (const struct timed_access *access = block->accesses; access < block->accesses + block->access_count;
         access++) {
        uint64_t address = run->record[access->address_word];
        if (access->insn >= run->insn_count)
            break;
        if (address == NOT_WRITTEN) {
            delay(model, run, access->insn, DELAY_SKIPPED, 0)->is_skipped = true;
            continue;
        }

        bool crosses_line = (address ^ (address + access->size - 1)) >> data->cache.line_shift;
        if ((address & (access->alignment - 1)) && (crosses_line || model->core->parts.splits_unaligned))
            access_unaligned(model, run, access, address);
        if (!model->has_ideal_memory &&
            (crosses_line || !hierarchy_is_quick_hit(&model->hierarchy, data, address + model->space)))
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

    enum prediction prediction =
        figures->kind == PREDICTOR_NONE
            ? PREDICTED
            : predictor_judge(&model->predictor, &block->branch, run->is_taken, next_location, block->next_location);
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
 * Whether none of a run's accesses and fetches has to wait for a board's memory. It touches the lines of code as it
 * goes, even if it then gives false. That does no harm, since time_block touches the same lines in the same order.
 */
static inline bool is_served_at_once(struct timing_model *model, const struct timed_block *block,
                                     const uint64_t *record)
{
    struct hierarchy *hierarchy = &model->hierarchy;

    for (const struct timed_access *access = block->accesses; access < block->accesses + block->access_count;
         access++) {
        uint64_t address = record[access->address_word];
        if (address < hierarchy->slow_end &&
            (access->size > access->alignment || !hierarchy_is_quick_hit(hierarchy, &hierarchy->data, address)))
            return false;
    }
    for (const struct timed_fetch *fetch = block->fetches; fetch < block->fetches + block->fetch_count; fetch++) {
        if (!fetch_quickly(&hierarchy->code, fetch, fetch->address))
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
static bool time_all_but_last(struct timing_model *model, const uint64_t *end, uint64_t space)
{
    const uint64_t *record = model->untimed;

    model->space = space << SPACE_SHIFT;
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
    if (time_all_but_last(model, end.cursor, end.space) && end.insn_count > 0) {
        const struct timed_block *block = (const struct timed_block *)model->untimed[RECORD_BLOCK];
        time_block(model, model->untimed, MIN(end.insn_count, block->insn_count), end.location);
    }
    leave_node(model);
    memset(model->trace, UINT8_MAX, (end.cursor - model->trace) * sizeof *model->trace);
    model->untimed = model->trace;
}

uint64_t *timing_model_catch_up(struct timing_model *model, const uint64_t *cursor, uint64_t space)
{
    bool has_last = time_all_but_last(model, cursor, space);

    leave_node(model);
    return has_last ? &model->trace[model->untimed - model->trace] : NULL;
}

void timing_model_spend(struct timing_model *model, struct timed_block *block, struct call_node *node, unsigned cycles)
{
    model->node = node;
    model->spent.counts[CAUSE_ISSUE] += cycles;
    block->events[0].counts[CAUSE_ISSUE] += cycles;
    leave_node(model);
}
