/* Takes each instruction of a block's run through dispatch, execution and retirement. */
#include "cpu/timing/pipeline/out_of_order.h"

enum {
    COPY_COUNT_BITS = 4, /* At the low end of an entry in a calendar. */
};

_Static_assert(CORE_MAX_UNIT_COPIES < 1 << COPY_COUNT_BITS, "a calendar's entry can count every copy of a unit");

/* The most used members of struct out_of_order, copied for one block so that they can stay in the host's registers. */
struct progress {
    uint64_t dispatch_cycle, retire_cycle;
    unsigned dispatch_slots, retire_slots;
    unsigned window_next;
    unsigned width;
    struct timing_events *spent;
};

void out_of_order_init(struct out_of_order *pipeline, const struct core *core)
{
    *pipeline = (struct out_of_order){ .core = core };
}

/* Moves the clock on by `count` cycles, and charges them to a cause. */
static inline void advance(struct progress *progress, struct timing_events *events, enum timing_event cause,
                           uint64_t count)
{
    events->counts[cause] += count;
    progress->spent->counts[cause] += count;
    progress->retire_cycle += count;
}

/*
 * Stops dispatch until a cycle. Nothing can retire before it is dispatched, so the wait is charged at once, to its
 * cause.
 */
static inline void hold_front_end(struct progress *progress, struct timing_events *events, enum timing_event cause,
                                  uint64_t until)
{
    progress->dispatch_cycle = MAX(progress->dispatch_cycle, until);
    progress->dispatch_slots = progress->width;
    if (progress->dispatch_cycle > progress->retire_cycle) {
        advance(progress, events, cause, progress->dispatch_cycle - progress->retire_cycle);
        progress->retire_slots = 0;
    }
}

/*
 * Gives the cycle in which an instruction enters the window. That needs a free slot of the cycle, and room in the
 * window, which comes when the instruction one whole window earlier retires.
 */
static inline uint64_t dispatch(const struct out_of_order *p, struct progress *progress, const struct timed_insn *insn)
{
    uint64_t earliest =
        MAX(p->window[progress->window_next], progress->dispatch_cycle + (progress->dispatch_slots == 0));

    if (insn->rule == ISSUE_SERIAL)
        earliest = MAX(earliest, progress->retire_cycle);
    progress->dispatch_slots = (earliest > progress->dispatch_cycle ? progress->width : progress->dispatch_slots) -
                               (insn->rule != ISSUE_FOLDED);
    progress->dispatch_cycle = earliest;
    if (rule_holds_up_issue(insn->rule)) {
        progress->dispatch_cycle += insn->busy - 1;
        progress->dispatch_slots = 0;
    }
    return earliest;
}

/* Takes the first cycle from the given one on in which a copy of the unit is free. */
static inline uint64_t book(uint64_t *calendar, uint64_t cycle, unsigned copies)
{
    for (;; cycle++) {
        uint64_t *entry = &calendar[cycle % CALENDAR_SIZE];
        uint64_t taken = *entry - (cycle << COPY_COUNT_BITS);
        if (taken != copies) { /* `taken` is above `copies` if the entry belongs to another cycle, and is then free. */
            *entry = (cycle << COPY_COUNT_BITS) + (taken < copies ? taken : 0) + 1;
            return cycle;
        }
    }
}

/* Books a copy of the instruction's unit for its busy time, and gives the time at which it can start. */
static inline stamp take_unit(struct out_of_order *p, const struct timed_insn *insn, stamp ready, unsigned busy)
{
    unsigned copies = p->core->units[insn->unit].copies;

    if (is_long_work(busy)) {
        stamp *copy = earliest_of(p->long_work[insn->unit], copies);
        ready = MAX(ready, *copy);
        *copy = stamp_at(stamp_cycle(ready) + busy, insn->cause);
        return ready;
    }

    uint64_t start = book(p->calendar[insn->unit], stamp_cycle(ready), copies);
    for (uint64_t last = start; busy > 1; busy--)
        last = book(p->calendar[insn->unit], last + 1, copies);
    return MAX(ready, stamp_at(start, insn->cause));
}

/* Waits until the core has room for one more outstanding miss, and takes that room for `cycles`. */
static stamp take_miss(struct out_of_order *p, stamp ready, unsigned cycles)
{
    stamp *miss = earliest_of(p->misses, MAX(p->core->parts.overlap, 1));

    ready = MAX(ready, *miss);
    *miss = stamp_at(stamp_cycle(ready) + cycles, CAUSE_DATA_MISS);
    return ready;
}

