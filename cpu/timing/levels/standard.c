/* Takes what the inline tests let through to the first level of the hierarchy, and logs what misses there. */
#include "cpu/timing/levels/standard.h"

void standard_init(struct standard_model *model, const struct core *core, struct board_memory board,
                   struct tracker *tracker)
{
    model->tracker = tracker;
    model->log.next = model->log.events;
    model->log.end = model->log.events + EVENT_LOG_SIZE;
    model->charger.parts = &model->parts;
    model->charger.tree = &tracker->tree;
    stalls_init(&model->charger.stalls, core);
    hierarchy_init(&model->parts.hierarchy, &core->parts, board);
    predictor_init(&model->parts.predictor, &core->parts.predictor);
}

void standard_free(struct standard_model *model)
{
    hierarchy_free(&model->parts.hierarchy);
    data_tally_clear_counts(&model->parts.data);
}

void standard_charge_log(struct standard_model *model)
{
    if (model->log.next == model->log.events)
        return;
    charger_charge(&model->charger, &model->log);
    model->log.next = model->log.events;
}

/* Keeps the log's next event, unless its line has hit after all. */
static inline void keep_if_missed(struct standard_model *model, unsigned fate)
{
    model->log.next += fate != 0;
    if (model->log.next == model->log.end)
        standard_charge_log(model);
}

/*
 * Whether the core has come to a line from the one before it. For a block's first line that is a guess, since fetches
 * that hit leave no trace: it holds if the block starts the line, and the line before has been fetched.
 */
static bool is_sequential(struct standard_model *model, const struct probe *fetch)
{
    struct line_filter *filter = &model->parts.hierarchy.code.level.filter;
    uint64_t before = fetch->address - filter->line_size;

    return (fetch->insn > 0) | (before == model->last_fetch) |
           ((fetch->offset == 0) & (filter_slot_of(filter, before)->address == before));
}

void standard_finish_fetch(struct standard_model *model)
{
    struct hierarchy *hierarchy = &model->parts.hierarchy;
    struct logged_event *event = model->log.next;
    const struct probe *fetch = event->site->subject;
    unsigned sequence = is_sequential(model, fetch) ? FETCH_IS_SEQUENTIAL : 0;
    unsigned fate = hierarchy_reach(hierarchy, &hierarchy->code, fetch->address, false);

    model->last_fetch = fate ? fetch->address : model->last_fetch;
    event->address = fetch->address;
    event->fate = fate | sequence;
    keep_if_missed(model, fate);
}

/* Uses the lines of a span from the lowest up, for as long as they are in the filter. Gives whether all were. */
static bool hits_span(struct hierarchy *hierarchy, uint64_t address, unsigned span)
{
    uint64_t line_size = hierarchy->data.level.filter.line_size, first = align_down(address, line_size);

    for (uint64_t offset = 0; offset < address - first + span; offset += line_size) {
        if (!hierarchy_hit(hierarchy, &hierarchy->data, first + offset, 1))
            return false;
    }
    return true;
}

/* Takes each access of a group through each of its lines. */
static void reach_members(struct standard_model *model, const struct probe *group)
{
    struct hierarchy *hierarchy = &model->parts.hierarchy;
    const struct logged_event whole = *model->log.next;

    for (unsigned member = 0; member < group->group_size; member++) {
        uint64_t address = whole.address + group[member].offset;

        for (unsigned left = group[member].size, size; left > 0; address += size, left -= size) {
            size = hierarchy_bytes_in_line(hierarchy, address, left);
            if (hierarchy_hit(hierarchy, &hierarchy->data, address, 1))
                continue;

            unsigned fate = hierarchy_reach(hierarchy, &hierarchy->data, address, group[member].is_store);
            *model->log.next =
                (struct logged_event){ whole.budget, whole.site, whole.node, address, size, member, fate };
            keep_if_missed(model, fate);
        }
    }
}

/*
 * An engine may have used some of the span's lines already, from the lowest up. Using them again in that order changes
 * nothing, so the result does not depend on how far the engine got.
 */
void standard_finish_access(struct standard_model *model)
{
    struct hierarchy *hierarchy = &model->parts.hierarchy;
    struct logged_event *event = model->log.next;
    struct probe *group = event->site->subject;

    if (hierarchy_bytes_in_line(hierarchy, event->address, group->span) < group->span) {
        atomic_store_explicit(&group->has_straddled, true, memory_order_relaxed);
        if (!hits_span(hierarchy, event->address, group->span))
            reach_members(model, group);
    } else if (!hierarchy->data.keeps_every_line) {
        reach_members(model, group);
    } else {
        /* The usual case: there is one line, and the first access brings it in for the rest. */
        event->address += group->offset;
        event->size = group->size;
        event->member = 0;
        event->fate = hierarchy_reach(hierarchy, &hierarchy->data, event->address, false);
        keep_if_missed(model, event->fate);
    }
}

/* ---- Blocks that C runs ---- */

static struct logged_event *begin_event(struct standard_model *model, const struct event_site *site)
{
    model->log.budget_end = model->tracker->clock->now;
    *model->log.next = (struct logged_event){ .site = site, .node = model->tracker->stack->top->node };
    return model->log.next;
}

void standard_interpret_fetch(struct standard_model *model, struct probe *fetch)
{
    struct event_site site = { .subject = fetch, .kind = EVENT_OF_FETCH };

    begin_event(model, &site);
    standard_finish_fetch(model);
    standard_charge_log(model);
}

void standard_interpret_miss(struct standard_model *model, struct probe *group, uint64_t address)
{
    struct event_site site = { .subject = group, .kind = EVENT_OF_ACCESS };

    begin_event(model, &site)->address = address;
    standard_finish_access(model);
    standard_charge_log(model);
}

void standard_interpret_branch(struct standard_model *model, struct probed_block *block, enum block_way way,
                               uint64_t target, const struct call_arc *deferred)
{
    bool is_taken = probes_is_taken(block, way);
    enum prediction prediction =
        predictor_judge(&model->parts.predictor, &block->branch, is_taken, target, block->next_location);

    if (prediction == PREDICTED)
        return;

    struct event_site site = { block, deferred, .kind = EVENT_OF_BRANCH, .prediction = prediction,
                               .is_taken = is_taken };
    begin_event(model, &site);
    model->log.next++;
    standard_charge_log(model);
}
