/* Takes each logged event through the outer levels of the hierarchy and the interval model, and adds up the result. */
#include "cpu/timing/levels/charging.h"

#include "cpu/timing/levels/serving.h"

enum {
    LOOKAHEAD = 8, /* In a large program, most of what an event reads is fetched from memory this many events ahead. */
};

static uint64_t completed(struct logged_count count, uint64_t nearby)
{
    return nearby + (int32_t)(count.pending + count.settled - (uint32_t)nearby);
}

/* The moment that comes some cycles and instructions after the start of an event's block. */
static inline struct moment moment_of(const struct charger *charger, const struct logged_event *event, unsigned cycles,
                                      unsigned instructions)
{
    return (struct moment){ completed(event->cycles, charger->recently.cycles) + cycles,
                            completed(event->instructions, charger->recently.instructions) + instructions };
}

static inline void charge_fetch(struct charger *charger, const struct logged_event *event)
{
    struct probe *fetch = subject_of(event);
    struct moment now = moment_of(charger, event, fetch->start, fetch->insn);
    struct memory_outcome outcome = hierarchy_serve_fetch(&charger->parts->hierarchy, event->address,
                                                          stalls_time_of_access(&charger->stalls, now), event->fate);
    unsigned stall = stalls_add_fetch(&charger->stalls, now, outcome.cycles, event->flags & EVENT_IS_SEQUENTIAL);

    if (!charger->is_counting)
        return;
    count_miss(fetch, node_events_at(charger->events, event->node), true, outcome, stall);
    shared_parts_tally_fetch(charger->parts, event->address, outcome);
}

static inline void charge_access(struct charger *charger, const struct logged_event *event)
{
    struct hierarchy *hierarchy = &charger->parts->hierarchy;
    struct memory_request request;
    struct probe *access = charged_access(event, (int64_t)hierarchy->data.level.filter.line_size, &request);
    struct moment now = moment_of(charger, event, access->start, access->insn);

    request.now = request.clock = stalls_time_of_access(&charger->stalls, now);

    struct memory_outcome outcome = hierarchy_serve_access(hierarchy, &request, event->fate);
    if (memory_outcome_is_hit(outcome))
        return;

    struct missed_access miss = {
        .hint = access->hint,
        .latency = outcome.cycles,
        .is_store = access->is_store,
        .chase_source = event->flags / EVENT_CHASE_SOURCE,
        .chase_key = ((struct probe *)subject_of(event))->chase_key,
    };
    unsigned stall = stalls_add_access(&charger->stalls, now, miss);
    if (!charger->is_counting)
        return;

    struct data_counts counts = counts_of_outcome(outcome, stall);
    count_miss(access, node_events_at(charger->events, event->node), false, outcome, stall);
    data_tally_add(&charger->parts->data, request.address, &counts);
}

static inline void charge_branch(struct charger *charger, const struct logged_event *event, enum event_kind kind)
{
    struct probed_block *block = subject_of(event);
    bool is_mispredicted = kind != EVENT_OF_LATE_TARGET;
    struct moment now = moment_of(charger, event, block->branch_start, block->insn_count);
    unsigned stall = stalls_add_branch(&charger->stalls, now, block->hint, kind != EVENT_OF_MISPREDICTED_NOT_TAKEN,
                                       is_mispredicted ? MISPREDICTED : PREDICTED_LATE);

    charger->parts->mispredicts += is_mispredicted;
    if (!charger->is_counting)
        return;

    uint64_t *events = node_events_at(charger->events, event->node)->counts;
    block->mispredicts += is_mispredicted;
    block->mispredict_cycles += stall;
    events[COUNT_MISPREDICTS] += is_mispredicted;
    events[CAUSE_MISPREDICT] += stall;
}

static inline void prefetch(const struct charger *charger, const struct logged_event *event)
{
    __builtin_prefetch(subject_of(event));
    if (event->node < charger->events->count)
        __builtin_prefetch(&charger->events->items[event->node].counts[CAUSE_MISPREDICT]);
}

void charger_charge(struct charger *charger, const struct event_batch *batch)
{
    const struct logged_event *end = batch->events + batch->count;

    for (const struct logged_event *event = batch->events; event < MIN(batch->events + LOOKAHEAD, end); event++)
        prefetch(charger, event);
    for (const struct logged_event *event = batch->events; event < end; event++) {
        enum event_kind kind = kind_of(event);

        if (end - event > LOOKAHEAD)
            prefetch(charger, event + LOOKAHEAD);
        if (kind == EVENT_OF_ACCESS)
            charge_access(charger, event);
        else if (kind == EVENT_OF_FETCH)
            charge_fetch(charger, event);
        else
            charge_branch(charger, event, kind);
    }
}
