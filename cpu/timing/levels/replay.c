/*
 * For each record, works out from its events and its values what delayed that run of the block, and then sends the run
 * through the pipeline.
 */
#include "cpu/timing/levels/replay.h"

#include "cpu/timing/pipeline/operands.h"

void replayer_init(struct replayer *replayer, const struct core *core, struct shared_parts *parts,
                   struct node_events *nodes)
{
    replayer->core = core;
    replayer->parts = parts;
    replayer->nodes = nodes;
    replayer->front.last_line = UINT64_MAX;
    if (m_pipeline_suits(core, &parts->hierarchy)) {
        replayer->cortex_m = m_replayer_create(core, &parts->hierarchy, &parts->data, nodes);
    } else if (core->is_out_of_order) {
        out_of_order_init(&replayer->out_of_order, core);
    } else {
        tagged_init(&replayer->tagged, &core->parts.predictor);
        in_order_init(&replayer->in_order, core);
    }
}

void replayer_free(struct replayer *replayer)
{
    m_replayer_destroy(replayer->cortex_m);
    tagged_free(&replayer->tagged);
    in_order_free(&replayer->in_order);
    ARRAY_FREE(&replayer->misses);
}

/* ---- What delays one run of a block ---- */

enum delay_kind {
    DELAY_FETCH = 1,
    DELAY_FETCH_AHEAD, /* A fetch whose line was already being prefetched. */
    DELAY_DATA,
    DELAY_MISS_SLOT, /* Too many misses are under way. */
    DELAY_LONGER,    /* An unaligned access. */
    DELAY_SHORTER,   /* A multiply or divide that ends early. */
    DELAY_SKIPPED,   /* The instruction's condition failed. */
    DELAY_CUT_SHORT, /* The run ended before this instruction. */
};

/*
 * Adds a delay to the run's signature, and gives the instruction's delays for the caller to put it in. The cycles, kind
 * and instruction are packed into separate bits, so that different delays add different numbers.
 */
static inline struct insn_delays *delay(struct replayer *r, struct block_run *run, unsigned insn, enum delay_kind kind,
                                        unsigned cycles)
{
    run->signature = signature_with(run->signature, (uint64_t)cycles << 24 | kind << 16 | insn << 8);
    run->delayed |= (uint64_t)1 << insn;
    return &r->delays[insn];
}

/* A core with no cache has an event for every line, but keeps the last one until it branches. */
static void fetch_line(struct replayer *r, struct block_run *run, const struct logged_event *event)
{
    struct hierarchy *hierarchy = &r->parts->hierarchy;
    const struct cache_figures *cache = &r->core->parts.caches[CACHE_L1I];
    struct probe *fetch = subject_of(event);
    bool is_first = fetch->insn == 0 && event->address <= run->block->location;
    uint64_t before = r->front.has_branched && !hierarchy->code.level.ways ? UINT64_MAX : r->front.last_line;

    if (is_first && event->address == before && event->fate == LINE_MISSED_CACHE)
        return;

    bool is_ahead = cache->prefetch > 0 && (!is_first || event->address == before + cache->line);
    struct memory_outcome outcome = hierarchy_serve_fetch(hierarchy, event->address, r->cycles, event->fate);
    count_miss(fetch, r->node, true, outcome, 0);
    shared_parts_tally_fetch(r->parts, event->address, outcome);
    if (outcome.cycles > 0) {
        struct insn_delays *delays =
            delay(r, run, fetch->insn, is_ahead ? DELAY_FETCH_AHEAD : DELAY_FETCH, outcome.cycles);
        delays->fetch = MIN(delays->fetch + outcome.cycles, UINT16_MAX);
        delays->is_fetched_ahead = is_ahead;
    }
}

/* What the events of a run say. */
struct run_events {
    uint64_t missing; /* A bit for each instruction that has a pending_miss. */
    enum prediction prediction;
};

/* Takes the events of a run out of the piece. Its fetches are served at once, and its accesses as they issue. */
static struct run_events take_events(struct replayer *r, struct block_run *run, struct trace_piece *piece)
{
    struct run_events events = { .prediction = PREDICTED };

