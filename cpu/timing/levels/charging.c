/* Takes each logged event through the outer levels of the hierarchy and the interval model, and adds up the result. */
#include "cpu/timing/levels/charging.h"

#include "cpu/timing/levels/probes.h"

enum {
    LOOKAHEAD = 8, /* In a large program, most of what an event reads is fetched from memory this many events ahead. */
};

_Static_assert(_Alignof(struct probe) > EVENT_KIND_MASK, "a subject's pointer has room for the kind");

static void *subject_of(const struct logged_event *event)
{
    return (void *)(event->subject & ~(uintptr_t)EVENT_KIND_MASK);
}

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
    struct memory_outcome outcome = hierarchy_serve_fetch(&charger->parts->hierarchy, event->address, event->fate);
    unsigned stall = stalls_add_fetch(&charger->stalls, moment_of(charger, event, fetch->start, fetch->insn),
                                      outcome.cycles, event->flags & EVENT_IS_SEQUENTIAL);

    if (!charger->is_counting)
        return;

    uint64_t *events = node_events_at(charger->events, event->node)->counts;
    struct data_counts counts = counts_of_outcome(outcome, stall);
    data_counts_add(&fetch->counts, &counts);
    events[CAUSE_FETCH_MISS] += stall;
    events[COUNT_L1I_MISSES] += outcome.l1_misses;
    events[COUNT_L2_MISSES] += outcome.l2_misses;
    events[COUNT_PAGE_FAULTS] += outcome.page_faults;
    shared_parts_tally_fetch(charger->parts, event->address, outcome);
}

/*
 * Finds the access of the event's group that is charged for its line, and puts that part of the line in the request.
 * It is the first load that touches the line, since that has to wait for it; or else the first store.
 */
static inline struct probe *charged_access(const struct logged_event *event, int64_t line_size,
                                           struct memory_request *request)
{
    struct probe *group = subject_of(event), *charged = group;
    uint64_t line = align_down(event->address, line_size) + event->line_in_group * line_size;

    *request = (struct memory_request){ 0 };
    for (struct probe *access = group; access < group + group->group_size; access++) {
        int64_t from = (int64_t)(event->address + access->offset - line), to = from + access->size;
        if (from >= line_size || to <= 0 || (request->size > 0 && access->is_store))
            continue;

        charged = access;
        request->address = line + MAX(from, 0);
        request->size = MIN(to, line_size) - MAX(from, 0);
        if (!access->is_store)
            break;
    }
    return charged;
}

static inline void charge_access(struct charger *charger, const struct logged_event *event)
{
    struct hierarchy *hierarchy = &charger->parts->hierarchy;
    struct memory_request request;
    struct probe *access = charged_access(event, (int64_t)hierarchy->data.level.filter.line_size, &request);
    struct moment now = moment_of(charger, event, access->start, access->insn);

    request.instruction = access->address;
    request.now = stalls_time_of_access(&charger->stalls, now);
    request.is_store = access->is_store;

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

    uint64_t *events = node_events_at(charger->events, event->node)->counts;
    struct data_counts counts = counts_of_outcome(outcome, stall);
    data_counts_add(&access->counts, &counts);
    events[CAUSE_DATA_MISS] += stall;
    events[COUNT_L1D_MISSES] += outcome.l1_misses;
    events[COUNT_L2_MISSES] += outcome.l2_misses;
    events[COUNT_PAGE_FAULTS] += outcome.page_faults;
    data_tally_add(&charger->parts->data, request.address, &counts);
}

static inline void charge_branch(struct charger *charger, const struct logged_event *event, enum event_kind kind)
{
    struct probed_block *block = subject_of(event);
    bool is_mispredicted = kind != EVENT_OF_LATE_TARGET;
    struct moment now = moment_of(charger, event, block->branch_start, block->insn_count);
    unsigned stall = stalls_add_branch(&charger->stalls, now, block->hint, kind != EVENT_OF_MISPREDICTED_NOT_TAKEN,
                                       is_mispredicted ? MISPREDICTED : PREDICTED_LATE);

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
        enum event_kind kind = event->subject & EVENT_KIND_MASK;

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
