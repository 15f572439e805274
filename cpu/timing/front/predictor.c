/* The branch predictor's three tables: counters for directions, a buffer of targets, and a stack of returns. */
#include "cpu/timing/front/predictor.h"

#include <string.h>

#include "support/base/alloc.h"

enum {
    /* A counter runs from 0 to STRONGLY_TAKEN, and predicts a taken branch when it is above WEAKLY_NOT_TAKEN. */
    WEAKLY_NOT_TAKEN = 1,
    STRONGLY_TAKEN = 3,
};

void predictor_init(struct predictor *predictor, const struct predictor_figures *figures)
{
    *predictor = (struct predictor){ .figures = *figures };
    predictor->figures.entries = MAX(figures->entries, 1);
    predictor->counters = alloc_resize(NULL, predictor->figures.entries, 1);
    memset(predictor->counters, WEAKLY_NOT_TAKEN, predictor->figures.entries);
    predictor->targets = alloc_zeroed(figures->targets, sizeof *predictor->targets);
    predictor->history_mask = figures->kind == PREDICTOR_HISTORY ? low_mask(figures->history) : 0;
}

void predictor_free(struct predictor *predictor)
{
    free(predictor->counters);
    free(predictor->targets);
}

/*
 * An address's index in the tables: its word's number. Thumb's branches may share a word, so bit 1 flips bit 7 of that.
 */
static uint64_t hash_of(uint64_t address)
{
    return address >> 2 ^ (address & 2) << 6;
}

static bool predicts_direction(struct predictor *p, const struct timed_branch *branch, bool is_taken)
{
    if (p->figures.kind == PREDICTOR_STATIC)
        return branch->goes_back == is_taken;

    uint8_t *counter =
        &p->counters[(hash_of(branch->address) ^ (p->history & p->history_mask)) & (p->figures.entries - 1)];
    bool is_right = (*counter > WEAKLY_NOT_TAKEN) == is_taken;
    /* One step toward the outcome, saturating, with no branch for the host to mispredict. */
    *counter += (is_taken & (*counter < STRONGLY_TAKEN)) - (!is_taken & (*counter > 0));
    p->history = p->history << 1 | is_taken;
    return is_right;
}

/* Whether the buffer had the target, which it has afterwards. The history of branches helps to index a computed one. */
static bool knows_target(struct predictor *p, const struct timed_branch *branch, uint64_t target)
{
    uint64_t index = hash_of(branch->address) ^ (branch->is_computed ? p->history & p->history_mask : 0);
    struct known_target *known = &p->targets[index & (p->figures.targets - 1)];
    bool is_known = known->branch == branch->address && known->target == target;
    *known = (struct known_target){ branch->address, target };
    /* A computed target joins the history, so that the path to the next computed branch helps to predict it. */
    if (branch->is_computed)
        p->history = p->history << 2 ^ hash_of(target);
    return is_known;
}

/*
 * Pops the return stack, and says whether it had the target. The stack is a ring, so deep calls overwrite the oldest.
 */
static bool pops_return(struct predictor *p, uint64_t target)
{
    bool is_right = p->returns[p->return_top] == target;

    p->return_top = (p->return_top > 0 ? p->return_top : p->figures.return_stack) - 1;
    return is_right;
}

static void push_return(struct predictor *p, uint64_t location)
{
    p->return_top = p->return_top + 1 < p->figures.return_stack ? p->return_top + 1 : 0;
    p->returns[p->return_top] = location;
}

/*
 * Judges the target of a taken branch. A core with no target buffer does not guess a computed one, so that counts as
 * PREDICTED, and the core file's [exits] has the cost of waiting for it. A direct branch uses the buffer only if a miss
 * there would cost something.
 */
static enum prediction judge_target(struct predictor *p, const struct timed_branch *branch, uint64_t target)
{
    if (branch->returns && p->figures.return_stack > 0)
        return pops_return(p, target) ? PREDICTED : MISPREDICTED;
    if (p->figures.targets == 0 || (!branch->is_computed && p->figures.target_miss == 0) ||
        knows_target(p, branch, target))
        return PREDICTED;
    return branch->is_computed ? MISPREDICTED : PREDICTED_LATE;
}

enum prediction predictor_judge(struct predictor *predictor, const struct timed_branch *branch, bool is_taken,
                                uint64_t target, uint64_t return_location)
{
    bool is_right = !branch->is_conditional || predicts_direction(predictor, branch, is_taken);
    enum prediction prediction = is_taken ? judge_target(predictor, branch, target) : PREDICTED;

    if (is_taken && branch->links)
        push_return(predictor, return_location);
    return is_right ? prediction : MISPREDICTED;
}