static inline void record_results(struct out_of_order *p, const struct timed_block *block,
                                  const struct timed_insn *insn, uint64_t start, const struct insn_delays *delays)
{
    const struct timed_operand *more = more_results_of(block, insn);

    for (unsigned i = 0; i < USUAL_RESULTS; i++)
        p->ready[insn->results[i].granule] = result_stamp(start, insn, insn->results[i], delays);
    for (unsigned i = 0; i < insn->more_results; i++)
        p->ready[more[i].granule] = result_stamp(start, insn, more[i], delays);
}

/* Records a store, or makes a load wait for a recent store to the same address. Gives when the access can start. */
static inline stamp pass_through_memory(struct out_of_order *p, const struct timed_access *access, uint64_t address,
                                        stamp ready)
{
    struct recent_store *store = &p->stores[address / sizeof(uint32_t) % STORE_TABLE_SIZE];

    if (access->is_store)
        *store = (struct recent_store){ address, stamp_at(stamp_cycle(ready) + FORWARDING_CYCLES, CAUSE_DEPENDENCY) };
    return !access->is_store && store->address == address ? MAX(ready, store->ready) : ready;
}

/* A load that hits a line which is still on its way has to wait for it. */
static inline stamp await_line(struct out_of_order *p, const struct timed_access *access, uint64_t address, stamp ready,
                               unsigned miss_cycles)
{
    unsigned line_shift = __builtin_ctz(p->core->parts.caches[CACHE_L1D].line);
    struct missed_line *line = &p->lines[(address >> line_shift) % LINE_TABLE_SIZE];

    if (miss_cycles > 0)
        *line =
            (struct missed_line){ address >> line_shift, stamp_at(stamp_cycle(ready) + miss_cycles, CAUSE_DATA_MISS) };
    else if (!access->is_store && line->address == address >> line_shift)
        return MAX(ready, line->arrival);
    return ready;
}

/* Retires an instruction. Gives the cycles by which that moves the clock on, as a stamp with the cause of `done`. */
static inline stamp retire(struct out_of_order *p, struct progress *progress, stamp done)
{
    uint64_t cycle = MAX(stamp_cycle(done), progress->retire_cycle + (progress->retire_slots == 0));
    uint64_t wait = cycle - progress->retire_cycle;

    progress->retire_cycle = cycle;
    progress->retire_slots = (wait > 0 ? progress->width : progress->retire_slots) - 1;
    p->window[progress->window_next] = cycle;
    progress->window_next = progress->window_next + 1 < p->core->parts.window ? progress->window_next + 1 : 0;
    return stamp_at(wait, stamp_cause(done));
}

/*
 * Charges each instruction's wait to retire. The first cycle of a wait is what retiring takes in any case, so it counts
 * as issue.
 */
static inline void charge_waits(const struct block_run *run, const stamp *waits, struct timing_events *spent)
{
    struct timing_events *events = run->block->events;
    uint64_t issue_cycles = 0;

    for (const stamp *wait = waits; wait < waits + run->insn_count; wait++, events++) {
        uint64_t moves_clock = *wait >= STAMP_CYCLE;
        events->counts[CAUSE_ISSUE] += moves_clock;
        issue_cycles += moves_clock;
        if (stamp_cycle(*wait) > 1) {
            events->counts[stamp_cause(*wait)] += stamp_cycle(*wait) - 1;
            spent->counts[stamp_cause(*wait)] += stamp_cycle(*wait) - 1;
        }
    }
    spent->counts[CAUSE_ISSUE] += issue_cycles;
}

/* A multiply or a divide is itself to blame for ending late. Any other instruction blames what it waited for. */
static inline enum timing_event cause_of_lateness(const struct timed_insn *insn, stamp ready)
{
    return insn->cause != CAUSE_ISSUE ? insn->cause : stamp_cause(ready);
}

