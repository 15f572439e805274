/* Takes each logged event through the outer levels of the hierarchy and the interval model, and adds up the result. */
#include "cpu/timing/levels/charging.h"

#include "cpu/timing/levels/probes.h"

/* The events of the call that an event is in, or null if that is not counted. */
static inline uint64_t *counted_events(const struct charger *charger, const struct logged_event *event)
{
    if (!event->node || event->node->count_mode != COUNTING_ON)
        return NULL;
    if (event->site->deferred)
        return call_tree_events_of_callee(charger->tree, event->node, event->site->deferred)->counts;
    return charger->tree->events[event->node->id].counts;
}

static inline struct moment later(struct moment start, unsigned cycles, unsigned instructions)
{
    return (struct moment){ start.cycles + cycles, start.instructions + instructions };
}

static inline void charge_fetch(struct charger *charger, const struct logged_event *event, struct moment start)
{
    struct probe *fetch = event->site->subject;
    struct memory_outcome outcome = hierarchy_serve_fetch(&charger->parts->hierarchy, event->address, event->fate);
    unsigned stall = stalls_add_fetch(&charger->stalls, later(start, fetch->start, fetch->insn), outcome.cycles,
                                      event->fate & FETCH_IS_SEQUENTIAL);
    uint64_t *events = counted_events(charger, event);

    if (!events)
        return;

    struct data_counts counts = counts_of_outcome(outcome, stall);
    data_counts_add(&fetch->counts, &counts);
    events[CAUSE_FETCH_MISS] += stall;
    events[COUNT_L1I_MISSES] += outcome.l1_misses;
    events[COUNT_L2_MISSES] += outcome.l2_misses;
    events[COUNT_PAGE_FAULTS] += outcome.page_faults;
    shared_parts_tally_fetch(charger->parts, event->address, outcome);
}

static inline void charge_access(struct charger *charger, const struct logged_event *event, struct moment start)
{
    struct probe *access = (struct probe *)event->site->subject + event->member;
    struct moment now = later(start, access->start, access->insn);
    struct memory_request request = {
        .address = event->address,
        .size = event->size,
        .instruction = access->address,
        .now = stalls_time_of_access(&charger->stalls, now),
        .is_store = access->is_store,
    };
    struct memory_outcome outcome = hierarchy_serve_access(&charger->parts->hierarchy, &request, event->fate);

    if (memory_outcome_is_hit(outcome))
        return;

    unsigned stall = stalls_add_access(&charger->stalls, now, &request, access->hint, outcome.cycles);
    uint64_t *events = counted_events(charger, event);
    if (!events)
        return;

    struct data_counts counts = counts_of_outcome(outcome, stall);
    data_counts_add(&access->counts, &counts);
    events[CAUSE_DATA_MISS] += stall;
    events[COUNT_L1D_MISSES] += outcome.l1_misses;
    events[COUNT_L2_MISSES] += outcome.l2_misses;
    events[COUNT_PAGE_FAULTS] += outcome.page_faults;
    data_tally_add(&charger->parts->data, event->address, &counts);
}

static inline void charge_branch(struct charger *charger, const struct logged_event *event, struct moment start)
{
    const struct event_site *site = event->site;
    struct probed_block *block = site->subject;
    unsigned stall = stalls_add_branch(&charger->stalls, later(start, block->branch_start, block->insn_count),
                                       &block->branch, block->hint, site->is_taken, site->prediction);
    uint64_t *events = counted_events(charger, event);

    if (!events)
        return;
    block->mispredicts += site->prediction == MISPREDICTED;
    block->mispredict_cycles += stall;
    events[COUNT_MISPREDICTS] += site->prediction == MISPREDICTED;
    events[CAUSE_MISPREDICT] += stall;
}

/*
 * In a large program most of what an event reads misses the host's caches. A loop with no branch to mispredict lets
 * the host wait for those of many events at once.
 */
static void prefetch_counts(const struct charger *charger, const struct event_log *log)
{
    for (const struct logged_event *event = log->events; event < log->next; event++) {
        __builtin_prefetch(event->site->subject);
        if (event->node)
            __builtin_prefetch(&charger->tree->events[event->node->id].counts[CAUSE_MISPREDICT]);
    }
}

void charger_charge(struct charger *charger, const struct event_log *log)
{
    prefetch_counts(charger, log);
    for (const struct logged_event *event = log->events; event < log->next; event++) {
        const struct event_site *site = event->site;
        struct cost clock = cost_subtract(log->budget_end, cost_unpack(event->budget));
        struct moment start = { clock.cycles + site->pending_cycles, clock.instructions + site->pending_instructions };

        if (site->kind == EVENT_OF_BRANCH)
            charge_branch(charger, event, start);
        else if (site->kind == EVENT_OF_ACCESS)
            charge_access(charger, event, start);
        else
            charge_fetch(charger, event, start);
    }
}