    r->misses.count = 0;
    for (; has_event_left(piece); piece->event++) {
        const struct logged_event *event = piece->event;
        if (kind_of(event) == EVENT_OF_ACCESS) {
            struct pending_miss *miss = ARRAY_PUSH(&r->misses);
            miss->access =
                charged_access(event, (int64_t)r->parts->hierarchy.data.level.filter.line_size, &miss->request);
            miss->fate = event->fate;
            events.missing |= (uint64_t)1 << miss->access->insn;
        } else if (kind_of(event) == EVENT_OF_FETCH) {
            fetch_line(r, run, event);
        } else {
            events.prediction = prediction_of(event);
        }
    }
    return events;
}

/* An instruction's lines come side by side, unless the core can have only one miss under way. */
static unsigned serve_misses_of(void *context, unsigned insn, uint64_t now, uint64_t clock)
{
    struct replayer *r = context;
    unsigned cycles = 0;

    ARRAY_FOR_EACH (miss, &r->misses) {
        if (miss->access->insn != insn)
            continue;
        miss->request.now = now;
        miss->request.clock = clock;

        struct memory_outcome outcome = hierarchy_serve_access(&r->parts->hierarchy, &miss->request, miss->fate);
        if (memory_outcome_is_hit(outcome))
            continue;

        struct data_counts counts = counts_of_outcome(outcome, outcome.cycles);
        data_tally_add(&r->parts->data, miss->request.address, &counts);
        count_miss(miss->access, r->node, false, outcome, 0);
        cycles = r->core->parts.overlap > 1 ? MAX(cycles, outcome.cycles) : cycles + outcome.cycles;
    }
    return MIN(cycles, UINT16_MAX);
}

/*
 * Where unaligned accesses are split, a word at an odd address takes three transfers and anything else two. Elsewhere
 * only one that crosses a boundary is slower.
 */
static unsigned unaligned_cycles(const struct core_parts *parts, const struct timed_access *access, uint64_t address)
{
    unsigned boundary = access->is_store ? parts->store_boundary : parts->load_boundary;

    if (parts->splits_unaligned)
        return 1 + (access->alignment == 4 && address % 2 != 0);
    boundary = boundary ? boundary : parts->caches[CACHE_L1D].line;
    return (address ^ (address + access->size - 1)) >= boundary ? parts->crossing : 0;
}

static void add_work(struct replayer *r, struct block_run *run, unsigned insn, int cycles)
{
    if (cycles == 0)
        return;

    struct insn_delays *delays = delay(r, run, insn, cycles > 0 ? DELAY_LONGER : DELAY_SHORTER, abs(cycles));
    delays->work = (int16_t)(delays->work + cycles);
}

/* Looks for accesses that are unaligned, for multiplies and divides that end early, and for any that were skipped. */
static void weigh_values(struct replayer *r, struct block_run *run)
{
    const struct timed_block *block = run->block;

    for (const struct timed_access *access = block->accesses;
         access < block->accesses + block->access_count && access->insn < run->insn_count; access++) {
        uint64_t address = run->record[access->address_word];
        if (address == TRACE_NOT_WRITTEN)
            delay(r, run, access->insn, DELAY_SKIPPED, 0)->is_skipped = true;
        else if (address & (access->alignment - 1))
            add_work(r, run, access->insn, (int)unaligned_cycles(&r->core->parts, access, address));
    }
    for (const struct timed_arithmetic *operation = block->arithmetic;
         operation < block->arithmetic + block->arithmetic_count && operation->insn < run->insn_count; operation++) {
        if (operation->may_be_skipped && run->record[operation->operand_words[0]] == TRACE_NOT_WRITTEN)
            delay(r, run, operation->insn, DELAY_SKIPPED, 0)->is_skipped = true;
        else
            add_work(r, run, operation->insn, -(int)operands_cycles_saved(r->core, block, run->record, operation));
    }
}

/* `prediction` is that of the base predictor, which the tagged tables may overrule. */
static inline void judge_exit(struct replayer *r, struct block_run *run, uint64_t next_location,
                              enum prediction prediction)
{
    const struct timed_block *block = run->block;
    const struct predictor_figures *figures = &r->core->parts.predictor;

