/* Sets up the branch predictor's tables, and predicts targets. */
#include "cpu/timing/front/predictor.h"

#include <string.h>

void predictor_init(struct predictor *predictor, const struct predictor_figures *figures)
{
    unsigned depth = MAX(figures->return_stack, 1);

    predictor->figures = *figures;
    predictor->history_mask = figures->kind == PREDICTOR_HISTORY ? low_mask(figures->history) : 0;
    predictor->counter_mask = MAX(figures->entries, 1) - 1;
    predictor->target_mask = MAX(figures->targets, 1) - 1;
    memset(predictor->counters, WEAKLY_NOT_TAKEN, predictor->counter_mask + 1);
    for (unsigned i = 0; i < depth; i++) {
        predictor->returns[i].next = &predictor->returns[(i + 1) % depth];
        predictor->returns[i].previous = &predictor->returns[(i + depth - 1) % depth];
    }
    predictor->latest_return = predictor->returns;
}

struct timed_branch timed_branch_of(const struct block *block, uint64_t address_mask)
{
    const struct block_exit *end = &block->exits[BLOCK_END];
    uint64_t address = block_last_insn(block)->location & address_mask;

    return (struct timed_branch){
        .exists = end->exists && end->is_branch,
        .is_conditional = block->exits[BLOCK_SKIPPED].exists,
        .is_computed = end->computed_target != IR_NONE,
        .links = end->flags & BRANCH_LINKS,
        .returns = end->flags == BRANCH_RETURNS,
        .goes_back = end->computed_target == IR_NONE && (end->target & address_mask) <= address,
        .address = address,
    };
}

/* Whether the buffer had the target, which it has afterwards. The history of branches helps to index a computed one. */
static bool knows_target(struct predictor *p, const struct timed_branch *branch, uint64_t target)
{
    uint32_t index = predictor_index(p, branch, branch->is_computed ? p->history : 0);
    uint32_t *known = &p->targets[index & p->target_mask];
    bool is_known = *known == predictor_target_key(branch, target);

    *known = predictor_target_key(branch, target);
    /* A computed target joins the history, so that the path to the next computed branch helps to predict it. */
    if (branch->is_computed)
        p->history = p->history << 2 ^ predictor_hash(target);
    return is_known;
}

/* Pops the return stack, and says whether it had the target. */
static bool pops_return(struct predictor *p, uint64_t target)
{
    bool is_right = p->latest_return->location == (uint32_t)target;

    p->latest_return = p->latest_return->previous;
    return is_right;
}

enum prediction predictor_judge_target(struct predictor *predictor, const struct timed_branch *branch, uint64_t target,
                                       uint64_t return_location)
{
    enum target_source source = predictor_target_source(predictor, branch);
    enum prediction prediction = PREDICTED;

    if (source == TARGET_FROM_RETURN_STACK && !pops_return(predictor, target))
        prediction = MISPREDICTED;
    if (source == TARGET_FROM_BUFFER && !knows_target(predictor, branch, target))
        prediction = branch->is_computed ? MISPREDICTED : PREDICTED_LATE;
    if (branch->links) {
        predictor->latest_return = predictor->latest_return->next;
        predictor->latest_return->location = return_location;
    }
    return prediction;
}
