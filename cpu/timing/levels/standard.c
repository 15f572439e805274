/* Takes what the inline tests let through to the hierarchy and the predictor, and charges the stalls that follow. */
#include "cpu/timing/levels/standard.h"

void standard_init(struct standard_model *model, const struct core *core, struct board_memory board,
                   struct tracker *tracker)
{
    model->tracker = tracker;
    stalls_init(&model->stalls, core);
    hierarchy_init(&model->parts.hierarchy, &core->parts, board);
    predictor_init(&model->parts.predictor, &core->parts.predictor);
}

void standard_free(struct standard_model *model)
{
    hierarchy_free(&model->parts.hierarchy);
    data_tally_clear_counts(&model->parts.data);
}

/* The events of the call that a block is in, or null if that is not counted. */
static inline uint64_t *counted_events(const struct standard_model *model, const struct block_context *context)
{
    struct call_tree *tree = &model->tracker->tree;

    if (!context->node || context->node->count_mode != COUNTING_ON)
        return NULL;
    if (context->deferred)
        return call_tree_events_of_callee(tree, context->node, context->deferred)->counts;
    return tree->events[context->node->id].counts;
}

static struct moment moment_of(const struct probe *probe, const struct block_context *context)
{
    return (struct moment){ context->start.cycles + probe->start, context->start.instructions + probe->insn };
}

/*
 * Whether the core has come to a line from the one before it. For a block's first line that is a guess, since fetches
 * that hit leave no trace: it holds if the block starts the line, and the line before has been fetched.
 */
static bool is_sequential(struct standard_model *model, const struct probe *fetch)
{
    struct line_filter *filter = &model->parts.hierarchy.code.level.filter;
    uint64_t before = fetch->address - filter->line_size;

    return fetch->insn > 0 || before == model->last_fetch ||
           (fetch->offset == 0 && filter_slot_of(filter, before)->address == before);
}

void standard_fetch(struct standard_model *model, struct probe *fetch, const struct block_context *context)
{
    bool follows_on = is_sequential(model, fetch);
    struct memory_outcome outcome = hierarchy_fetch(&model->parts.hierarchy, fetch->address);

    if (memory_outcome_is_hit(outcome))
        return;
    model->last_fetch = fetch->address;

    unsigned stall = stalls_add_fetch(&model->stalls, moment_of(fetch, context), outcome.cycles, follows_on);
    uint64_t *events = counted_events(model, context);
    if (!events)
        return;

    struct data_counts counts = counts_of_outcome(outcome, stall);
    data_counts_add(&fetch->counts, &counts);
    events[CAUSE_FETCH_MISS] += stall;
    events[COUNT_L1I_MISSES] += outcome.l1_misses;
    events[COUNT_L2_MISSES] += outcome.l2_misses;
    events[COUNT_PAGE_FAULTS] += outcome.page_faults;
    shared_parts_tally_fetch(&model->parts, fetch->address, outcome);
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

static inline void make_access(struct standard_model *model, struct probe *access, uint64_t address,
                               const struct block_context *context)
{
    struct moment now = moment_of(access, context);
    struct memory_request request = {
        .address = address,
        .size = access->size,
        .instruction = access->address,
        .now = stalls_time_of_access(&model->stalls, now),
        .is_store = access->is_store,
    };
    struct memory_outcome outcome = hierarchy_access(&model->parts.hierarchy, &request);

    if (memory_outcome_is_hit(outcome))
        return;

    unsigned stall = stalls_add_access(&model->stalls, now, &request, access->hint, outcome.cycles);
    uint64_t *events = counted_events(model, context);
    if (!events)
        return;

    struct data_counts counts = counts_of_outcome(outcome, stall);
    data_counts_add(&access->counts, &counts);
    events[CAUSE_DATA_MISS] += stall;
    events[COUNT_L1D_MISSES] += outcome.l1_misses;
    events[COUNT_L2_MISSES] += outcome.l2_misses;
    events[COUNT_PAGE_FAULTS] += outcome.page_faults;
    data_tally_add(&model->parts.data, address, &counts);
}

/*
 * An engine may have used some of the span's lines already, from the lowest up. Using them again in that order changes
 * nothing, so the result does not depend on how far the engine got.
 */
void standard_access(struct standard_model *model, struct probe *group, uint64_t address,
                     const struct block_context *context)
{
    struct hierarchy *hierarchy = &model->parts.hierarchy;

    if ((address ^ (address + group->span - 1)) >= hierarchy->data.level.filter.line_size) {
        atomic_store_explicit(&group->has_straddled, true, memory_order_relaxed);
        if (hits_span(hierarchy, address, group->span))
            return;
    }
    for (struct probe *access = group; access < group + group->group_size; access++)
        make_access(model, access, address + access->offset, context);
}

static enum prediction judge(struct predictor *predictor, const struct probed_block *block,
                             struct branch_outcome outcome)
{
    const struct timed_branch *branch = &block->branch;

    if (outcome.verdict == BRANCH_NOT_JUDGED)
        return predictor_judge(predictor, branch, outcome.is_taken, outcome.target, block->next_location);

    enum prediction prediction =
        outcome.is_taken ? predictor_judge_target(predictor, branch, outcome.target, block->next_location) : PREDICTED;
    return outcome.verdict == BRANCH_DIRECTION_WRONG ? MISPREDICTED : prediction;
}

static void charge_branch(struct standard_model *model, struct probed_block *block, bool is_taken,
                          enum prediction prediction, const struct block_context *context)
{
    struct moment now = { context->start.cycles + block->branch_start,
                          context->start.instructions + block->insn_count };
    unsigned stall = stalls_add_branch(&model->stalls, now, &block->branch, block->hint, is_taken, prediction);
    uint64_t *events = counted_events(model, context);

    if (!events)
        return;
    block->mispredicts += prediction == MISPREDICTED;
    block->mispredict_cycles += stall;
    events[COUNT_MISPREDICTS] += prediction == MISPREDICTED;
    events[CAUSE_MISPREDICT] += stall;
}

void standard_branch(struct standard_model *model, struct probed_block *block, struct branch_outcome outcome,
                     const struct block_context *context)
{
    enum prediction prediction = judge(&model->parts.predictor, block, outcome);

    if (prediction != PREDICTED)
        charge_branch(model, block, outcome.is_taken, prediction, context);
}

struct block_context standard_interpreted_context(const struct standard_model *model)
{
    const struct tracker *tracker = model->tracker;

    return (struct block_context){
        .start = { tracker->clock->now.cycles, tracker->clock->now.instructions },
        .node = tracker->stack->top->node,
    };
}

void standard_interpret_miss(struct standard_model *model, struct probe *group, uint64_t address)
{
    struct block_context context = standard_interpreted_context(model);

    standard_access(model, group, address, &context);
}

void standard_interpret_branch(struct standard_model *model, struct probed_block *block, enum block_way way,
                               uint64_t target)
{
    bool is_taken = probes_is_taken(block, way);
    enum prediction prediction =
        predictor_judge(&model->parts.predictor, &block->branch, is_taken, target, block->next_location);

    if (prediction != PREDICTED) {
        struct block_context context = standard_interpreted_context(model);
        charge_branch(model, block, is_taken, prediction, &context);
    }
}