    run->is_taken = is_taken(block, next_location);
    run->exit_cycles = run->is_taken ? block->branch.taken_cycles : block->branch.not_taken_cycles;
    if (r->tagged.count > 0)
        prediction = tagged_judge(&r->tagged, &block->branch, run->is_taken, next_location, prediction);
    if (prediction == MISPREDICTED) {
        run->is_mispredicted = true;
        run->exit_cycles = 0;
        run->late_cycles = figures->penalty;
        block->events[block->insn_count - 1].counts[COUNT_MISPREDICTS]++;
        r->node->counts[COUNT_MISPREDICTS]++;
        r->parts->mispredicts++;
    } else if (prediction == PREDICTED_LATE) {
        run->late_cycles = figures->target_miss;
    }
    run->signature += SIGNATURE_PREDICTION * prediction + SIGNATURE_TAKEN * run->is_taken;
}

/* ---- Timing a run ---- */

/*
 * A core that overlaps misses needs room for one more, and then goes on past a store at once. When that room comes is
 * kept out of the pipeline's state, which would otherwise seldom be the same twice.
 */
static void miss_in_order(struct replayer *r, struct block_run *run, unsigned insn, uint32_t issue)
{
    unsigned overlap = r->core->parts.overlap;
    uint64_t *slot = earliest_of(r->miss_slots, MAX(overlap, 1)), now = r->cycles + issue, start = MAX(now, *slot);
    unsigned cycles = serve_misses_of(r, insn, start, now);

    if (cycles == 0)
        return;
    if (overlap > 0)
        *slot = start + cycles;
    if (start > now)
        delay(r, run, insn, DELAY_MISS_SLOT, start - now)->earliest_issue = start - r->cycles;
    if (overlap == 0 || run->block->insns[insn].loads)
        delay(r, run, insn, DELAY_DATA, cycles)->data = cycles;
}

/*
 * In order, no delay moves the instructions before its own. So the schedule with the misses so far says when the next
 * access issues, and is most often one that the block remembers.
 */
static unsigned run_in_order(struct replayer *r, struct block_run *run, uint64_t missing)
{
    for (; missing; missing &= missing - 1) {
        unsigned insn = __builtin_ctzll(missing);
        miss_in_order(r, run, insn, in_order_find_schedule(&r->in_order, run)->insns[insn].issue);
    }
    return in_order_run(&r->in_order, run);
}

static inline uint64_t run_out_of_order(struct replayer *r, struct block_run *run, uint64_t missing)
{
    run->delayed |= missing;
    for (; missing; missing &= missing - 1)
        r->delays[__builtin_ctzll(missing)].misses = true;
    run->serve_miss = serve_misses_of;
    run->context = r;
    return out_of_order_run(&r->out_of_order, run);
}

/* Times the first record of the piece, and takes it out. `previewed` is null for a core that is in order. */
static inline __attribute__((always_inline)) void time_record(struct replayer *r, struct trace_piece *piece,
                                                              unsigned insn_count, uint64_t next_location,
                                                              const struct eventful_run *previewed)
{
    const uint64_t *record = piece->record;
    struct timed_block *block = block_of_record(record);
    struct block_run run = { block, record, .insn_count = insn_count, .delays = r->delays };
    struct run_events events = { .prediction = PREDICTED };

    run.node = r->node = node_events_at(r->nodes, record[RECORD_NODE]);
    piece->record += block->record_size;
    if (has_event_left(piece))
        events = take_events(r, &run, piece);
    /* After a branch, a first instruction that lies across two words needs a second fetch to refill the pipeline. */
    bool is_refilled = block->starts_misaligned && r->front.has_branched;
    if (is_refilled) {
        r->delays[0].work = (int16_t)r->core->parts.misaligned_target;
        run.delayed |= 1;
    }
    if (has_delaying_value(block, record))
        weigh_values(r, &run);
    if (insn_count < block->insn_count)
        delay(r, &run, insn_count, DELAY_CUT_SHORT, 0);
    else if (block->branch.exists)
        judge_exit(r, &run, next_location, previewed ? previewed->prediction : events.prediction);
    run.signature += is_refilled ? SIGNATURE_REFILLED : 0;

    uint64_t missing = events.missing ? events.missing & low_mask(insn_count) : 0;
    if (insn_count > 0)
        r->cycles += previewed ? run_out_of_order(r, &run, missing) : run_in_order(r, &run, missing);
    /* A group is probed as a whole, so even an access that never retired may have missed. */
    for (uint64_t rest = events.missing & ~missing; rest; rest &= rest - 1)
        serve_misses_of(r, __builtin_ctzll(rest), r->cycles, r->cycles);
    for (; run.delayed; run.delayed &= run.delayed - 1)
        r->delays[__builtin_ctzll(run.delayed)] = (struct insn_delays){ 0 };
    r->front.has_branched = run.is_taken;
    r->front.last_line = block->last_line;
}