/* Executes an instruction. Gives the time at which it is done, with the cause to blame if that holds up retiring. */
static inline stamp execute(struct out_of_order *p, const struct block_run *run, unsigned index, stamp ready)
{
    const struct timed_insn *insn = &run->block->insns[index];
    const struct insn_delays *delays = &run->delays[index];

    if (insn->unit != CORE_NO_UNIT)
        ready = take_unit(p, insn, ready, MAX(insn->busy + delays->work, 1));
    if (delays->data > 0)
        ready = take_miss(p, ready, delays->data);

    uint64_t start = stamp_cycle(ready);
    /* A store is done after one cycle, and retiring does not wait for it to reach memory. */
    uint64_t latency = insn->stores ? 1 : MAX(insn->latency + delays->work, 1);
    record_results(p, run->block, insn, start, delays);
    if (delays->data > 0 && insn->loads)
        return stamp_at(start + latency + delays->data, CAUSE_DATA_MISS);
    return stamp_at(start + latency, cause_of_lateness(insn, ready));
}

static inline bool is_plain(const struct timed_insn *insn, const struct insn_delays *delays)
{
    return insn->busy == 1 && insn->more_results == 0 && delays->data == 0 && delays->work == 0;
}

/* Does what `execute` does, more quickly, for an instruction that is_plain. Nearly all are. */
static inline stamp execute_plainly(struct out_of_order *p, const struct timed_insn *insn, stamp ready)
{
    if (insn->unit != CORE_NO_UNIT) {
        uint64_t cycle = book(p->calendar[insn->unit], stamp_cycle(ready), p->core->units[insn->unit].copies);
        ready = MAX(ready, stamp_at(cycle, insn->cause));
    }

    stamp start = stamp_at(stamp_cycle(ready), 0);
    for (unsigned i = 0; i < USUAL_RESULTS; i++)
        p->ready[insn->results[i].granule] = start + insn->results[i].delay;
    return start + stamp_at(insn->stores ? 1 : MAX(insn->latency, 1), cause_of_lateness(insn, ready));
}

void out_of_order_run(struct out_of_order *p, const struct block_run *run, struct timing_events *spent)
{
    const struct timed_block *block = run->block;
    const struct timed_access *access = block->accesses;
    const struct timed_access *end_of_accesses = access + block->access_count;
    struct progress progress = {
        .dispatch_cycle = p->dispatch_cycle,
        .retire_cycle = p->retire_cycle,
        .dispatch_slots = p->dispatch_slots,
        .retire_slots = p->retire_slots,
        .window_next = p->window_next,
        .width = p->core->width,
        .spent = spent,
    };
    stamp done = 0, waits[BLOCK_MAX_INSNS];

    for (unsigned i = 0; i < run->insn_count; i++) {
        const struct timed_insn *insn = &block->insns[i];
        const struct insn_delays *delays = &run->delays[i];
        /* This pipeline does not follow when a prefetched line arrives, and takes half of its wait to be over. */
        if (delays->fetch > 0)
            hold_front_end(&progress, &block->events[i], CAUSE_FETCH_MISS,
                           progress.dispatch_cycle + (delays->is_fetched_ahead ? delays->fetch / 2 : delays->fetch));

        stamp dispatched = stamp_at(dispatch(p, &progress, insn), CAUSE_ISSUE);
        stamp ready = latest_source(p->ready, block, insn);
        ready = MAX(ready, dispatched);
        if (access < end_of_accesses && access->insn == i) {
            ready = pass_through_memory(p, access, run->record[access->address_word], ready);
            ready = await_line(p, access, run->record[access->address_word], ready, delays->data);
            access++;
        }
        done = is_plain(insn, delays) ? execute_plainly(p, insn, ready) : execute(p, run, i, ready);
        waits[i] = retire(p, &progress, done);
    }
    charge_waits(run, waits, spent);

    struct timing_events *branch = &block->events[run->insn_count - 1];
    if (run->is_mispredicted)
        hold_front_end(&progress, branch, CAUSE_MISPREDICT, stamp_cycle(done) + run->late_cycles);
    else if (run->is_taken)
        hold_front_end(&progress, branch, run->late_cycles > 0 ? CAUSE_MISPREDICT : CAUSE_ISSUE,
                       progress.dispatch_cycle + 1 + run->exit_cycles + run->late_cycles);

    p->dispatch_cycle = progress.dispatch_cycle;
    p->retire_cycle = progress.retire_cycle;
    p->dispatch_slots = progress.dispatch_slots;
    p->retire_slots = progress.retire_slots;
    p->window_next = progress.window_next;
}