/*
 * A fast path with the same result as time_record, for a core that is in order and has no tagged tables. It goes on for
 * as long as blocks have no events, no delays and known schedules.
 */
static inline void time_known_schedules(struct replayer *r, struct trace_piece *piece)
{
    const uint64_t *record = piece->record;
    const struct timed_block *block = block_of_record(record);
    const struct pipeline_state *state = r->in_order.state;
    uint64_t state_hash = state->hash, cycles = r->cycles;
    uint32_t eventful = next_record_end(piece);
    bool has_branched = r->front.has_branched;

    for (const uint64_t *next;
         (next = record + block->record_size) != piece->end && (uint32_t)(uintptr_t)next != eventful; record = next) {
        const struct timed_block *successor = block_of_record(next);
        bool branches = is_taken(block, successor->location);
        uint64_t key =
            state_hash + SIGNATURE_TAKEN * branches + SIGNATURE_REFILLED * (block->starts_misaligned & has_branched);
        struct schedule *known = schedule_slot(block, key);

        if (!known->after || has_delaying_value(block, record))
            break;
        schedule_count(known, node_events_at(r->nodes, record[RECORD_NODE]));
        cycles += known->cycles;
        state = known->after;
        state_hash = known->next_hash;
        has_branched = branches;
        r->front.last_line = block->last_line;
        block = successor;
    }
    piece->record = record;
    r->cycles = cycles;
    r->in_order.state = state;
    r->front.has_branched = has_branched;
}

void replay_preview(struct replayer *r, struct preview *preview)
{
    node_events_at(r->nodes, preview->last_node); /* So that the table does not move under the pipeline. */
    out_of_order_begin(&r->out_of_order, &preview->stream, r->nodes->items);
    ARRAY_FOR_EACH (run, &preview->eventful) {
        struct trace_piece piece = run->piece;
        r->cycles += out_of_order_advance(&r->out_of_order, run->first_op);
        r->front = run->front;
        time_record(r, &piece, run->insn_count, run->next_location, run);
    }
    r->cycles += out_of_order_advance(&r->out_of_order, preview->stream.ops.count);
}

void replay_all_but_last(struct replayer *r, struct trace_piece *piece)
{
    bool has_fast_path = r->tagged.count == 0;

    if (r->cortex_m) {
        r->cycles += m_replay_all_but_last(r->cortex_m, &piece->record, piece->end);
        m_replay_settle(r->cortex_m);
        return;
    }
    while (piece->record < piece->end) {
        if (has_fast_path)
            time_known_schedules(r, piece);

        const struct timed_block *block = block_of_record(piece->record);
        const uint64_t *next = piece->record + block->record_size;
        if (next == piece->end)
            break;
        time_record(r, piece, block->insn_count, block_of_record(next)->location, NULL);
    }
}

void replay_last(struct replayer *r, struct trace_piece *piece, unsigned insn_count, uint64_t next_location)
{
    const struct timed_block *block = block_of_record(piece->record);

    if (r->cortex_m)
        r->cycles += m_replay_last(r->cortex_m, &piece->record, MIN(insn_count, block->insn_count), next_location);
    else
        time_record(r, piece, MIN(insn_count, block->insn_count), next_location, NULL);
}
